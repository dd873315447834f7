import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pgloaderCommands } from '../peers/pgloader.mjs';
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

/** pgloader reads one kind of record, so it is given the file's transactions alone. */
function againstPgloader({ files }, scratch) {
  const { psql, home } = postgres();
  const [records, commands] = ['transactions.txt', 'transactions.load'].map((name) => join(scratch, name));
  const lines = readFileSync(files[0], 'latin1').split('\n');
  writeFileSync(records, lines.flatMap((line) => (line.startsWith('OTX') ? `${line}\n` : [])).join(''), 'latin1');
  writeFileSync(commands, pgloaderCommands(records, home));
  const side = load(files, scratch, 'postgres');
  const peer = {
    name: 'pgloader',
    before: side.before,
    command: ['pgloader', '--quiet', '--root-dir', scratch, commands],
    totals: () => printedTotals(run(psql('bench', totalsOf('copied')))),
    inputs: [records],
  };
  return { peer, waybill: side };
}

const intoDuckdb = {
  work: 'Load fixed width into DuckDB',
  target: { speed: 2, goal: 3, megabytes: 1500 },
  sides: onDuckdb,
};
const work = 'Load into PostgreSQL';

export default [
  { name: 'load-duckdb-day', input: 'day', ...intoDuckdb },
  { name: 'load-duckdb-single', input: 'single', ...intoDuckdb },
  { name: 'load-postgres-pgloader', work, input: 'million', target: { speed: 5, goal: 7 }, sides: againstPgloader },
  { name: 'load-postgres-single', work, input: 'single', target: { speed: 0.9, goal: 1.2 }, sides: onPostgres },
  { name: 'load-postgres-day', input: 'day', target: { speed: 0.9 }, sides: onPostgres },
];
