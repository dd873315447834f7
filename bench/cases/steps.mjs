// Loads that need rules and steps. Each is set against Waybill itself, to show how the cost grows.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { input } from '../inputs.mjs';
import { run, waybill } from '../processes.mjs';
import { checkedCount } from '../totals.mjs';
import { postgres, workspace } from '../workspaces.mjs';

const FULL_TABLE_ROWS = 10_000_000;

const orders = {
  example: 'purchase-orders',
  table: 'sch_purchase_order',
  // A partial load exits 1.
  statuses: [0, 1],
  filler: {
    po_reference: "'100-' || n",
    cost_centre: "'EXEL'",
    customer: "'TESCO'",
    source: "'101314'",
    destination: "'101319'",
    cargo_ready: "date '2026-01-01'",
    prod_type_id: "'AMBIENT'",
    delivery_date: "date '2026-02-01'",
    unit_cost: 'n % 1000',
    unit_currency: "'GBP'",
    orig_uom: "'PCS'",
    po_version: '0',
  },
};

const amounts = ['balance', 'average', 'risk_weighted'].flatMap((name) => [`${name}_local`, `${name}_actual`]);
const measures = {
  example: 'bankbi',
  table: 'fact_measure',
  adapt(folder) {
    const path = join(folder, 'interfaces', 'bankbi.yaml');
    writeFileSync(path, readFileSync(path, 'utf8').replace(/max_mib: \d+/, 'max_mib: 2000'));
  },
  filler: {
    company_code: "'BANK1'",
    balance_date: "date '2020-01-01' + cast(floor(n / 10000) as integer)",
    balance_source: "'FINANCE'",
    level: "'F1'",
    report_type: "'BS'",
    balance_type: "'ACTUAL'",
    bank_code: 'cast(1000 + n % 500 as text)',
    branch_code: "'001'",
    cost_centre_code: "'CC10'",
    currency_code: "'GBP'",
    ...Object.fromEntries(amounts.map((name) => [name, 'n % 100000'])),
  },
};

/** Makes the store and its tables, with `rows` rows that no generated file touches. */
function prepare(space, { table, filler, adapt }, rows) {
  space.reset();
  adapt?.(space.folder);
  const columns = { ...filler, _file_id: '0', _line: 'n' };
  const fill = `insert into ${table} (${Object.keys(columns)})
    select ${Object.values(columns)} from generate_series(1, ${rows}) series (n)`;
  run(space.command('sql', '--write', fill));
}

function load(space, subject, { files, expected }) {
  return {
    before: () => prepare(space, subject, 0),
    command: space.command('load', subject.example, ...files),
    statuses: subject.statuses,
    totals: () => space.row(`select count(*) as count from ${subject.table}`),
    expected: { count: expected.count },
  };
}

function againstCheck(store, subject, given, scratch) {
  const peer = {
    name: 'waybill check',
    command: waybill('check', '--json', 'examples/purchase-orders/layouts/orders.yaml', ...given.files),
    totals: (stdout) => ({ count: checkedCount(stdout, 'order') }),
    expected: { count: given.expected.sent },
  };
  return { peer, waybill: load(workspace(store, scratch, 'bench', subject.example), subject, given) };
}

const againstTenth = (name) => (store, subject, given, scratch, scale) => {
  const space = workspace(store, scratch, 'bench', subject.example);
  const peer = { name: 'A tenth of the rows', ...load(space, subject, input(name, scale / 10)) };
  return { peer, waybill: load(space, subject, given) };
};

function againstEmpty(store, subject, given, scratch, scale) {
  const rows = Math.ceil(FULL_TABLE_ROWS * scale);
  const [space, full] = ['bench', 'filled'].map((name) => workspace(store, scratch, name, subject.example));
  prepare(full, subject, rows);
  // A table that grew over years has been vacuumed and has statistics.
  if (store === 'postgres') run(postgres().psql(full.name, 'vacuum analyze'));
  const side = load(space, subject, given);
  return {
    peer: { name: 'An empty table', ...side },
    waybill: { ...side, before: () => space.copy(full), expected: { count: rows + given.expected.count } },
  };
}

export default [
  ['orders', orders, 'mixed-orders', 1 / 3, againstCheck],
  ['tenfold-orders', orders, 'many-orders', 1 / 12, againstTenth('many-orders')],
  ['tenfold-measures', measures, 'many-measures', 1 / 12, againstTenth('many-measures')],
  ['full-table-orders', orders, 'few-orders', 1 / 1.5, againstEmpty],
  ['full-table-measures', measures, 'few-measures', 1 / 1.5, againstEmpty],
].flatMap(([name, subject, source, speed, sides]) =>
  ['duckdb', 'postgres'].map((store) => ({
    name: `${name}-${store}`,
    input: source,
    target: { speed },
    sides: (...given) => sides(store, subject, ...given),
  })),
);
