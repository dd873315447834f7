import { countsBy, ofType, runsFrom, sum } from './rows.ts';

const CODES = { header: 100, channel: 200, day: 300, event: 400, b2b: 500, end_of_data: 900 };

/** The expectations leave out a day that has the wrong number of cells. */
export function nem12({ rows, findings }) {
  const broken = findings.filter(({ code }) => code === 'cell-count').map(({ line }) => line);
  const sound = rows.filter((row) => !broken.includes(row._line));
  return {
    records: countsBy(rows, (row) => CODES[row._record]),
    channels: runsFrom(sound, /channel/).map((run) => ({
      nmi: run[0].nmi,
      suffix: run[0].nmi_suffix,
      uom: run[0].unit?.toUpperCase() ?? '',
      interval_minutes: Number(run[0].interval_length),
      days: ofType(run, 'day').length,
      values: ofType(run, 'interval').length,
      sum: sum(ofType(run, 'interval').map((row) => row.value)),
    })),
    total_values: ofType(sound, 'interval').length,
  };
}
