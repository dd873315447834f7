import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { startPostgres } from '../postgres.mjs';
import { node, run, waybill } from '../processes.mjs';
import { printedTotals } from '../totals.mjs';

const totalsOf = (table) => `select sum(amount) as sum, count(*) as count from ${table}`;

/** Each run starts from a new workspace, so it pays for making the ledger and the tables too. */
function load(files, scratch, store = '') {
  const workspace = join(scratch, 'workspace');
  const command = (...words) => ['env', `WAYBILL_STORE=${store}`, ...waybill('-C', workspace, ...words)];
  return {
    before() {
      rmSync(workspace, { recursive: true, force: true });
      run(waybill('init', workspace, '--example', 'horizon-mi'));
    },
    command: command('load', 'horizon-mi', ...files),
    totals: () => JSON.parse(run(command('sql', '--json', totalsOf('mi_transaction'))))[0],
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
  return { peer, waybill: load(files, scratch) };
}

let server;

function onPostgres({ files }, scratch) {
  server ??= startPostgres();
  const { psql, url } = server;
  const csv = join(scratch, 'rows.csv');
  const side = load(files, scratch, url('bench'));
  const afresh = () => {
    run(psql('postgres', 'drop database if exists bench', 'create database bench', 'checkpoint'));
    side.before();
  };
  // The peer copies the very rows that Waybill loads, into the same columns, with no index.
  afresh();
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
      afresh();
      run(psql('bench', `create table copied (${columns})`));
    },
    command: psql('bench', `\\copy copied from '${csv}' csv`),
    totals: () => printedTotals(run(psql('bench', totalsOf('copied')))),
  };
  return { peer, waybill: { ...side, before: afresh } };
}

export default ['day', 'single'].flatMap((input) => [
  { name: `load-duckdb-${input}`, input, target: { speed: 1.5, megabytes: 1500 }, sides: onDuckdb },
  { name: `load-postgres-${input}`, input, target: { speed: 1 / 1.3 }, sides: onPostgres },
]);
