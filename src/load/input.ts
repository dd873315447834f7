// The rows that a step starts from: staged records, an earlier step's changes, or a table's rows.
import type { Step } from '../contract/interface/model.ts';
import { namesIn, stepFormulas } from '../contract/interface/walk.ts';
import { quoteName, quoteTable } from '../store/names.ts';
import { allOf } from './conditions.ts';
import { type Frame, formulaSql, inputColumn } from './formula.ts';
import { firstFile, materialise, type Work } from './work.ts';

/** Each different row, as far as the step reads it. No line of the file stands behind it. */
function tableRows(work: Work, step: Step, name: string): Promise<string> {
  const table = work.tables.get(name)!;
  const read = new Set(namesIn(stepFormulas(step)).flatMap((used) => (used.of === 'input' ? used.column : [])));
  const columns = [...read].map((column) => `${quoteName(column)} as ${inputColumn('new', table, column)}`);
  const rows = `select ${step.key.length > 0 ? 'distinct' : ''} ${columns.join(', ') || '1 as one'} from ${quoteTable(table.table)}`;
  return materialise(
    work.transaction,
    'input',
    `select row_number() over () as _row, cast(null as bigint) as _ordinal, cast(null as bigint) as _unit,
       cast(null as bigint) as _line, cast(${firstFile(work)} as bigint) as _file_id, t.* from (${rows}) t`,
  );
}

/**
 * Gives a function, since the rows ignored so far change as the step goes on.
 * `changes` has a table for each earlier step that is watched.
 */
export async function openInput(frame: Frame, step: Step, changes: ReadonlyMap<number, string>): Promise<() => string> {
  const { work } = frame;
  const { source } = step;
  const where = step.where && formulaSql(frame, step.where);
  if (source.of !== 'record') {
    const rows = source.of === 'table' ? await tableRows(work, step, source.table) : changes.get(source.step)!;
    return () => `(select * from ${rows} s where ${allOf(where)})`;
  }
  const reads = namesIn(stepFormulas(step));
  const lineage = work.stage.lineage(source.record).map((column) => `s.${column}`);
  return () => {
    const kept = !step.asSent && work.faults.notIgnored(...lineage);
    return `(select * from ${work.stage.rows(source.record, reads, step.asSent)} s where ${allOf(where, kept)})`;
  };
}
