import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { freshStore, select, stores } from '../../test/support/stores.ts';
import { ABSENT, EMPTY, ENTRY, HEAP, INVALID, LINE, VALUE } from '../codec/batch.ts';
import { exact } from '../expression/exact.ts';
import { valueText } from '../expression/value.ts';
import { quoteTable } from './names.ts';
import { batchesOf } from './row-batches.ts';

const text = { kind: 'text', scale: 0 };
const integer = { kind: 'integer', scale: 0, precision: 9 };
const money = { kind: 'decimal', scale: 2, precision: 12 };
const id = { name: 'id', type: integer };
const value = (cell, type) => ({ of: 'value', field: { cell, type } });

const between = (min, max) => fc.bigInt({ min: BigInt(min), max: BigInt(max) }).map(exact);
const ofDigits = (most) =>
  fc.integer({ min: 1, max: most }).chain((digits) => between(1n - 10n ** BigInt(digits), 10n ** BigInt(digits) - 1n));
const anyText = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 6 }),
  fc.string({ maxLength: 20 }),
  fc.string({ unit: 'grapheme', minLength: 30, maxLength: 90 }),
);
const simple = (kind, values) => fc.constant({ type: { kind, scale: 0 }, values });
const anyColumn = fc.oneof(
  simple(
    'text',
    anyText.map((s) => s.replaceAll('\0', '')),
  ),
  simple('flag', fc.boolean()),
  simple('date', between(-719_162, 2_932_896)),
  simple('time', between(0, 86_400_000_000)),
  simple('timestamp', fc.oneof(between(-62_135_596_800_000_000n, 253_402_300_799_999_999n), between(-9e15, 9e15))),
  fc
    .integer({ min: 1, max: 38 })
    .map((precision) => ({ type: { ...integer, precision }, values: ofDigits(precision) })),
  fc.tuple(fc.integer({ min: 1, max: 38 }), fc.nat(38)).map(([precision, scale]) => ({
    type: { kind: 'decimal', precision, scale: Math.min(scale, precision) },
    values: ofDigits(precision),
  })),
);
const anyTable = fc.array(anyColumn, { minLength: 1, maxLength: 10 }).chain((columns) =>
  fc.record({
    types: fc.constant(columns.map(({ type }) => type)),
    rows: fc.array(fc.tuple(...columns.map(({ values }) => fc.option(values))), { maxLength: 40, size: 'max' }),
  }),
);

function plain(value, type) {
  if (value === null || typeof value === 'boolean') return value;
  const whole = type.kind === 'integer' || (type.kind === 'decimal' && type.scale === 0);
  return whole && typeof value === 'number' ? value : valueText(value, type);
}

async function batchOf(columns, rows) {
  return (await batchesOf(columns, rows).next()).value;
}

describe.each(stores)('bulk append on %s', (kind) => {
  it('gives back every value of every type', async () => {
    const store = await freshStore(kind);
    const property = fc.asyncProperty(anyTable, ({ types, rows }) =>
      store.transaction(async (transaction) => {
        const columns = [id, ...types.map((type, place) => ({ name: `c${place}`, type }))];
        const table = await transaction.temporary('sample', columns);
        expect(
          await transaction.appendRows(
            table,
            columns,
            rows.map((row, place) => [place, ...row]),
          ),
        ).toBe(rows.length);
        const found = await transaction.query(`select * from ${quoteTable(table)} order by id`);
        expect(found.map((row) => Object.values(row).slice(1))).toEqual(
          rows.map((row) => row.map((cell, place) => plain(cell, types[place]))),
        );
      }),
    );
    await fc.assert(property, { seed: 2, numRuns: 120 });
  });

  it('writes states, text as sent, constants and places', async () => {
    const store = await freshStore(
      kind,
      `create table t (v text, state int, sent text, day date, note text, line bigint, ordinal bigint, parent bigint, other int default 7)`,
    );
    const batch = await batchOf([{ name: 'v', type: text }], [['?'], ['rewritten'], [null], [null], ['12x']]);
    const [rows] = batch.rows;
    rows.states.set([VALUE, HEAP, EMPTY, ABSENT, INVALID]);
    rows.spans.set([2, 7]);
    rows.records.set([0, 1, 2, 4, 5]);
    Object.assign(batch, {
      bytes: Buffer.from('..plain..'),
      firstLine: 10,
      firstOrdinal: 2 ** 32,
      index: new Int32Array(6 * ENTRY),
      parents: Float64Array.of(0, 1, 1, 0, 4, 4),
    });
    for (let record = 0; record < 6; record++) batch.index[record * ENTRY + LINE] = 2 * record;
    const sources = {
      v: value(0, text),
      state: { of: 'state', field: { cell: 0 } },
      sent: { of: 'sent', field: { cell: 0 } },
      day: { of: 'constant', type: { kind: 'date', scale: 0 }, value: 31 },
      note: { of: 'constant', type: text, value: "it's \\ é" },
      line: { of: 'line' },
      ordinal: { of: 'ordinal' },
      parent: { of: 'parent' },
    };
    await store.transaction(async (transaction) => {
      const columns = Object.entries(sources).map(([name, source]) => ({ name, source }));
      const bulk = await transaction.bulk([{ table: { name: 't' }, record: 0, columns }]);
      await bulk.append(batch);
      batch.heap.fill(0);
      expect(await bulk.finish()).toEqual([5]);
    });
    expect(
      (await select(store, 'select v, state, sent, line, ordinal - 4294967296, parent from t order by line')).map(
        Object.values,
      ),
    ).toEqual([
      ['plain', VALUE, null, 10, 0, null],
      ['rewritten', VALUE, null, 12, 1, 1],
      [null, EMPTY, null, 14, 2, 1],
      [null, ABSENT, null, 18, 4, 4],
      [null, INVALID, '12x', 20, 5, 4],
    ]);
    expect(await select(store, 'select distinct day, note, other from t')).toEqual([
      { day: '1970-02-01', note: "it's \\ é", other: 7 },
    ]);
  });

  const wide = [id, { name: 'note', type: text }];
  const noteOf = (n) => (n % 5 === 0 ? null : String(n).repeat(n % 3 === 0 ? 1 : 40));
  const target = (name, record) => ({
    table: { name },
    record,
    columns: wide.map(({ name, type }, cell) => ({ name, source: value(cell, type) })),
  });
  function* manyRows(count) {
    for (let n = 1; n <= count; n++) yield [n, noteOf(n)];
  }

  it('interleaves record types and statements, past what may wait in memory', async () => {
    const store = await freshStore(kind, 'create table a (id int, note text); create table b (id int, note text)');
    await store.transaction(async (transaction) => {
      const bulk = await transaction.bulk([target('a', 0), target('b', 1)]);
      let batches = 0;
      for await (const batch of batchesOf(wide, manyRows(200_000))) {
        await bulk.append({ ...batch, rows: [batch.rows[0], batch.rows[0]] });
        if (++batches === 5) expect(await transaction.query('select 1 as one')).toEqual([{ one: 1 }]);
      }
      expect(await bulk.finish()).toEqual([200_000, 200_000]);
    });
    const right =
      'note is not distinct from case when id % 5 <> 0 then repeat(id::text, case when id % 3 = 0 then 1 else 40 end) end';
    for (const table of ['a', 'b']) {
      expect(await select(store, `select count(*) as n, sum(id) as total from ${table} where ${right}`)).toEqual([
        { n: 200_000, total: 20_000_100_000 },
      ]);
    }
  });

  it('keeps nothing when abandoned midway, and the store goes on', async () => {
    const store = await freshStore(kind, 'create table a (id int, note text)');
    const load = store.transaction(async (transaction) => {
      const bulk = await transaction.bulk([target('a', 0)]);
      for await (const batch of batchesOf(wide, manyRows(80_000))) await bulk.append(batch);
      throw new Error('a bad trailer');
    });
    await expect(load).rejects.toThrow('a bad trailer');
    expect(await select(store, 'select count(*) as n from a')).toEqual([{ n: 0 }]);
  });

  it('does not commit an append that was never finished', async () => {
    const store = await freshStore(kind, 'create table a (id int, note text)');
    await expect(store.transaction((transaction) => transaction.bulk([target('a', 0)]))).rejects.toThrow('must finish');
  });

  it.each([7, 70_000])('reports a constraint that row %i breaks', async (bad) => {
    const store = await freshStore(kind, `create table a (id int check (id <> ${bad}), note text)`);
    const load = store.transaction((transaction) => transaction.appendRows({ name: 'a' }, wide, manyRows(100_000)));
    await expect(load).rejects.toMatchObject({
      violation: { type: 'check', table: 'a', ...(kind === 'postgres' && { row: bad }) },
    });
  });

  it('carries text longer than a parcel', async () => {
    const store = await freshStore(kind, 'create table a (id int, note text)');
    const long = 'é…'.repeat(1_200_000);
    await store.transaction((transaction) =>
      transaction.appendRows({ name: 'a' }, wide, [
        [1, 'x'],
        [2, long],
        [3, ''],
      ]),
    );
    expect((await select(store, 'select note from a order by id')).map(({ note }) => note === long || note)).toEqual([
      'x',
      true,
      '',
    ]);
  });

  it("converts to the types of another application's table", async () => {
    const store = await freshStore(
      kind,
      'create table "Their ""t""" (n smallint, amount numeric(20, 4), key uuid, ratio float8, code varchar(5))',
    );
    const columns = Object.entries({ n: integer, amount: money, key: text, ratio: money, code: integer }).map(
      ([name, type]) => ({ name, type }),
    );
    const key = '123e4567-e89b-12d3-a456-426614174000';
    await store.transaction((transaction) =>
      transaction.appendRows({ name: 'Their "t"' }, columns, [[-5, -1, key, 150, 42]]),
    );
    expect(await select(store, 'select * from "Their ""t"""')).toEqual([
      { n: -5, amount: '-0.0100', key, ratio: 1.5, code: '42' },
    ]);
  });

  it.each([
    ['integer', integer, 2 ** 31],
    ['smallint', integer, 40_000],
    ['bigint', { ...integer, precision: 18 }, 2n ** 63n],
    ['numeric(12, 2)', money, 10 ** 12],
  ])('refuses a number too large for %s', async (native, type, number) => {
    const store = await freshStore(kind, `create table t (n ${native})`);
    const load = store.transaction((transaction) =>
      transaction.appendRows({ name: 't' }, [{ name: 'n', type }], [[number]]),
    );
    await expect(load).rejects.toMatchObject({ violation: { type: 'value' } });
  });

  it.each(['integer', 'numeric(12, 1)'])('refuses to round money into %s', async (native) => {
    const store = await freshStore(kind, `create table t (n ${native})`);
    const load = store.transaction((transaction) =>
      transaction.appendRows({ name: 't' }, [{ name: 'n', type: money }], [[155]]),
    );
    await expect(load).rejects.toThrow(/column n of t .* would be rounded/);
  });
});
