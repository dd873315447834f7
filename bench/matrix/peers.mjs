// Other tools that do a cell's job. Each function gives nothing where no tool at hand can.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { duckdbRow, quoted } from '../duckdb.mjs';
import { node } from '../processes.mjs';
import { printedTotals } from '../totals.mjs';
import { postgres } from '../workspaces.mjs';
import { namesOf } from './contracts.mjs';
import { convertedTotals, fileTotals, tableTotals, totalsQuery } from './outputs.mjs';
import { canWrite, layoutOf, reading, readingRows, writing } from './sql.mjs';

function duckdb(sql, { database = ':memory:', out, ...side }) {
  const before = () => out && rmSync(out, { force: true });
  return { name: 'DuckDB', command: [node, 'bench/peers/duckdb.mjs', database, sql], before, ...side };
}

function saxes(subject, path) {
  const { path: record } = layoutOf(subject).records[subject.record];
  const elements = [record.split('/').at(-1), subject.layout.extends ? 'Amt' : subject.amount];
  return { name: 'saxes events', command: [node, 'bench/peers/saxes.mjs', path, ...elements], totals: printedTotals };
}

function check({ subject }, { path }) {
  if (layoutOf(subject).format === 'xml') return saxes(subject, path);
  if (subject.extension === 'xlsx') {
    return { name: 'read-excel-file', command: [node, 'bench/peers/read-excel-file.mjs', path], totals: printedTotals };
  }
  const rows = reading(subject, path);
  // Counting every column makes it convert every cell.
  const sql = `select sum(${subject.amount}), count(*), count(columns(*)) from (${rows})`;
  return rows && duckdb(sql, { totals: printedTotals });
}

function convert({ subject, to }, { path }, _, scratch) {
  const rows = reading(subject, path);
  if (!rows || to === 'xlsx') return undefined;
  const out = join(scratch, `peer.${to}`);
  const sql = `copy (${rows}) to ${quoted(out)} (format ${to === 'jsonl' ? 'json' : to})`;
  return duckdb(sql, { out, totals: () => convertedTotals(out, to, subject) });
}

const lineCount = (path) => ({ count: readFileSync(path, 'latin1').split('\n').length - 1 });

/** With no header or trailer, a built-in format's file cannot be read back, so its lines are counted. */
function duckdbWriting(subject, rows, { expected }, scratch, database) {
  const out = join(scratch, 'peer.out');
  const proof = subject.layout.extends
    ? { totals: () => lineCount(out), expected: { count: expected.count } }
    : { totals: () => fileTotals(out, subject) };
  return duckdb(writing(subject, rows, out), { database, out, ...proof });
}

function write({ subject }, given, _, scratch) {
  return canWrite(subject) ? duckdbWriting(subject, readingRows(subject, given.path), given, scratch) : undefined;
}

/** It copies the very rows that Waybill has just loaded, into the same columns. */
function psqlLoading(subject, place, scratch) {
  const csv = join(scratch, 'rows.csv');
  const { loaded } = namesOf(subject);
  return {
    name: 'psql \\copy',
    before() {
      if (!existsSync(csv)) place.query(`\\copy ${loaded} to ${quoted(csv)} csv`);
      place.query('drop table if exists copied', `create table copied (like ${loaded})`);
    },
    command: postgres().psql(place.name, `\\copy copied from ${quoted(csv)} csv`),
    totals: () => tableTotals(place, subject, 'copied'),
  };
}

function load({ subject, store }, { path }, place, scratch) {
  if (store === 'postgres') return psqlLoading(subject, place, scratch);
  const rows = reading(subject, path);
  const out = join(scratch, 'peer.duckdb');
  const totals = async () => printedTotals((await duckdbRow(totalsQuery(subject, 'copied'), out)).join(' '));
  return rows && duckdb(`create table copied as ${rows}`, { database: out, out, totals });
}

function send({ subject, store }, given, place, scratch) {
  const { source } = namesOf(subject);
  if (store === 'duckdb') {
    return canWrite(subject) ? duckdbWriting(subject, source, given, scratch, place.database) : undefined;
  }
  const out = join(scratch, 'peer.csv');
  return {
    name: 'psql \\copy',
    command: postgres().psql(place.name, `\\copy ${source} to ${quoted(out)} csv header`),
    totals: () => convertedTotals(out, 'csv', subject),
  };
}

export const peers = { check, convert, write, load, send };
