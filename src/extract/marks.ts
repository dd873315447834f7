// What follows the making of files, each in one statement: the marks, and the record of the rows left out.
import type { Assignment } from '../contract/interface/model.ts';
import type { Mark, MessageType } from '../contract/send/model.ts';
import { allOf } from '../load/conditions.ts';
import { tableOf } from '../store/ledger/rows.ts';
import { quoteName, quoteText } from '../store/names.ts';
import { rowKeySql, whySql } from './describe.ts';
import { dueSql, keyOf } from './rows.ts';
import { columnSql, formulaSql, tableSql } from './sql.ts';
import type { Stage, Staged } from './stage.ts';

/** Which of a stage's rows went. */
export interface Gone {
  readonly ids: readonly number[];
  /** For a `from` clause: each staged row `p` with its file `m`, whose id is `m.id`. */
  rows(stage: Stage): string;
  /** That the row is in the file. */
  sent(stage: Stage): string;
}

/** A condition on any stage that its due row is not one of these. */
export async function apartFrom({ due }: Staged, held: ReadonlySet<number>): Promise<(stage: Stage) => string> {
  if (held.size === 0) return () => 'true';
  const table = await tableOf(
    due.transaction,
    [...held].map((number) => ({ number })),
  );
  return (stage) => `not exists (select 1 from ${table} h where h.number = ${stage.row})`;
}

/** `ids` has each file's id, by its number. */
export async function goneIn(
  staged: Staged,
  ids: ReadonlyMap<number, number>,
  held: ReadonlySet<number>,
): Promise<Gone> {
  const files = [...ids].map(([number, id]) => ({ number, id }));
  const made = await tableOf(staged.due.transaction, files);
  const unheld = await apartFrom(staged, held);
  return {
    ids: [...ids.values()],
    rows: (stage) => `${stage.table} p join ${made} m on m.number = ${stage.file}`,
    sent: (stage) => allOf(stage.kept, unheld(stage)),
  };
}

function sameRow(stage: Stage, message: MessageType, { source }: Pick<Mark, 'source'>): string {
  const same = (column: string): string =>
    `${columnSql(stage, 's', source.table, column)} = ${stage.column({ table: source.alias, column })}`;
  return allOf(...keyOf(stage, message, source).map(same));
}

function markSql(stage: Stage, message: MessageType, mark: Mark, gone: Gone): string {
  const { columns } = stage.tables.get(mark.source.table)!;
  const target = `${tableSql(stage, mark.source.table)} s`;
  const where = allOf(sameRow(stage, message, mark), gone.sent(stage), mark.where && formulaSql(stage, mark.where));
  if (!mark.set) return `delete from ${target} using ${gone.rows(stage)} where ${where}`;
  const assigned = ({ column, value }: Assignment): string => {
    const { type, nativeType } = columns.find(({ name }) => name === column)!;
    const sql = formulaSql(stage, value!);
    return `${quoteName(column)} = ${type === null ? `cast(${sql} as ${nativeType})` : sql}`;
  };
  return `update ${target} set ${mark.set.map(assigned)} from ${gone.rows(stage)} where ${where}`;
}

export async function applyMarks(staged: Staged, message: MessageType, gone: Gone): Promise<void> {
  for (const mark of message.marks)
    await staged.due.transaction.run(markSql(staged.sources.get(mark.source)!, message, mark, gone));
}

/** The key of a row that went and is due all the same, which every pass would send again. */
export async function stillDue({ due }: Staged, message: MessageType, gone: Gone): Promise<string | undefined> {
  const same = sameRow(due, message, { source: message.due });
  const key = keyOf(due, message, message.due).map((column) => due.column({ table: message.due.alias, column }));
  const [row] = await due.transaction.query<{ key: string }>(
    `select ${rowKeySql(due, message, message.due)} as key from ${gone.rows(due)} where ${gone.sent(due)}
     and (${key.map((value) => `${value} is null or`).join(' ')}
       exists (select 1 from ${tableSql(due, message.due.table)} s where ${same} and ${dueSql(due, message)})) limit 1`,
  );
  return row?.key;
}

export async function recordLeftOut({ due }: Staged, message: MessageType, gone: Gone): Promise<void> {
  if (message.rules.length === 0) return;
  const byRule = (values: readonly string[]): string =>
    `case p._rule ${values.map((value, at) => `when ${at} then ${value}`).join(' ')} end`;
  await due.transaction.run(
    `insert into waybill.left_out select m.id, ${byRule(message.rules.map(({ label }) => quoteText(label)))},
       ${byRule(message.rules.map(({ withholds }) => String(withholds)))}, ${rowKeySql(due, message, message.due)},
       ${whySql(due, message)} from ${gone.rows(due)} where p._rule is not null`,
  );
}
