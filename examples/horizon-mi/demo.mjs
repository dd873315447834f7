// This example's week in `waybill demo`.
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateDay } from './generate.mjs';

export const description = 'Branch counter transactions, checked at a gate and loaded by 03:00';
export const exercise = {
  title: 'A late file',
  problem: 'horizon-mi missed its deadline. Its gate was paused in the night, and files are waiting behind it.',
  remedy: 'On its Today page, press Resume beside horizon-gate, and watch them come in.',
};

/** A week of 129 files a night, each gated and then loaded, would take minutes. So this is one region of the network. */
const EACH = 3;
const TRANSACTIONS = { mon: 26_000, tue: 22_000, wed: 19_000, thu: 23_500, fri: 21_500, sat: 13_000, sun: 3000 };
const DEADLINE = '03:00';

function expectOneRegion(week) {
  const path = week.path('interfaces', 'horizon-mi.yaml');
  const contract = readFileSync(path, 'utf8').replace(/(TMSTX|TMSCA): 64/g, `$1: ${EACH}`);
  writeFileSync(path, `${contract}\nfirst: ${week.dates[0]}\n`);
}

/** Gives a function that drops a range of the night's files in the inbox, and makes a pass. */
function nightOf(week, date) {
  const out = week.scratch();
  const records = Math.round((TRANSACTIONS[week.weekdayOf(date)] * week.between(92, 108)) / 100);
  generateDay({ out, records, each: EACH, date, seed: week.between(1, 9999), ext: 'TP' });
  const names = readdirSync(out).sort().reverse();
  return (from, to) => {
    for (const name of names.slice(from, to)) renameSync(join(out, name), week.path('inbox', name));
    return week.ask('run', {});
  };
}

async function missDeadline(week, date) {
  week.at(week.addDays(date, 1), DEADLINE);
  await week.ask('run', {});
}

export async function play(week) {
  expectOneRegion(week);
  const lastDue = week.dates.at(week.hasCome(week.today, DEADLINE) ? -1 : -2);
  for (const date of week.dates) {
    const arrive = nightOf(week, date);
    if (date === lastDue) {
      week.at(date, '22:30', 20);
      await arrive(0, -2);
      week.at(date, '23:05');
      await week.ask('pause', { interface: 'horizon-gate', reason: 'Patching the file server; back in ten minutes' });
      await arrive(-2);
      await missDeadline(week, date);
    } else if (date === week.dates[2]) {
      await missDeadline(week, date);
      week.at(week.addDays(date, 1), '03:20', 20);
      await arrive();
    } else {
      week.at(date, '22:40', 150);
      await arrive();
    }
  }
}
