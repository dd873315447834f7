// Copies each source's rows to a numbered table: one statement for each source, however many files there are.

import type { Formula } from '../contract/interface/model.ts';
import { formulasAmong } from '../contract/interface/walk.ts';
import type { MessageType, Part, RowSource, RowsPart } from '../contract/send/model.ts';
import { everyPart, fillingFormulas, isRows, markFormulas, partFormulas, partsInHand } from '../contract/send/walk.ts';
import { allOf } from '../load/conditions.ts';
import { quoteTable } from '../store/names.ts';
import { PAGE_ROWS } from './cursor.ts';
import { groupedRows, joined, keyOf } from './rows.ts';
import {
  brokenSql,
  type Column,
  columnsRead,
  type Frame,
  formulaSql,
  matchSql,
  type Reading,
  sameColumn,
  tableSql,
} from './sql.ts';

/** A source's rows, called `p`. They are numbered by `_n` from 1, and `_parent` is the number of the enclosing row. */
export interface Stage extends Frame {
  readonly table: string;
  readonly count: number;
  /** The numbers of a row's file and of its due row, which is 0 for a row of the file as a whole. */
  readonly file: string;
  readonly row: string;
  /** That no rule has left the row out. */
  readonly kept: string;
}

export interface Staged {
  /** One row for each file. */
  readonly files: Stage;
  readonly due: Stage;
  readonly sources: ReadonlyMap<RowSource, Stage>;
}

const distinct = (columns: readonly Column[]): Column[] =>
  columns.filter((column, at) => columns.findIndex((other) => sameColumn(column, other)) === at);

const columnsOf = ({ alias }: RowSource, names: readonly string[]): Column[] =>
  names.map((column) => ({ table: alias, column }));

const selected = (frame: Frame, carried: readonly Column[]): string =>
  carried.map((column, at) => `, ${frame.column(column)} as c${at}`).join('');

/** What a source's stage must hold: its key, and what its parts and marks read from it or from further out. */
function carriedBy(reading: Reading, message: MessageType, { source, parts }: RowsPart, more: readonly Formula[]) {
  const inside = everyPart(parts).flatMap((part) => (isRows(part) ? part.source : []));
  const marks = message.marks.filter((mark) => mark.source === source || inside.includes(mark.source));
  const deeper = inside.flatMap(({ alias, lookups }) => [alias, ...lookups.keys()]);
  const read = columnsRead([...everyPart(parts).flatMap(partFormulas), ...markFormulas({ marks }), ...more]);
  return [
    ...columnsOf(source, keyOf(reading, message, source)),
    ...read.filter(({ table }) => !deeper.includes(table)),
  ];
}

/** Text goes by its bytes and nulls come last, so that both stores give one order. The key settles ties. */
function orderOf(frame: Frame, message: MessageType, source: RowSource, first: readonly string[] = []) {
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

async function makeStage(
  reading: Reading,
  query: string,
  carried: readonly Column[],
  meaning: Pick<Stage, 'file' | 'row' | 'kept'>,
): Promise<Stage> {
  const { transaction } = reading;
  const table = quoteTable(await transaction.temporary('send', { as: query }));
  const [{ count }] = (await transaction.query(`select count(*) as count from ${table}`)) as [{ count: number }];
  if (transaction.dialect.needsIndexes && count > PAGE_ROWS) await transaction.run(`create index on ${table} (_n)`);
  if (transaction.dialect.needsAnalyze) await transaction.run(`analyze ${table}`);
  const column = (wanted: Column): string => `p.c${carried.findIndex((other) => sameColumn(wanted, other))}`;
  return { ...reading, column, table, count, ...meaning };
}

function carriedByDue(reading: Reading, message: MessageType): Column[] {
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

function stageDue(reading: Reading, message: MessageType, limit: number | undefined): Promise<Stage> {
  const { due, per, rules } = message;
  const { frame, joins } = joined(reading, due);
  const shared = per === 'row' ? [] : per;
  const carried = carriedByDue(reading, message);
  const order = orderOf(frame, message, due, shared);
  // A value that is both carried and sorted by goes through the sort once.
  const values = carried.map((column) => frame.column(column));
  values.push(...order.map(({ sql }) => sql).filter((sql) => !values.includes(sql)));
  const by = (terms: typeof order, named = (sql: string) => `c${values.indexOf(sql)}`): string =>
    terms.length === 0 ? '' : `order by ${terms.map(({ sql, manner }) => `${named(sql)} ${manner}`)}`;
  const broken = rules.map((rule, at) => `when ${brokenSql(frame, rule)} then ${at}`).join(' ');
  const rows = `select ${broken ? `case ${broken} end` : 'cast(null as integer)'} as _rule
    ${values.map((sql, at) => `, ${sql} as c${at}`).join('')} from ${groupedRows(reading, message)} s ${joins}
    ${per === 'row' && limit ? `${by(order, String)} limit ${limit}` : ''}`;
  const parent = shared.length > 0 ? `dense_rank() over (${by(order.slice(0, shared.length))})` : '1';
  const numbered = `select row_number() over (${by(order)}) as _n, ${parent} as _parent, _rule
    ${carried.map((_, at) => `, c${at}`).join('')} from (${rows}) r`;
  const query = shared.length > 0 && limit ? `select * from (${numbered}) n where _parent <= ${limit}` : numbered;
  const file = per === 'row' ? 'p._n' : 'p._parent';
  return makeStage(reading, query, carried, { file, row: 'p._n', kept: rules.length > 0 ? 'p._rule is null' : 'true' });
}

/** With no `per` there is one file, even for no rows. */
function stageFiles(message: MessageType, per: readonly string[], due: Stage): Promise<Stage> {
  const carried = columnsOf(message.due, per);
  const query = `select distinct p._parent as _n, 1 as _parent ${selected(due, carried)} from ${due.table} p`;
  const meaning = { file: 'p._n', row: '0', kept: 'true' };
  return makeStage(due, per.length > 0 ? query : 'select 1 as _n, 1 as _parent', carried, meaning);
}

function stageNested(message: MessageType, part: RowsPart, outer: Stage): Promise<Stage> {
  const { source } = part;
  const { frame, joins } = joined(outer, source, outer);
  const carried = distinct(carriedBy(outer, message, part, []));
  const order = orderOf(frame, message, source).map(({ sql, manner }) => `, ${sql} ${manner}`);
  const query = `select row_number() over (order by p._n ${order.join('')}) as _n, p._n as _parent,
      ${outer.file} as _file, ${outer.row} as _row ${selected(frame, carried)}
    from ${outer.table} p join ${tableSql(outer, source.table)} s on ${matchSql(outer, 's', source.table, source.on)}
    ${joins} where ${allOf(outer.kept, source.where && formulaSql(frame, source.where))}`;
  return makeStage(outer, query, carried, { file: 'p._file', row: 'p._row', kept: 'true' });
}

/** `limit` is the most files to make. */
export async function stageMessage(reading: Reading, message: MessageType, limit?: number): Promise<Staged> {
  const due = await stageDue(reading, message, limit);
  const files = message.per === 'row' ? due : await stageFiles(message, message.per, due);
  const sources = new Map([[message.due, due]]);
  const descend = async (parts: readonly Part[], outer: Stage): Promise<void> => {
    for (const part of partsInHand(parts).filter(isRows)) {
      if (!sources.has(part.source)) sources.set(part.source, await stageNested(message, part, outer));
      await descend(part.parts, sources.get(part.source)!);
    }
  };
  await descend(message.parts, files);
  return { files, due, sources };
}
