// This example's week in `waybill demo`.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { generatePayments } from './generate.mjs';

const NEW_BRANCH = '001204';
const PAYMENTS = { mon: 6200, tue: 5100, wed: 4400, thu: 5600, fri: 4800, sat: 2900 };
const MOST_PAYMENTS = 7000;

export const description = 'Daily payments from finance to cash planning: sent, loaded and acknowledged';
export const exercise = {
  title: 'A rejected file',
  problem: `SAPADS rejected the last payments file, because it does not know branch ${NEW_BRANCH}, which has just opened.`,
  remedy: 'Open the file, add the branch from its finding, and press Replay. POLFS then hears that it was accepted.',
};

async function trade(week, date, isOpeningDay) {
  const out = week.scratch();
  const records = Math.round((PAYMENTS[week.weekdayOf(date)] * week.between(92, 108)) / 100);
  const file = join(out, generatePayments({ out, records, date, seed: week.between(1, 9999), source: 2 }).file);
  // Item 19 is a sale of stamps, which is no payment and is not sent.
  appendFileSync(file, `${date},000001,19,${week.between(200, 900)}.40\n`);
  if (isOpeningDay) appendFileSync(file, `${date},${NEW_BRANCH},177,1840.25\n${date},${NEW_BRANCH},4925,2230.00\n`);
  await week.ask('import', { table: 'polfs_transaction', file, append: true, reason: "The day's trading" });
}

export async function play(week) {
  const dates = week.dates.filter((date) => week.weekdayOf(date) in PAYMENTS);
  const out = week.scratch();
  generatePayments({ out, records: MOST_PAYMENTS });
  week.at(dates[0], '09:00');
  await week.ask('import', { table: 'branch', file: join(out, 'branches.csv'), reason: 'The branch network' });
  for (const date of dates) {
    week.at(date, '21:30', 30);
    await trade(week, date, date === dates.at(-1));
    // Saturday's file is due by 01:00.
    week.at(week.addDays(date, 1), '00:10', week.weekdayOf(date) === 'sat' ? 30 : 140);
    await week.ask('run', {});
  }
}
