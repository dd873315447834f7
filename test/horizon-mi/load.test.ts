import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { exitStatuses } from '../../src/cli/report.ts';
import { quickStores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { cashAccount, clientSummary, fieldOf, transactions } from './files.ts';
import { generated, horizonWorkspace, statuses, TOTALS } from './workspace.ts';

const PAYOUT_ITEMS = `4908 5563 5568 5001 4911 4913 4915 4917 4918 4920 4922 4923 5032 5033 5035 5037 5039 5041 5043
  5054 5055 5393 5585 5789 5790 4925 4927 4907 177 178 179 181 182 183 184 185 291 292 293 294 295 296 297 299 306
  192 300 235 237 240 4565`
  .split(/\s+/)
  .map(Number);

/** What H9 asks for, worked out from the files' text. */
function tradeIn(paths, wanted) {
  const groups = new Map();
  for (const line of paths.flatMap((path) => readFileSync(path, 'utf8').split('\n'))) {
    const number = (field) => Number(fieldOf(line, field).replace('.', ''));
    if (!line.startsWith('OTX') || number('mode') !== 1 || !wanted(number('item'))) continue;
    const key = [fieldOf(line, 'date'), number('org_unit'), number('item')].join();
    const [count, quantity, pence] = groups.get(key) ?? [0, 0, 0];
    groups.set(key, [count + 1, quantity + number('quantity'), pence + number('amount')]);
  }
  return groups;
}

const reported = (rows) =>
  new Map(
    rows.map((row) => [
      [row.date.replaceAll('-', ''), row.org_unit, row.item].join(),
      [row.transactions, row.quantity, Number(row.amount.replace('.', ''))],
    ]),
  );

async function inProcess(kind) {
  const w = await workspaceWith(kind, {}, 'horizon-mi');
  async function load(...files) {
    const result = await w.load('horizon-mi', Object.fromEntries(files.map((file) => [file.name, file.text])));
    return { exit: exitStatuses[result.outcome], ...result };
  }
  return { run: w.run, select: w.query, load };
}

test('a reconciliation names under each record type only the files that hold it', async () => {
  const { run, load } = await inProcess('duckdb');
  const { files } = await load(transactions, cashAccount, clientSummary);
  const { accounts } = await run('reconcile');
  const holders = (record) => files.filter(({ records }) => records[record] > 0).map(({ id }) => id);
  expect(accounts.map(({ record, entries }) => [record, entries[0].files])).toEqual(
    ['OTX', 'CAC', 'STX', 'CLT'].map((record) => [record, holders(record)]),
  );
});

describe.each(quickStores)('on %s', (kind) => {
  test("a whole day loads with the generator's counts and sum, and H9's views report it", async () => {
    const { run, select } = await horizonWorkspace(kind);
    const day = generated({ records: 20_000 });
    const loaded = run('load', 'horizon-mi', '--json', ...day.paths);
    expect([loaded.status, statuses(loaded.json())]).toEqual([0, Array(129).fill('accepted')]);
    expect(select(TOTALS)).toEqual([{ count: 20_000, amount: day.amount }]);
    const { CAC, STX, CLT } = day.records;
    expect(
      select(`select (select count(*) from mi_cash_account) as "CAC", (select count(*) from mi_stock) as "STX",
        (select count(*) from mi_client_summary) as "CLT"`),
    ).toEqual([{ CAC, STX, CLT }]);

    const isPayout = (item) => PAYOUT_ITEMS.includes(item);
    expect(select("select item from mi_item where kind = 'payout' order by item").map(({ item }) => item)).toEqual(
      PAYOUT_ITEMS.toSorted((a, b) => a - b),
    );
    expect(reported(select('select * from mi_sales'))).toEqual(
      tradeIn(day.paths, (item) => item > 2 && !isPayout(item)),
    );
    expect(reported(select('select * from mi_payouts'))).toEqual(tradeIn(day.paths, isPayout));
  });

  test("H9: the views are there before any load, and go by the record's own date", async () => {
    const { load, select } = await inProcess(kind);
    expect(await select('select * from mi_sales')).toEqual([]);
    await load(transactions.with(10, 'date', '20020401'));
    expect(await select('select * from mi_sales order by item')).toEqual([
      { date: '2002-04-01', org_unit: 723, item: 19, transactions: 1, quantity: 10, amount: '2.70' },
      { date: '2002-04-03', org_unit: 723, item: 255, transactions: 1, quantity: 1, amount: '250.00' },
      { date: '2002-04-03', org_unit: 723, item: 2947, transactions: 1, quantity: 1, amount: '71.05' },
    ]);
  });

  test('H1 and H2: blanks load as null, and additional_data keeps its leading blanks only', async () => {
    const { load, select } = await inProcess(kind);
    const { files } = await load(
      transactions.with(3, 'additional_data', '   ').with(4, 'additional_data', '  A B  '),
      cashAccount,
      clientSummary,
    );
    const [blank, spaced, event] = await select('select * from mi_transaction where _line in (3, 4, 6) order by _line');
    expect(blank).toMatchObject({
      _file_id: files[0].id,
      business_date: '2002-04-03',
      date: '2002-04-02',
      additional_data: null,
    });
    expect(blank).toMatchObject({
      start_time: '14:38:00.4',
      ca_day: 0,
      refund: false,
      amount: '3.56',
      employee: 'SIN001',
    });
    expect(spaced.additional_data).toBe('  A B');
    expect(event).toMatchObject({
      mode: 20,
      item: 923,
      stock_unit: null,
      employee: null,
      start_time: null,
      refund: null,
      amount: null,
    });
    expect(await select('select ca_line, amount from mi_cash_account')).toEqual([
      { ca_line: '0297', amount: '101104.75' },
    ]);
    expect(await select('select "value", business_date from mi_stock')).toEqual([
      { value: '815.64', business_date: '2002-04-03' },
    ]);
  });

  test('H2: additional_data is masked in the findings that the ledger keeps', async () => {
    const { load, run } = await inProcess(kind);
    const [{ id }] = (await load(transactions.with(14, 'date', '20020230'))).files;
    const shown = JSON.stringify(await run('show', { id }));
    expect(shown).toContain('20020230');
    expect(shown).not.toContain('5017045561');
  });

  test('H3 to H6: a faulty file loads no row, and the others load', async () => {
    const { load, select } = await inProcess(kind);
    const result = await load(
      transactions.named('W_093001').with(28, 'total', '+793.14'),
      transactions.named('W_093002').with(3, 'end_time', '0000010').with(7, 'time', '010203'),
      transactions.named('W_093003').with(19, 'org_unit', '1'),
      transactions.named('W_093004').spliced(2, 26).with(2, 'sub_file_count', '0').with(2, 'total', '+0.00'),
      transactions.named('W_093005').spliced(28, 1),
    );
    expect([result.exit, statuses(result)]).toEqual([1, ['rejected', 'accepted', 'rejected', 'accepted', 'rejected']]);
    expect(result.files[0].findings).toMatchObject([{ line: 28, record: 'TFT', field: 'total' }]);
    expect(result.files[2].findings).toMatchObject([{ line: 19, record: 'OTX', field: 'org_unit' }]);
    expect(await select(TOTALS)).toEqual([{ count: 20, amount: '793.13' }]);
  });

  test("H7: the business date is the name's day, in the header's year or the one before", async () => {
    const { load, select } = await inProcess(kind);
    const dated = (stem, date) => transactions.named(stem).with(1, 'date', date);
    const accepted = await load(
      dated('W_001001', '20030101'),
      dated('W_001002', '20020630'),
      dated('W_365001', '20030101'),
      dated('W_366001', '20050102'),
    );
    expect(accepted.exit).toBe(0);
    const rejected = await load(
      dated('W_000001', '20020101'),
      dated('W_001003', '20020701'),
      dated('W_366002', '20030102'),
      dated('W_367001', '20050102'),
    );
    expect(statuses(rejected)).toEqual(Array(4).fill('rejected'));
    expect(
      (await select('select distinct business_date from mi_transaction order by 1')).map((row) => row.business_date),
    ).toEqual(['2002-01-01', '2002-12-31', '2003-01-01', '2004-12-31']);
  });

  test('H7: a file is known by its name and business date', async () => {
    const { load, run, select } = await inProcess(kind);
    const other = transactions.with(1, 'time', '210000');
    const sent = [
      transactions.with(3, 'till', 'x'),
      transactions,
      transactions,
      other,
      transactions.with(1, 'date', '20030403'),
    ];
    const results = [];
    for (const file of sent) results.push(await load(file));
    expect(results.map(({ exit, files }) => [files[0].status, exit])).toEqual([
      ['rejected', 1],
      ['accepted', 0],
      ['duplicate', 0],
      ['held', 1],
      ['accepted', 0],
    ]);

    const [first, held] = [results[1], results[3]].map(({ files }) => files[0].id);
    expect((await run('backout', { id: first, reason: 'sent in error' })).outcome).toBe('well');
    expect((await run('replay', { id: held, reason: 'the right one' })).outcome).toBe('well');
    expect(await select('select _file_id, count(*) as count from mi_transaction group by 1 order by 1')).toEqual([
      { _file_id: held, count: 20 },
      { _file_id: results[4].files[0].id, count: 20 },
    ]);
  });
});
