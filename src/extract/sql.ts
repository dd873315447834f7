// A message type's expressions as SQL.
import type { Aggregate, Formula, Match, Name } from '../contract/interface/model.ts';
import type { SendRule } from '../contract/send/model.ts';
import { apply } from '../expression/compile.ts';
import { sqlLiteral, toSql } from '../expression/sql.ts';
import type { Expression } from '../expression/tree.ts';
import type { Value } from '../expression/value.ts';
import { allOf } from '../load/conditions.ts';
import { aggregateOf, MASK, readable } from '../load/formula.ts';
import type { Tables } from '../load/work.ts';
import { quoteName, quoteTable, quoteText } from '../store/names.ts';
import type { Transaction } from '../store/store.ts';

/** One transaction's view of an interface's sources. */
export interface Reading {
  readonly transaction: Transaction;
  readonly tables: Tables;
  /** The values behind `file.…`. */
  readonly facts: ReadonlyMap<string, Value>;
  /** Narrows the due rows, by a condition on `s`. */
  readonly only?: string;
}

/** A column of a source or a lookup. */
export interface Column {
  readonly table: string;
  readonly column: string;
}

export interface Frame extends Reading {
  /** `table` is an alias. */
  column(column: Column): string;
}

export const tableSql = ({ tables }: Reading, table: string): string => quoteTable(tables.get(table)!.table);

export const columnSql = ({ tables }: Reading, row: string, table: string, column: string): string =>
  readable(`${row}.${quoteName(column)}`, tables.get(table)!, column);

export const columnsRead = (formulas: readonly Formula[]): Column[] =>
  formulas.flatMap(({ reads }) => reads.flatMap((name) => (name.of === 'input' || name.of === 'lookup' ? name : [])));

export const sameColumn = (a: Column, b: Column): boolean => a.table === b.table && a.column === b.column;

function aggregateSql(frame: Frame, aggregate: Aggregate): string {
  const over = String(aggregate.over);
  const inner = (tree: Expression<Name>): string => treeSql(frame, tree, over);
  const where = allOf(aggregate.filter && inner(aggregate.filter));
  return `(select ${aggregateOf(aggregate, inner)} from ${tableSql(frame, over)} e where ${where})`;
}

function nameSql(frame: Frame, name: Name, over?: string): string {
  if (name.of === 'fact') return sqlLiteral(frame.facts.get(name.key) ?? null, name.type);
  if (name.of === 'aggregate') return aggregateSql(frame, name);
  if (name.of === 'each-column') return columnSql(frame, 'e', over!, name.column);
  return frame.column(name as Column);
}

function treeSql(frame: Frame, tree: Expression<Name>, over?: string): string {
  return toSql(tree, ({ target }) => nameSql(frame, target, over), frame.transaction.dialect.expressions);
}

export const formulaSql = (frame: Frame, { tree }: Formula): string => treeSql(frame, tree);

export const plainSql = (frame: Frame, { tree }: Formula): string =>
  treeSql(frame, tree.type.kind === 'text' ? tree : apply('cast to text', [tree]));

export function matchSql(frame: Frame, row: string, table: string, match: readonly Match[]): string {
  return allOf(
    ...match.map(({ column, value }) => `${columnSql(frame, row, table, column)} = ${formulaSql(frame, value)}`),
  );
}

export function brokenSql(frame: Frame, { test, when }: SendRule): string {
  const applies = when && formulaSql(frame, when);
  if (test.of !== 'in') return allOf(applies, test.of === 'check' && `not ${formulaSql(frame, test.formula)}`);
  const found = `select 1 from ${tableSql(frame, test.table)} r where ${matchSql(frame, 'r', test.table, test.match)}`;
  const given = test.match.map(({ value }) => `${formulaSql(frame, value)} is not null`);
  return allOf(applies, ...given, `not exists (${found})`);
}

/** `secrets` are the columns that feed sensitive fields. */
export function reasonSql(frame: Frame, { message }: SendRule, secrets: readonly Column[]): string {
  const isSecret = (part: Formula): boolean =>
    columnsRead([part]).some((read) => secrets.some((secret) => sameColumn(read, secret)));
  const parts = message.map((part) => {
    if (typeof part === 'string') return quoteText(part);
    return isSecret(part) ? quoteText(MASK) : `coalesce(${plainSql(frame, part)}, '')`;
  });
  return `cast(${parts.join(' || ') || "''"} as text)`;
}

/** Some texts as one, such as `LF1/J1`. A slash within one is escaped, so that different keys stay different. */
export function keySql(texts: readonly string[]): string {
  const escaped = texts.map((text) => `replace(replace(${text}, '\\', '\\\\'), '/', '\\/')`);
  return escaped.join(` || '/' || `) || 'cast(null as text)';
}
