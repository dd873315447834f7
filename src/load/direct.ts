// A plain append goes from the reader's batches straight into its table: nothing is staged, and nothing is copied for undo.
import type { Batch } from '../codec/batch.ts';
import type { Assignment, FileKind, Formula, Name, Step } from '../contract/interface/model.ts';
import { isWatched, tablesRead } from '../contract/interface/walk.ts';
import { evaluate } from '../expression/javascript.ts';
import type { Value } from '../expression/value.ts';
import type { TableDescription } from '../store/description.ts';
import type { Bulk, BulkTarget, ColumnSource } from '../store/store.ts';
import { isFoundByFile } from './insert.ts';
import type { Facts, Tables, Work } from './work.ts';

/** The value of a formula that reads only facts, or undefined while one of them is unknown. */
export function factValue(formula: Formula, facts: Facts): Value | undefined {
  const keyOf = (name: Name): string => (name.of === 'fact' ? name.key : '');
  if (!formula.reads.every((name) => facts.has(keyOf(name)))) return undefined;
  return evaluate(formula.tree, (name) => facts.get(keyOf(name))!);
}

/** Whether the store will keep the value exactly or refuse it. A default, or a number rounded to fit, would go unseen. */
function isCopied(
  { column: name, value, default: fallback }: Assignment,
  record: number,
  table: TableDescription,
): boolean {
  const column = table.columns.find((candidate) => candidate.name === name)!;
  if (!value || fallback || column.default !== null) return false;
  const { kind, scale } = value.tree.type;
  const own = value.only?.of === 'field' && value.only.record === record;
  return (
    column.type?.kind === kind && column.type.scale >= scale && (own || value.reads.every(({ of }) => of === 'fact'))
  );
}

/** The record type of a direct step. */
export const recordOf = ({ source }: Step): number => (source as { record: number }).record;

/** The steps whose rows nothing needs to see first. A refusal by the store has no line, and is tried again by staging. */
export function directSteps(kind: FileKind, tables: Tables): Step[] {
  if (kind.unit !== null || kind.rules.some((rule) => rule.each)) return [];
  const read = tablesRead(kind);
  return kind.steps.filter((step) => {
    const { source } = step;
    const table = tables.get(step.into)!;
    const watched = isWatched(kind, step);
    const plain =
      !step.when && !step.where && !step.asSent && step.rules.length === 0 && !watched && !read.includes(step.into);
    const fits =
      source.of === 'record' && step.assignments.every((assignment) => isCopied(assignment, source.record, table));
    return plain && fits && table.triggers.length === 0 && isFoundByFile(kind, step, table);
  });
}

/** Undefined if the step needs a fact that is not yet known, such as a trailer's. */
export function directTarget(
  step: Step,
  table: TableDescription,
  fileId: number,
  facts: Facts,
): BulkTarget | undefined {
  const columns: { name: string; source: ColumnSource }[] = [];
  for (const { column: name, value } of step.assignments) {
    const only = value!.only;
    const constant = only?.of === 'field' ? null : factValue(value!, facts);
    if (constant === undefined) return undefined;
    const source =
      only?.of === 'field'
        ? ({ of: 'value', field: only.field } as const)
        : ({ of: 'constant', type: value!.tree.type, value: constant } as const);
    columns.push({ name, source });
  }
  columns.push({ name: '_file_id', source: { of: 'constant', type: { kind: 'integer', scale: 0 }, value: fileId } });
  if (table.columns.some(({ name }) => name === '_line')) columns.push({ name: '_line', source: { of: 'line' } });
  return { table: table.table, record: recordOf(step), columns, unordered: true };
}

/** A direct step needs a fact that comes after its first record, so its records must be staged after all. */
export class FactTooLate extends Error {}

/** One file's direct steps. Each starts at its first record, since most files have only some of a layout's types. */
export class DirectAppends {
  private readonly work: Work;
  private readonly steps: readonly Step[];
  private readonly fileId: number;
  private readonly bulks = new Map<Step, Bulk>();

  constructor(work: Work, steps: readonly Step[], fileId: number) {
    this.work = work;
    this.steps = steps;
    this.fileId = fileId;
  }

  async append(batch: Batch): Promise<void> {
    for (const step of this.steps) {
      if (batch.rows[recordOf(step)]!.count > 0) await (this.bulks.get(step) ?? (await this.start(step))).append(batch);
    }
  }

  /** Gives the rows that each step appended. */
  async finish(): Promise<number[]> {
    const counts: number[] = [];
    for (const step of this.steps) counts.push((await this.bulks.get(step)?.finish())?.[0] ?? 0);
    return counts;
  }

  private async start(step: Step): Promise<Bulk> {
    const { transaction, tables, files } = this.work;
    const target = directTarget(step, tables.get(step.into)!, this.fileId, files.get(this.fileId)!);
    if (!target) throw new FactTooLate();
    const bulk = await transaction.bulk([target]);
    this.bulks.set(step, bulk);
    return bulk;
  }
}
