// Making outbound files: a day's extract, and an outbox.
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { node, run } from '../processes.mjs';
import { convertedSum, printedTotals } from '../totals.mjs';
import { postgres, workspace } from '../workspaces.mjs';

const NOW = ['--now', '2027-03-02T02:00:00Z'];
const JOBS_ON_A_LOAD = 20;

/** The table's rows as they lie, with nothing grouped, looked up or sorted, which is what the peer writes. */
const PLAIN_EXTRACT = `send:
  to: exchange
  layout: payments
  daily: {}
  from: polfs_transaction
  records:
    header: { set: { created: cast(file.created as date) } }
    content: { set: { line: "'1066'", value: amount } }
`;

/** Both sides start each run from a copy of one store that holds the day's rows. */
function extractSides(form, { folder }, scratch) {
  const [filled, space] = ['filled', 'bench'].map((name) => workspace('duckdb', scratch, name, 'polfs-sapads'));
  filled.reset();
  run(filled.command('import', 'branch', join(folder, 'branches.csv')));
  run(filled.command('import', 'polfs_transaction', join(folder, 'transactions.csv'), '--append'));
  const [database, written] = [join(scratch, 'peer.duckdb'), join(scratch, 'peer.txt')];
  const state = join(filled.folder, '.waybill');
  const store = readdirSync(state).find((name) => name.endsWith('.duckdb'));
  const peer = {
    name: `DuckDB COPY, ${form}`,
    before() {
      rmSync(written, { force: true });
      cpSync(join(state, store), database);
      run(['sync']);
    },
    command: [node, 'bench/peers/duckdb-copy.mjs', form, database, written],
    totals: printedTotals,
  };
  return { filled, space, peer, before: () => space.copy(filled) };
}

function roundTrip(given, scratch) {
  const { filled, space, peer, before } = extractSides('csv', given, scratch);
  const receiver = join(filled.folder, 'interfaces', 'sapads-payments.yaml');
  writeFileSync(receiver, readFileSync(receiver, 'utf8').replace('from: polfs', '$&, settle: 0 seconds'));
  const totals = () =>
    space.row(`select sum(value) as sum, count(*) as count from sapads_payment
      where exists (select 1 from waybill.file where status = 'acknowledged')`);
  return { peer, waybill: { before, command: space.command('run', ...NOW), totals } };
}

function writeFixed(given, scratch) {
  const { filled, space, peer, before } = extractSides('fixed', given, scratch);
  writeFileSync(join(filled.folder, 'interfaces', 'plain.yaml'), PLAIN_EXTRACT);
  const [layout, file] = ['layouts/payments.yaml', 'exchange/pf20270301001.pay'].map((path) =>
    join(space.folder, path),
  );
  const totals = (stdout) => ({
    count: JSON.parse(stdout).files[0].records.content,
    sum: convertedSum(layout, file, 'content', 'value', scratch),
  });
  return { peer, waybill: { before, command: space.command('send', 'plain', '--json', ...NOW), totals } };
}

/** Each job has one container. */
function epodWith(store, scratch, name, jobs, status, flag) {
  const space = workspace(store, scratch, name, 'epod-ttm');
  const series = (count) => `from generate_series(0, ${count - 1}) series (n)`;
  const fills = [
    `insert into epod_load select 'LF1', 'L' || n, 'VAN-07', 'D12', timestamp '2027-03-02 08:00:00', '${status}', '${flag}'
     ${series(Math.ceil(jobs / JOBS_ON_A_LOAD))}`,
    `insert into epod_job select 'LF1', 'J' || n, 'L' || cast(floor(n / ${JOBS_ON_A_LOAD}) as integer),
       1 + n % ${JOBS_ON_A_LOAD}, 'SO-' || n, 'D', 'Customer number ' || n % 5000, n % 200 || ' Quay Street, Bristol',
       'BS1 4DJ', timestamp '2027-03-02 10:30:00', null, '${status}', '${flag}' ${series(jobs)}`,
    `insert into epod_container select 'LF1', 'J' || n, 'PAL-' || n, 'Pallet' ${series(jobs)}`,
  ];
  space.reset();
  for (const fill of fills) run(space.command('sql', '--write', fill));
  if (store === 'postgres') run(postgres().psql(name, 'vacuum analyze'));
  return space;
}

const drain = (store) => (given, scratch) => {
  const { count } = given.expected;
  const filled = epodWith(store, scratch, 'filled', count * JOBS_ON_A_LOAD, 'P', '');
  const space = workspace(store, scratch, 'bench', 'epod-ttm');
  const [outbox, bare] = [join(space.folder, 'outbox'), join(scratch, 'bare')];
  const side = {
    before: () => space.copy(filled),
    command: space.command('send', 'epod-ttm'),
    totals: () => ({ count: readdirSync(outbox).filter((name) => name.endsWith('.XML')).length }),
  };
  // The peer writes files of the very size that Waybill does.
  side.before();
  run(side.command);
  const sizes = readdirSync(outbox).map((name) => statSync(join(outbox, name)).size);
  const size = Math.round(sizes.reduce((sum, each) => sum + each, 0) / count);
  const peer = {
    name: 'A bare loop',
    before() {
      rmSync(bare, { recursive: true, force: true });
      run(['sync']);
    },
    command: [node, 'bench/peers/bare-files.mjs', bare, String(count), String(size)],
    totals: () => ({ count: readdirSync(bare).length }),
  };
  return { peer, waybill: side };
};

const idle = (store) => (given, scratch) => {
  const side = (name, jobs) => ({
    command: epodWith(store, scratch, name, jobs, 'C', 'Y').command('run', 'epod-ttm', '--json'),
    totals: (stdout) => ({ count: JSON.parse(stdout).files.length }),
    expected: { count: 0 },
  });
  return { peer: { name: 'A thousand jobs', ...side('few', 1000) }, waybill: side('many', given.expected.count) };
};

export default [
  { name: 'send-round-trip', input: 'largest-day', target: { speed: 1 / 3 }, sides: roundTrip },
  {
    name: 'send-fixed',
    work: 'Write fixed width from a table',
    input: 'transactions',
    target: { speed: 1.5, goal: 3 },
    sides: writeFixed,
  },
  ...['duckdb', 'postgres'].flatMap((store) => [
    { name: `outbox-drain-${store}`, input: 'changed-loads', target: { speed: 1 / 3 }, sides: drain(store) },
    { name: `outbox-idle-${store}`, input: 'sent-jobs', target: { speed: 1 / 1.25 }, sides: idle(store) },
  ]),
];
