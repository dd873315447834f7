// A file's records in temporary tables, one for each type, holding only the fields that the contract reads.
import type { Batch } from '../codec/batch.ts';
import type { FileKind, Name } from '../contract/interface/model.ts';
import { everyName, everyRule } from '../contract/interface/walk.ts';
import type { Field } from '../contract/model.ts';
import { quoteTable, type TableName } from '../store/names.ts';
import { sourceType } from '../store/sources.ts';
import type { BulkTarget, Transaction } from '../store/store.ts';
import { analyse } from './work.ts';

export const valueColumn = (record: number, field: Field): string => `f${record}_${field.cell}`;
export const stateColumn = (record: number, field: Field): string => `s${record}_${field.cell}`;
export const sentColumn = (record: number, field: Field): string => `t${record}_${field.cell}`;
/** The ordinal of the enclosing record of this type. */
export const ancestorColumn = (record: number): string => `a${record}`;

type Columns = BulkTarget['columns'];

/** The record types to stage for these steps, each with the columns that hold its fields. */
function plan(kind: FileKind, steps: FileKind['steps']): Map<number, Columns> {
  const wanted = new Map<number, Map<string, Columns[number]['source']>>();
  const want = (record: number): Map<string, Columns[number]['source']> => {
    for (const type of [record, ...kind.nesting[record]!.ancestors]) if (!wanted.has(type)) wanted.set(type, new Map());
    return wanted.get(record)!;
  };
  const read = (name: Name): void => {
    if (name.of === 'aggregate' && typeof name.over === 'number') want(name.over);
    if (name.of !== 'field' && name.of !== 'each-field') return;
    const { record, field } = name;
    want(record).set(valueColumn(record, field), { of: 'value', field });
    want(record).set(stateColumn(record, field), { of: 'state', field });
  };
  everyName({ ...kind, steps }).forEach(read);
  for (const rule of everyRule(kind)) if (rule.record !== undefined) want(rule.record);
  for (const step of steps) {
    if (step.source.of === 'record') want(step.source.record);
    for (const { value } of step.asSent ? step.assignments : []) {
      const name = value?.only;
      if (name?.of !== 'field') continue;
      want(name.record).set(sentColumn(name.record, name.field), { of: 'sent', field: name.field });
    }
  }
  // An error in any record inside the unit must find its way to the unit.
  for (const [record, { ancestors }] of kind.nesting.entries()) {
    if (kind.unit !== null && (record === kind.unit || ancestors.includes(kind.unit))) want(record);
  }
  return new Map(
    [...wanted].map(([record, sources]) => [record, [...sources].map(([name, source]) => ({ name, source }))]),
  );
}

function withPlace(columns: Columns, fileId: number): Columns {
  return [
    { name: '_ordinal', source: { of: 'ordinal' } },
    { name: '_parent', source: { of: 'parent' } },
    { name: '_line', source: { of: 'line' } },
    { name: '_file_id', source: { of: 'constant', type: { kind: 'integer', scale: 0 }, value: fileId } },
    ...columns,
  ];
}

/** Numbers a later part's records on from those of the parts before it. */
export function shifted(batch: Batch, by: number): Batch {
  if (by === 0) return batch;
  const parents = batch.parents.map((parent) => (parent === 0 ? 0 : parent + by));
  return { ...batch, firstOrdinal: batch.firstOrdinal + by, parents };
}

export class Stage {
  private readonly kind: FileKind;
  private readonly staged: ReadonlyMap<number, { readonly table: TableName; readonly columns: Columns }>;

  private constructor(kind: FileKind, staged: Stage['staged']) {
    this.kind = kind;
    this.staged = staged;
  }

  /** Makes the tables that the kind's rules and these of its steps need, which may be none. */
  static async open(transaction: Transaction, kind: FileKind, steps: FileKind['steps']): Promise<Stage> {
    const staged = new Map<number, { table: TableName; columns: Columns }>();
    for (const [record, columns] of plan(kind, steps)) {
      const shape = withPlace(columns, 0).map(({ name, source }) => ({ name, type: sourceType(source) }));
      staged.set(record, { table: await transaction.temporary('stage', shape), columns });
    }
    return new Stage(kind, staged);
  }

  get records(): number[] {
    return [...this.staged.keys()];
  }

  targets(fileId: number): BulkTarget[] {
    return [...this.staged].map(([record, { table, columns }]) => ({
      table,
      record,
      columns: withPlace(columns, fileId),
    }));
  }

  async analyse(transaction: Transaction): Promise<void> {
    // An aggregate inside a record is worked out for each such record, which without indexes would scan its children every time.
    const nested = everyName(this.kind).some((name) => name.of === 'aggregate' && typeof name.over === 'number');
    for (const record of this.records) {
      const table = this.table(record);
      if (nested && this.records.length > 1 && transaction.dialect.needsIndexes) {
        await transaction.script(`create index on ${table} (_ordinal); create index on ${table} (_parent)`);
      }
      await analyse(transaction, table);
    }
  }

  table(record: number): string {
    return quoteTable(this.staged.get(record)!.table);
  }

  /** The columns of `rows` that hold the ordinals of a record and of those that enclose it. */
  lineage(record: number): string[] {
    return ['_ordinal', ...this.kind.nesting[record]!.ancestors.map(ancestorColumn)];
  }

  /**
   * A subquery of one type's records, with the fields that `reads` names, its own or its ancestors'.
   * `_unit` is the ordinal of the
   * record that fails when this one does, and is null where that is the file.
   */
  rows(record: number, reads: readonly Name[] = [], asSent = false): string {
    const { ancestors } = this.kind.nesting[record]!;
    const types = [record, ...ancestors];
    const joins = ancestors.map((ancestor, depth) => {
      // An ancestor that this record lacks is passed over: the next is the parent of the last one found.
      const parents = types.slice(0, depth + 1).map((type) => `r${type}._parent`);
      return `left join ${this.table(ancestor)} r${ancestor} on r${ancestor}._ordinal = coalesce(${parents.reverse().join(', ')})`;
    });
    const { unit } = this.kind;
    const failing = unit === null ? types.toReversed() : types.filter((type) => type === unit);
    // Planning takes time with the square of a subquery's columns, so it has only those that are read.
    const fields = reads.flatMap((name) => {
      if ((name.of !== 'field' && name.of !== 'each-field') || !types.includes(name.record)) return [];
      const wanted = [valueColumn, stateColumn, ...(asSent ? [sentColumn] : [])].map((column) =>
        column(name.record, name.field),
      );
      const { columns } = this.staged.get(name.record)!;
      return columns.flatMap((column) => (wanted.includes(column.name) ? `r${name.record}.${column.name}` : []));
    });
    const columns = [
      `r${record}._ordinal as _row, r${record}._ordinal, r${record}._line, r${record}._file_id`,
      `coalesce(${failing.map((type) => `r${type}._ordinal`).join(', ') || 'cast(null as bigint)'}) as _unit`,
      ...ancestors.map((ancestor) => `r${ancestor}._ordinal as ${ancestorColumn(ancestor)}`),
      ...new Set(fields),
    ];
    return `(select ${columns.join(', ')} from ${this.table(record)} r${record} ${joins.join(' ')})`;
  }
}
