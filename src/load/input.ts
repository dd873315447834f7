// The rows that a step starts from: staged records, an earlier step's changes, or a table's rows.
import type { Among, Step } from '../contract/interface/model.ts';
import { namesIn, stepFormulas } from '../contract/interface/walk.ts';
import { quoteName, quoteTable } from '../store/names.ts';
import { allOf } from './conditions.ts';
import { columnSql, type Frame, formulaSql, inputColumn, sharing } from './formula.ts';
import { firstFile, materialise } from './work.ts';

/** That the stored row `t` matches one of an earlier step's changes. */
function amongSql(frame: Frame, table: string, { where, match }: Among, changes: string): string {
  const values = match.map(({ value }, at) => `${formulaSql(frame, value)} as m${at}`);
  const same = match.map(({ column }, at) => `${columnSql(frame, 't', table, column)} = a.m${at}`);
  const found = `select ${values.join(', ')} from ${changes} s where ${allOf(where && formulaSql(frame, where))}`;
  return `exists (select 1 from (${found}) a where ${allOf(...same)})`;
}

/** Each different row that the step takes, as far as the step reads it. No line of the file stands behind it. */
function tableRows(frame: Frame, step: Step, name: string, among: string | undefined): Promise<string> {
  const { work } = frame;
  const table = work.tables.get(name)!;
  const read = new Set(namesIn(stepFormulas(step)).flatMap((used) => (used.of === 'input' ? used.column : [])));
  const columns = [...read].map((column) => `t.${quoteName(column)} as ${inputColumn('new', table, column)}`);
  const stored = `select ${columns.join(', ') || '1 as one'} from ${quoteTable(table.table)} t where ${allOf(among)}`;
  const lock = name === step.into && work.transaction.dialect.rowLocks ? 'for no key update' : sharing(frame, name);
  const taken = `select * from (${stored}) s where ${allOf(step.where && formulaSql(frame, step.where))} ${lock}`;
  // Where any error fails the whole, a row is a unit of its own, so that one with a fault is not written.
  const unit = work.kind.unit === null ? '-row_number() over ()' : 'null';
  return materialise(
    work.transaction,
    'input',
    `select row_number() over () as _row, cast(null as bigint) as _ordinal, cast(${unit} as bigint) as _unit,
       cast(null as bigint) as _line, cast(${firstFile(work)} as bigint) as _file_id, t.*
     from (select ${step.key.length > 0 ? 'distinct' : ''} * from (${taken}) t) t`,
  );
}

/**
 * Gives a function, since the rows ignored so far change as the step goes on.
 * `changes` has a table for each earlier step that is watched.
 */
export async function openInput(frame: Frame, step: Step, changes: ReadonlyMap<number, string>): Promise<() => string> {
  const { work } = frame;
  const { source } = step;
  if (source.of === 'table') {
    const among = source.among && amongSql(frame, source.table, source.among, changes.get(source.among.step)!);
    const rows = await tableRows(frame, step, source.table, among);
    return () => rows;
  }
  const where = step.where && formulaSql(frame, step.where);
  if (source.of === 'changes') return () => `(select * from ${changes.get(source.step)} s where ${allOf(where)})`;
  const reads = namesIn(stepFormulas(step));
  const lineage = work.stage.lineage(source.record).map((column) => `s.${column}`);
  return () => {
    const kept = !step.asSent && work.faults.notIgnored(...lineage);
    return `(select * from ${work.stage.rows(source.record, reads, step.asSent)} s where ${allOf(where, kept)})`;
  };
}
