// A report over a peak day, against its own query run bare.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { run } from '../processes.mjs';
import { postgres, workspace } from '../workspaces.mjs';

const DAYS = { from: '2000-01-01', to: '2099-12-31' };

function sides(store, { files }, scratch) {
  const space = workspace(store, scratch, 'bench', 'horizon-mi');
  space.reset();
  run(space.command('load', 'horizon-mi', ...files));
  if (store === 'postgres') run(postgres().psql('bench', 'vacuum analyze'));
  const { parts } = parse(readFileSync(join(space.folder, 'reports', 'sales-by-day.yaml'), 'utf8'));
  const query = parts[0].sql.replace(/:(from|to)\b/g, (_, name) => `date '${DAYS[name]}'`);
  // The views that H9 defines give the figure by another road.
  const expected = space.row('select cast(sum(transactions) as bigint) as count from mi_sales');
  const counted = (counts) => ({ count: counts.reduce((sum, count) => sum + Number(count), 0) });
  // psql's query may use several cores, as a report's does. One that `waybill sql` streams through a cursor may not.
  const peer =
    store === 'postgres'
      ? {
          name: 'psql',
          command: postgres().psql('bench', query),
          totals: (stdout) =>
            counted(
              stdout
                .trim()
                .split('\n')
                .map((line) => line.split(' ')[1]),
            ),
        }
      : {
          name: 'waybill sql',
          command: space.command('sql', '--json', query),
          totals: (stdout) => counted(JSON.parse(stdout).map((row) => row.transactions)),
        };
  const waybill = {
    command: space.command('report', 'sales-by-day', `from=${DAYS.from}`, `to=${DAYS.to}`, '--json'),
    totals: (stdout) => counted(JSON.parse(stdout).parts[0].rows.map((row) => row[1])),
  };
  return { peer: { ...peer, expected }, waybill: { ...waybill, expected } };
}

export default ['duckdb', 'postgres'].map((store) => ({
  name: `report-${store}`,
  input: 'day',
  target: { extraSeconds: 0.5 },
  sides: (...given) => sides(store, ...given),
}));
