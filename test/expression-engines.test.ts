// Every operator must give the same value in JavaScript, DuckDB and PostgreSQL, on columns and on literals.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { apply } from '../src/expression/compile.ts';
import { exact } from '../src/expression/exact.ts';
import { evaluate } from '../src/expression/javascript.ts';
import { operators } from '../src/expression/operators.ts';
import { sqlLiteral, toSql } from '../src/expression/sql.ts';
import { ExpressionError } from '../src/expression/tree.ts';
import { typeOf, valueText } from '../src/expression/value.ts';
import { quoteTable } from '../src/store/names.ts';
import { ensureTable } from '../src/store/schema/layout-tables.ts';
import { freshStore, stores } from './support/stores.ts';

const SEED = 11;
const between = (min, max) => fc.bigInt({ min: BigInt(min), max: BigInt(max) }).map(exact);
const numbers = (digits) =>
  fc.oneof(
    between(-3, 13),
    fc.constantFrom(0, 28, 29, 31, 50, -50, 250, 365, 366, 2024, 2027, 9999, 10_000, 3_000_000, -3_000_000),
    between(1n - 10n ** BigInt(digits), 10n ** BigInt(digits) - 1n),
  );
const letters = fc.constantFrom(..."aAbB 07%_\\'é\u0301ßİ\n\t\u00a0\uffee😀");

// Numbers stay short enough for any product to fit in 38 digits, past which SQL fails and JavaScript goes on.
const KINDS = {
  small: [{ ...typeOf('integer'), precision: 9 }, numbers(9)],
  large: [{ ...typeOf('integer'), precision: 18 }, numbers(17)],
  money: [{ ...typeOf('decimal', 2), precision: 9 }, numbers(9)],
  rate: [{ ...typeOf('decimal', 5), precision: 20 }, numbers(17)],
  text: [typeOf('text'), fc.oneof(fc.string({ unit: letters, maxLength: 5 }), fc.stringMatching(/^[0-9]{0,20}$/))],
  flag: [typeOf('flag'), fc.boolean()],
  date: [typeOf('date'), fc.oneof(between(-719_162, 2_932_896), between(19_700, 19_790))],
  time: [typeOf('time'), fc.oneof(between(0, 86_400_000_000), fc.constantFrom(0, 500_000, 86_400_000_000))],
  timestamp: [typeOf('timestamp'), between(-62_135_596_800_000_000n, 253_402_300_799_999_999n)],
};
const POSITIONS = [0, 1, 2];
const columns = POSITIONS.flatMap((position) =>
  Object.entries(KINDS).map(([name, [type, values]]) => ({ name: `${name}_${position}`, position, type, values })),
);
const rows = fc.sample(fc.tuple(...columns.map(({ values }) => fc.option(values, { freq: 8 }))), {
  seed: SEED,
  numRuns: 150,
});

const literal = (kind, value) => ({ node: 'literal', type: typeOf(kind), value });
const LITERALS = [
  literal('null', null),
  literal('integer', 0),
  literal('integer', 3),
  ...['%a_', '\\%', '😀'].map((text) => literal('text', text)),
];
const argumentsAt = (position) => [
  ...columns.flatMap(({ type, ...column }, target) =>
    column.position === position ? [{ node: 'reference', type: typeOf(type.kind, type.scale), target }] : [],
  ),
  ...LITERALS,
];

/** The parser gives these operators a fixed number of arguments, so their type rules do not count them. */
function arities(name) {
  if (['is null', 'cast to text'].includes(name)) return [1];
  if (/^[^a-z]+$|distinct/.test(name)) return [2];
  return { case: [3], in: [2, 3] }[name] ?? [1, 2, 3];
}

function typed(name, args) {
  try {
    // A negated literal is folded into a literal.
    return [apply(name, args)].filter(({ node }) => node === 'call');
  } catch (error) {
    if (error instanceof ExpressionError) return [];
    throw error;
  }
}

/** A sample of the ways to call an operator, from all that its type rule allows. */
function callsOf(name) {
  const lists = (count) =>
    count === 0 ? [[]] : lists(count - 1).flatMap((list) => argumentsAt(count - 1).map((arg) => [...list, arg]));
  const calls = arities(name)
    .flatMap(lists)
    .flatMap((args) => typed(name, args));
  const size = Math.min(calls.length, 20);
  return fc.sample(fc.shuffledSubarray(calls, { minLength: size, maxLength: size }), { seed: SEED, numRuns: 1 })[0];
}

const inSql = [...operators].filter(([, operator]) => operator.sql).map(([name]) => name);
const calls = new Map(inSql.map((name) => [name, callsOf(name)]));

/** Puts one call in place of another's column, so that each operator meets the SQL types that others give. */
function nestedCalls() {
  const anyCall = fc.constantFrom(...inSql).chain((name) => fc.constantFrom(...calls.get(name)));
  const grows = ({ operator }) => ['*', 'round', 'trunc', 'floor', 'ceil'].includes(operator);
  return fc.sample(fc.tuple(anyCall, anyCall), { seed: SEED, numRuns: 2500 }).flatMap(([outer, inner]) => {
    const place = outer.args.findIndex(({ node, type }) => node === 'reference' && type.kind === inner.type.kind);
    if (place < 0 || (grows(outer) && (grows(inner) || inner.operator === 'cast to integer'))) return [];
    return typed(outer.operator, outer.args.with(place, inner));
  });
}

async function differences(transaction, table, expression) {
  const dialect = transaction.dialect.expressions;
  const onColumns = toSql(expression, ({ target }) => columns[target].name, dialect);
  const onLiterals = rows
    .slice(0, 6)
    .map((row) => toSql(expression, ({ target, type }) => sqlLiteral(row[target], type), dialect));
  const fromColumns = await transaction.query(`select ${onColumns} as value from ${quoteTable(table)} order by id`);
  const [fromLiterals] = await transaction.query(
    `select ${onLiterals.map((sql, place) => `${sql} as value_${place}`)}`,
  );
  const found = [...fromColumns.map(({ value }) => value), ...Object.values(fromLiterals)];
  return found.flatMap((value, place) => {
    const row = rows[place % rows.length];
    const inJavaScript = evaluate(expression, (target) => row[target]);
    const expected = inJavaScript === null ? null : valueText(inJavaScript, expression.type);
    if (expected === (value === null ? null : String(value))) return [];
    const sql = toSql(expression, ({ target, type }) => sqlLiteral(row[target], type), dialect);
    return [`${expression.operator}: ${JSON.stringify(value)} for ${JSON.stringify(expected)} in ${sql}`];
  });
}

async function compare(kind, expressions) {
  const store = await freshStore(kind);
  const table = { name: 'sample' };
  await store.transaction(async (transaction) => {
    const all = [{ name: 'id', type: typeOf('integer') }, ...columns];
    await ensureTable(transaction, table, all);
    await transaction.appendRows(
      table,
      all,
      rows.map((row, id) => [id, ...row]),
    );
  });
  const faults = [];
  for (const expression of expressions) {
    const found = await store
      .transaction((transaction) => differences(transaction, table, expression))
      .catch((error) => [
        `${expression.operator}: ${error.message} in ${toSql(expression, ({ target }) => columns[target].name, store.dialect.expressions)}`,
      ]);
    faults.push(...found.slice(0, 1));
  }
  return faults;
}

it('has calls for every operator', () => {
  expect(inSql.filter((name) => calls.get(name).length === 0)).toEqual([]);
});

describe.each(stores)('%s agrees with JavaScript', (kind) => {
  it('on every operator', async () => {
    expect(await compare(kind, [...calls.values()].flat())).toEqual([]);
  });

  it('on one operator inside another', async () => {
    const nested = nestedCalls();
    expect(nested.length).toBeGreaterThan(200);
    expect(await compare(kind, nested)).toEqual([]);
  });
});
