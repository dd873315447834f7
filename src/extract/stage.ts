// Numbers each source's rows, usually in a copy: one statement for each source, however many files there are.
import { looksAhead } from '../codec/write/late-values.ts';
import type { MessageType, Part, RowSource, RowsPart } from '../contract/send/model.ts';
import { everyPart, isRows, partsInHand } from '../contract/send/walk.ts';
import { allOf } from '../load/conditions.ts';
import { quoteTable } from '../store/names.ts';
import { carriedBy, carriedByDue, columnsOf } from './carried.ts';
import { PAGE_ROWS } from './paged-cursor.ts';
import { groupedRows, joined, orderOf } from './rows.ts';
import { brokenSql, type Column, type Frame, formulaSql, matchSql, type Reading, sameColumn, tableSql } from './sql.ts';

/** A source's rows, called `p`. They are numbered by `_n` from 1, and `_parent` is the number of the enclosing row. */
export interface Stage extends Frame {
  /** A table or a subquery. */
  readonly table: string;
  /** Where the rows were not copied: a `from` clause that gives them in order, with no numbers. */
  readonly direct?: string;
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

const selected = (frame: Frame, carried: readonly Column[]): string =>
  carried.map((column, at) => `, ${frame.column(column)} as c${at}`).join('');

type Meaning = Pick<Stage, 'file' | 'row' | 'kept' | 'direct'>;

function stageOf(reading: Reading, table: string, count: number, carried: readonly Column[], meaning: Meaning): Stage {
  const column = (wanted: Column): string => `p.c${carried.findIndex((other) => sameColumn(wanted, other))}`;
  return { ...reading, direct: undefined, column, table, count, ...meaning };
}

async function countOf({ transaction }: Reading, rows: string): Promise<number> {
  const [row] = await transaction.query<{ count: number }>(`select count(*) as count from ${rows} p`);
  return row!.count;
}

async function makeStage(
  reading: Reading,
  query: string,
  carried: readonly Column[],
  meaning: Meaning,
  isJoined = true,
): Promise<Stage> {
  const { transaction } = reading;
  const table = quoteTable(await transaction.temporary('send', { as: query }));
  const count = await countOf(reading, table);
  if (transaction.dialect.needsIndexes && count > PAGE_ROWS) await transaction.run(`create index on ${table} (_n)`);
  // Sampling the other columns takes ten times as long, and only a join gains by it.
  if (transaction.dialect.needsAnalyze) await transaction.run(`analyze ${table} ${isJoined ? '' : '(_n, _parent)'}`);
  return stageOf(reading, table, count, carried, meaning);
}

function isAlone({ parts, due }: MessageType): boolean {
  const sources = everyPart(parts).filter(isRows);
  return sources.length === 1 && sources[0]!.source === due;
}

/**
 * Whether the due rows need no copy: they are read once, alone, into one file, and nothing changes them or is costly to
 * work out again. A view may be either.
 */
function isDirect({ tables }: Reading, message: MessageType): boolean {
  const { due, per, rules, marks, group, layout } = message;
  const isPlain = per !== 'row' && [per, rules, marks, group].every(({ length }) => length === 0);
  const readsView = [due.table, ...due.lookups.keys()].some((table) => tables.get(table)!.view);
  return isAlone(message) && isPlain && !readsView && !looksAhead(layout);
}

async function stageDue(reading: Reading, message: MessageType, limit: number | undefined): Promise<Stage> {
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
  const meaning = { file, row: 'p._n', kept: rules.length > 0 ? 'p._rule is null' : 'true' };
  const isJoined = !isAlone(message) || message.marks.length > 0;
  if (limit !== undefined || !isDirect(reading, message)) return makeStage(reading, query, carried, meaning, isJoined);
  const direct = `(${rows}) p ${by(order, (sql) => `p.c${values.indexOf(sql)}`)}`;
  return stageOf(reading, `(${numbered})`, await countOf(reading, `(${rows})`), carried, { ...meaning, direct });
}

/** With no `per` there is one file, even for no rows. */
async function stageFiles(message: MessageType, per: readonly string[], due: Stage): Promise<Stage> {
  const carried = columnsOf(message.due, per);
  const query = `select distinct p._parent as _n, 1 as _parent ${selected(due, carried)} from ${due.table} p`;
  const meaning = { file: 'p._n', row: '0', kept: 'true' };
  if (per.length === 0) return stageOf(due, '(select 1 as _n, 1 as _parent)', 1, carried, meaning);
  return makeStage(due, query, carried, meaning);
}

function stageNested(message: MessageType, part: RowsPart, outer: Stage): Promise<Stage> {
  const { source } = part;
  const { frame, joins } = joined(outer, source, outer);
  const carried = carriedBy(outer, message, part);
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
