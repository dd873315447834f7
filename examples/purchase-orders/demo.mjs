// This example's week in `waybill demo`.
import { generateOrders } from './generate.mjs';

export const description = "A retailer's purchase orders in XML, each applied or failed alone";
export const exercise = {
  title: 'A re-send',
  problem: "The retailer sent this morning's file again with three more orders, under the same name, so it is held.",
  remedy: 'In Files, open the first copy and press Back out. Then open the held one and press Replay.',
};

function send(week, file) {
  generateOrders({ out: week.path('inbox'), failing: 0, ...file });
  return week.ask('run', {});
}

export async function play(week) {
  const dates = week.dates.filter((date) => !['sat', 'sun'].includes(week.weekdayOf(date))).slice(1);
  const [faulty, , promotion] = dates;
  // A day is unusual only beside the same day of three earlier weeks.
  const trials = [-21, -14, -7].map((days) => week.addDays(promotion, days));
  let file;
  for (const [at, date] of [...trials, ...dates, week.today].entries()) {
    const usual = week.between(110, 170);
    file = { date, seed: at + 1, orders: date === promotion ? 4 * usual : usual };
    week.at(date, '05:50', 45);
    await send(week, { ...file, failing: date === faulty ? 4 : 0 });
    if (date !== faulty) continue;
    week.at(date, '09:10', 30);
    for (const { id } of (await week.ask('alerts', {})).alerts)
      await week.ask('dismiss', { id, as: 'ignored', reason: 'The retailer has withdrawn the orders that failed' });
  }
  week.at(week.today, '06:48');
  await send(week, { ...file, orders: file.orders + 3 });
}
