// The queries that find a source's rows. Its own row is `s`, and the one that encloses it `p`.
import type { MessageType, RowSource } from '../contract/send/model.ts';
import { sqlLiteral } from '../expression/sql.ts';
import { typeOf } from '../expression/value.ts';
import { Failure } from '../finding/failure.ts';
import { allOf } from '../load/conditions.ts';
import { quoteName } from '../store/names.ts';
import { type Column, columnSql, type Frame, formulaSql, matchSql, type Reading, tableSql } from './sql.ts';

/** The columns that tell a source's rows apart. There may be none. */
export function keyOf({ tables }: Reading, message: MessageType, source: RowSource): readonly string[] {
  if (source === message.due && message.group.length > 0)
    return message.group.filter((column) => column !== message.date);
  return source.key.length > 0 ? source.key : (tables.get(source.table)!.primaryKey?.columns ?? []);
}

export function requireKeys(reading: Reading, message: MessageType): void {
  for (const { source } of message.marks) {
    if (reading.tables.get(source.table)!.view)
      throw new Failure('usage', `${message.name} marks ${source.table}, which is a view; name a table`);
    if (keyOf(reading, message, source).length === 0)
      throw new Failure('usage', `${message.name} marks ${source.table}, which has no primary key; give its \`key\``);
  }
}

export interface Joined {
  readonly frame: Frame;
  /** Follows the source in a `from` clause. */
  readonly joins: string;
}

/**
 * A lookup by a unique key is a join. Any other is a subquery, which fails if it finds two rows, where a join would
 * send the row twice.
 */
export function joined(reading: Reading, source: RowSource, outer?: Frame): Joined {
  const names = [...source.lookups.keys()];
  const isUnique = (table: string): boolean => {
    const { primaryKey, uniqueKeys } = reading.tables.get(table)!;
    const matched = source.lookups.get(table)!.map(({ column }) => column);
    return [primaryKey, ...uniqueKeys].some((key) => key?.columns.every((column) => matched.includes(column)));
  };
  const found = (table: string): [row: string, condition: string] => {
    const row = `l${names.indexOf(table)}`;
    return [`${tableSql(reading, table)} ${row}`, matchSql(frame, row, table, source.lookups.get(table)!)];
  };
  const column = ({ table, column }: Column): string => {
    if (table === source.alias) return columnSql(reading, 's', source.table, column);
    if (!names.includes(table)) return outer!.column({ table, column });
    const value = columnSql(reading, `l${names.indexOf(table)}`, table, column);
    return isUnique(table) ? value : `(select ${value} from ${found(table).join(' where ')})`;
  };
  const frame = { ...reading, column };
  const joins = names.filter(isUnique).map((table) => `left join ${found(table).join(' on ')}`);
  return { frame, joins: joins.join(' ') };
}

/** That a row `s` of the source's table is due. */
export function dueSql(reading: Reading, { due, date }: MessageType): string {
  const day = sqlLiteral(reading.facts.get('file.business_date') ?? null, typeOf('date'));
  const column = date && `s.${quoteName(date)}`;
  const onDay = date !== undefined && `${column} >= ${day} and ${column} < ${day} + 1`;
  return allOf(onDay, reading.only, due.where && formulaSql(joined(reading, due).frame, due.where));
}

/** The due rows as they lie in their table, for a `from` clause. */
export const dueRows = (reading: Reading, message: MessageType): string =>
  `${tableSql(reading, message.due.table)} s where ${dueSql(reading, message)}`;

/** The same once they are grouped, as a subquery. */
export function groupedRows(reading: Reading, message: MessageType): string {
  const group = message.group.map((name) => `s.${quoteName(name)}`).join(', ');
  const sums = message.sum.map((name) => `, sum(s.${quoteName(name)}) as ${quoteName(name)}`).join('');
  const rows = dueRows(reading, message);
  return group ? `(select ${group}${sums} from ${rows} group by ${group})` : `(select * from ${rows})`;
}

/** Text goes by its bytes and nulls come last, so that both stores give one order. The key settles ties. */
export function orderOf(frame: Frame, message: MessageType, source: RowSource, first: readonly string[] = []) {
  const { columns } = frame.tables.get(source.table)!;
  const byColumn = (column: string) => ({
    sql: frame.column({ table: source.alias, column }),
    kind: columns.find(({ name }) => name === column)!.type?.kind ?? 'text',
    descending: false,
  });
  const given = source.order.map(({ value, descending }) => ({
    sql: formulaSql(frame, value),
    kind: value.tree.type.kind,
    descending,
  }));
  const key = keyOf(frame, message, source);
  const terms = [...first.map(byColumn), ...given, ...key.map(byColumn)];
  return terms
    .filter(({ sql }, at) => terms.findIndex((other) => other.sql === sql) === at)
    .map(({ sql, kind, descending }) => ({
      sql,
      manner: `${kind === 'text' ? 'collate "C"' : ''} ${descending ? 'desc' : ''} nulls last`,
    }));
}
