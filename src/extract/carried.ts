// The columns that each stage must hold.
import type { Formula } from '../contract/interface/model.ts';
import { formulasAmong } from '../contract/interface/walk.ts';
import type { MessageType, RowSource, RowsPart } from '../contract/send/model.ts';
import { everyPart, fillingFormulas, isRows, markFormulas, partFormulas } from '../contract/send/walk.ts';
import { keyOf } from './rows.ts';
import { type Column, columnsRead, type Reading, sameColumn } from './sql.ts';

const distinct = (columns: readonly Column[]): Column[] =>
  columns.filter((column, at) => columns.findIndex((other) => sameColumn(column, other)) === at);

export const columnsOf = ({ alias }: RowSource, names: readonly string[]): Column[] =>
  names.map((column) => ({ table: alias, column }));

/** What a source's stage must hold: its key, and what its parts and marks read from it or from further out. */
export function carriedBy(
  reading: Reading,
  message: MessageType,
  { source, parts }: RowsPart,
  more: readonly Formula[] = [],
): Column[] {
  const inside = everyPart(parts).flatMap((part) => (isRows(part) ? part.source : []));
  const marks = message.marks.filter((mark) => mark.source === source || inside.includes(mark.source));
  const deeper = inside.flatMap(({ alias, lookups }) => [alias, ...lookups.keys()]);
  const read = columnsRead([...everyPart(parts).flatMap(partFormulas), ...markFormulas({ marks }), ...more]);
  return distinct([
    ...columnsOf(source, keyOf(reading, message, source)),
    ...read.filter(({ table }) => !deeper.includes(table)),
  ]);
}

export function carriedByDue(reading: Reading, message: MessageType): Column[] {
  const { due, per, rules } = message;
  const own = everyPart(message.parts).find((part) => isRows(part) && part.source === due);
  const read = [
    ...fillingFormulas(message.fileName),
    ...formulasAmong(rules.flatMap((rule) => rule.message)),
    ...[...message.about, ...message.after].flatMap(({ values }) => values),
  ];
  return distinct([
    ...columnsOf(due, [...(per === 'row' ? [] : per), ...message.sum]),
    ...carriedBy(reading, message, { of: 'rows', source: due, parts: (own ?? message).parts }, read),
  ]);
}
