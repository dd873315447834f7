// This example's week in `waybill demo`.
import { generateLoads } from './generate.mjs';

export const description = 'Loads and deliveries, with a message to a tracking system for each change';

const JOBS = 6;

/** What the office and the drivers do on each day in turn, given the numbers of its first load and its first job. */
const EVENTS = [
  (_, job) => ['start-job', `job=J${job}`, 'latitude=51.4545', 'longitude=-2.5879'],
  (load, job) => ['move-job', `job=J${job + 1}`, `to=L${load + 1}`],
  (_, job) => ['cancel-job', `job=J${job + 2}`],
  (load, job) => ['resequence', `load=L${load}`, `jobs=${[2, 0, 1, 3, 5, 4].map((at) => `J${job + at}`)}`],
  (_, job) => ['update-job', `job=J${job + 3}`, 'address=14 Harbour Road'],
];

const send = (week) => week.ask('send', { interface: 'epod-ttm' });

/** Imports the loads of some days. Gives the date of every load so far, in the order of their numbers. */
async function plan(week, days, earlier) {
  const dates = days.flatMap((date) => Array(week.between(5, 9)).fill(date));
  generateLoads({ out: week.path('inbox'), loads: dates.length, jobs: JOBS, first: earlier.length + 1, dates });
  week.at(days[0], '04:50', 35);
  await week.ask('run', { interface: 'epod-import' });
  await send(week);
  return [...earlier, ...dates];
}

/** The drivers' devices close the day's work in EPOD's tables. */
async function closeDay(week, date) {
  const due = `status = 'P' and cast(planned_start as date) = date '${date}'`;
  await week.sql(`update epod_job set status = 'C', actual_end = planned_start + interval '12 minutes',
    xfer_flag = case when xfer_flag = '' then '' else 'N' end where ${due}`);
  await week.sql(`update epod_load set status = 'C' where ${due}`);
}

export async function play(week) {
  const days = week.dates.filter((date) => week.weekdayOf(date) !== 'sun').slice(-EVENTS.length);
  const loads = await plan(week, days, []);
  for (const [at, date] of days.entries()) {
    const before = loads.indexOf(date);
    const [action, ...values] = EVENTS[at](before + 1, before * JOBS + 1);
    week.at(date, '08:05', 60);
    await week.ask('do', { action, values: ['site=LF1', ...values] });
    week.at(date, '16:50', 50);
    await closeDay(week, date);
    await send(week);
  }
  await plan(week, [week.today], loads);
}
