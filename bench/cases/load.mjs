import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { node, run } from '../processes.mjs';
import { printedTotals } from '../totals.mjs';
import { postgres, workspace } from '../workspaces.mjs';

const totalsOf = (table) => `select sum(amount) as sum, count(*) as count from ${table}`;

/** Each run starts from a new workspace, so it pays for making the ledger and the tables too. */
export function load(files, scratch, store) {
  const space = workspace(store, scratch, 'bench', 'horizon-mi');
  return {
    before: space.reset,
    command: space.command('load', 'horizon-mi', ...files),
    totals: () => space.row(totalsOf('mi_transaction')),
  };
}

function onDuckdb({ folder, files }, scratch) {
  const database = join(scratch, 'peer.duckdb');
  const peer = {
    name: 'DuckDB SQL',
    before: () => rmSync(database, { force: true }),
    command: [node, 'bench/peers/duckdb-otx.mjs', folder, database],
    totals: printedTotals,
  };
  return { peer, waybill: load(files, scratch, 'duckdb') };
}

function onPostgres({ files }, scratch) {
  const { psql } = postgres();
  const csv = join(scratch, 'rows.csv');
  const side = load(files, scratch, 'postgres');
  // The peer copies the very rows that Waybill loads, into the same columns, with no index.
  side.before();
  run(side.command);
  run(psql('bench', `\\copy mi_transaction to '${csv}' csv`));
  const columns = run(
    psql(
      'bench',
      `select string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' order by attnum)
      from pg_attribute where attrelid = 'mi_transaction'::regclass and attnum > 0`,
    ),
  );
  const peer = {
    name: 'psql \\copy',
    before() {
      side.before();
      run(psql('bench', `create table copied (${columns})`));
    },
    command: psql('bench', `\\copy copied from '${csv}' csv`),
    totals: () => printedTotals(run(psql('bench', totalsOf('copied')))),
  };
  return { peer, waybill: side };
}

export default ['day', 'single'].flatMap((input) => [
  { name: `load-duckdb-${input}`, input, target: { speed: 1.5, megabytes: 1500 }, sides: onDuckdb },
  { name: `load-postgres-${input}`, input, target: { speed: 1 / 1.3 }, sides: onPostgres },
]);
