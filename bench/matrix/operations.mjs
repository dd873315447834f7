// What each operation asks of Waybill, what must be so before it, and where its totals are found.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../processes.mjs';
import { namesOf, SENT_ON, sendingOf } from './contracts.mjs';
import { interfaces } from './interfaces.mjs';
import { acceptedCount, convertedTotals, fileTotals, judged, tableTotals } from './outputs.mjs';

const removing = (path) => () => rmSync(path, { recursive: true, force: true });

/** `check` reports no sum, but it accepts a file only if the generator's own trailers agree with it. */
function check({ subject }, { path, expected }) {
  return {
    request: { contract: namesOf(subject).layout, file: path },
    totals: (stdout) => acceptedCount(stdout, subject),
    expected: { count: expected.count },
  };
}

function convert({ subject, to }, { path }, _, scratch) {
  const out = join(scratch, `waybill.${to}`);
  return {
    request: { contract: namesOf(subject).layout, file: path, options: { to, record: subject.record }, out },
    before: removing(out),
    totals: () => convertedTotals(out, to, subject),
  };
}

function write({ subject }, { path }, _, scratch) {
  const out = join(scratch, 'waybill.out');
  return {
    request: { contract: namesOf(subject).layout, file: path, out },
    before: removing(out),
    totals: () => fileTotals(out, subject),
  };
}

function load({ subject }, { path }, place) {
  const names = namesOf(subject);
  return {
    request: { contract: names.load, file: path },
    before: () => place.query(`drop table if exists ${names.loaded}`),
    totals: () => tableTotals(place, subject, names.loaded),
  };
}

/** Loads the file, and makes of its rows the tables that the extract reads. */
async function fillSource(cell, given, place) {
  const { loaded, source } = namesOf(cell.subject);
  const { request, before } = load(cell, given, place);
  await before();
  run(interfaces[cell.through](place, { command: 'load', ...request }).command);
  const tables = {
    [source]: `select *, date '${SENT_ON}' as sent_on from ${loaded}`,
    ...sendingOf(cell.subject).tables,
  };
  for (const [table, query] of Object.entries(tables)) {
    await place.query(`drop table if exists ${table}`, `create table ${table} as ${query}`);
    if (place.store === 'postgres') await place.query(`vacuum analyze ${table}`);
  }
  await place.query(`drop table ${loaded}`);
}

function send(cell, given, place) {
  const { subject } = cell;
  const outbox = join(place.folder, 'outbox');
  return {
    request: { contract: namesOf(subject).send, options: { date: SENT_ON } },
    async before() {
      if (place.sources.get(subject) !== given.path) await fillSource(cell, given, place);
      place.sources.set(subject, given.path);
      removing(outbox)();
    },
    totals: (stdout) => fileTotals(join(outbox, judged(stdout, 'delivered').name), subject),
  };
}

export const operations = { check, convert, write, load, send };
