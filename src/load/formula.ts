// An interface's expressions as SQL. The row in hand is always `s`.
import { EMPTY, INVALID } from '../codec/batch.ts';
import type { Aggregate, Formula, Match, Name, Rule, Step } from '../contract/interface/model.ts';
import { apply } from '../expression/compile.ts';
import { postgresSql } from '../expression/operator.ts';
import { sqlLiteral, toSql } from '../expression/sql.ts';
import type { Expression } from '../expression/tree.ts';
import type { ValueType } from '../expression/value.ts';
import type { TableDescription } from '../store/description.ts';
import { quoteName, quoteTable, quoteText } from '../store/names.ts';
import { allOf, anyOf } from './conditions.ts';
import { ancestorColumn, stateColumn, valueColumn } from './stage.ts';
import type { Work } from './work.ts';

export const MASK = '***';

/** What the names in an expression are, where it is used. */
export interface Frame {
  readonly work: Work;
  /** The type of the record in hand. */
  readonly record?: number;
  /** The step in hand, and its target. */
  readonly step?: Step;
  readonly table?: TableDescription;
  /** The stored row's columns, while the merged row that will hold them is being made. */
  readonly old?: (column: string) => string;
  readonly counts?: Readonly<Record<'added' | 'updated' | 'removed', number>>;
}

const placeIn = (table: TableDescription, column: string): number =>
  table.columns.findIndex(({ name }) => name === column);

/** Working columns are numbered, since a name with a prefix could pass the stores' limit. */
export const mergedColumn = (side: 'old' | 'new', table: TableDescription, column: string): string =>
  `${side}${placeIn(table, column)}`;
export const inputColumn = (side: 'old' | 'new', table: TableDescription, column: string): string =>
  `in_${mergedColumn(side, table, column)}`;

export function inputColumns({ work }: Frame, name: Name & { of: 'input' }): string[] {
  const sides = name.side === 'either' ? (['new', 'old'] as const) : [name.side];
  return sides.map((side) => inputColumn(side, work.tables.get(name.table)!, name.column));
}

export const tableSql = ({ work }: Frame, table: string): string => quoteTable(work.tables.get(table)!.table);

/** A clause that keeps others from changing the rows that a query reads, where there is no file and the store can. */
export function sharing({ work }: Frame, table: string): string {
  return work.transaction.dialect.rowLocks && work.locked?.has(table) ? 'for share' : '';
}

/** A load also holds a row that it looks up in one of its own targets, since what it writes there may rest on it. */
function lookupLock(frame: Frame, table: string): string {
  const { transaction, kind } = frame.work;
  const isTarget = kind.steps.some(({ into, keep }) => into === table && keep !== 'all');
  return isTarget && transaction.dialect.rowLocks ? 'for share' : sharing(frame, table);
}

/** Expressions see a column of the store's own type as text. */
export function readable(sql: string, table: TableDescription, column: string): string {
  return table.columns[placeIn(table, column)]!.type === null ? `cast(${sql} as text)` : sql;
}

export function columnSql({ work }: Frame, row: string, table: string, column: string): string {
  return readable(`${row}.${quoteName(column)}`, work.tables.get(table)!, column);
}

/** That the row `row` of a table has the values of the row in hand. */
export function matchSql(frame: Frame, row: string, table: string, match: readonly Match[]): string {
  return allOf(
    ...match.map(({ column, value }) => `${columnSql(frame, row, table, column)} = ${formulaSql(frame, value)}`),
  );
}

function factSql({ work }: Frame, key: string, type: ValueType): string {
  const values = [...work.files].map(([id, facts]) => ({ id, sql: sqlLiteral(facts.get(key) ?? null, type) }));
  if (values.every(({ sql }) => sql === values[0]!.sql)) return values[0]!.sql;
  return `(case s._file_id ${values.map(({ id, sql }) => `when ${id} then ${sql}`).join(' ')} end)`;
}

export function aggregateOf({ name, value }: Aggregate, inner: (tree: Expression<Name>) => string): string {
  const argument = value ? `${inner(value)}${value.type.kind === 'text' ? ' collate "C"' : ''}` : '*';
  return name === 'sum' ? `coalesce(sum(${argument}), 0)` : `${name}(${argument})`;
}

/** Over the records inside the one in hand, where there are such; otherwise over the whole file or table. */
function aggregateSql(frame: Frame, aggregate: Aggregate): string {
  const { over, filter, reads } = aggregate;
  const { stage, kind } = frame.work;
  const inner = (tree: Expression<Name>): string => treeSql(frame, tree, over);
  const enclosed = typeof over === 'number' && kind.nesting[over]!.ancestors.includes(frame.record!);
  const where = allOf(enclosed && `e.${ancestorColumn(frame.record!)} = s._ordinal`, filter && inner(filter));
  const result = aggregateOf(aggregate, inner);
  const rows = `${typeof over === 'number' ? stage.rows(over, reads) : tableSql(frame, over)} e where ${where}`;
  const lock = typeof over === 'string' && sharing(frame, over);
  return `(select ${result} from ${lock ? `(select * from ${rows} ${lock}) e` : rows})`;
}

function nameSql(frame: Frame, name: Name, over?: Aggregate['over']): string {
  switch (name.of) {
    case 'field':
      return `s.${valueColumn(name.record, name.field)}`;
    case 'fact':
      return factSql(frame, name.key, name.type);
    case 'old':
    case 'new': {
      const sql = frame.old?.(name.column) ?? `s.${mergedColumn(name.of, frame.table!, name.column)}`;
      return readable(sql, frame.table!, name.column);
    }
    case 'input': {
      const [first, other] = inputColumns(frame, name).map((column) => `s.${column}`);
      const sql = other ? `(case when s._removed then ${other} else ${first} end)` : first!;
      return readable(sql, frame.work.tables.get(name.table)!, name.column);
    }
    case 'rows':
      return String(frame.counts![name.count]);
    case 'lookup': {
      const [value, where] = [
        columnSql(frame, 'l', name.table, name.column),
        matchSql(frame, 'l', name.table, name.match),
      ];
      return `(select ${value} from ${tableSql(frame, name.table)} l where ${where} ${lookupLock(frame, name.table)})`;
    }
    case 'aggregate':
      return aggregateSql(frame, name);
    case 'each-field':
      return `e.${valueColumn(name.record, name.field)}`;
    case 'each-column':
      return columnSql(frame, 'e', over as string, name.column);
  }
}

function treeSql(frame: Frame, tree: Expression<Name>, over?: Aggregate['over']): string {
  return toSql(tree, ({ target }) => nameSql(frame, target, over), frame.work.transaction.dialect.expressions);
}

export const formulaSql = (frame: Frame, formula: Formula): string => treeSql(frame, formula.tree);

/** A value in its plain form, which is the same on both stores. */
export function textSql(sql: string, type: ValueType | null): string {
  if (type === null || type.kind === 'null' || type.kind === 'integer' || type.kind === 'decimal')
    return `cast(${sql} as text)`;
  return type.kind === 'text'
    ? sql
    : toSql(apply('cast to text', [{ node: 'reference', type, target: sql }]), () => sql, postgresSql);
}

export function plainSql(frame: Frame, { tree }: Formula): string {
  return treeSql(frame, tree.type.kind === 'text' ? tree : apply('cast to text', [tree]));
}

/** A value for a finding. */
export function shownSql(frame: Frame, formula: Formula): string {
  return formula.sensitive ? `cast(${quoteText(MASK)} as text)` : plainSql(frame, formula);
}

export function messageSql(frame: Frame, message: Rule['message']): string {
  const parts = message.map((part) =>
    typeof part === 'string' ? quoteText(part) : `coalesce(${shownSql(frame, part)}, '')`,
  );
  return `cast(${parts.join(' || ') || "''"} as text)`;
}

/** That the layout refused a field which these formulas read, directly or through a merged column. */
export function invalidSql(frame: Frame, formulas: readonly Formula[]): string {
  const fed = (name: Name): readonly Name[] =>
    name.of === 'new'
      ? (frame.step!.assignments.find(({ column }) => column === name.column)?.value?.reads ?? [])
      : [name];
  const fields = formulas
    .flatMap(({ reads }) => reads.flatMap(fed))
    .flatMap((name) => (name.of === 'field' ? name : []));
  const refused = fields.map(
    ({ record, field }) =>
      `coalesce(s.${stateColumn(record, field)}, 0) >= ${field.required === true ? EMPTY : INVALID}`,
  );
  return anyOf(...(frame.work.faults.size === 0 ? [] : new Set(refused)));
}
