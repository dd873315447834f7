// What one reading of a file notes, so that later questions need not read it all again.
import type { Field, Layout, RecordType } from '../../contract/model.ts';
import { targetsOf } from '../../contract/uses.ts';
import { add, decimalText, type Exact } from '../../expression/exact.ts';
import { type Batch, ENTRY, HEAP, lineOf, START, TYPE, VALUE, wideNumber } from '../batch.ts';
import { columnAt } from '../columns.ts';
import { looksBack } from '../decoder.ts';

export type Range = readonly [from: number, to: number];

/** A place from which a file can be read. Offsets are in the bytes as the reader sees them. */
export interface Landmark {
  readonly offset: number;
  readonly line: number;
  /** Characters of the line that come before it. */
  readonly column: number;
  readonly ordinal: number;
  /** What must be read first, such as the opening tags of the elements around it. */
  readonly context: readonly Range[];
}

export interface Outline {
  readonly landmarks: readonly Landmark[];
  /** Null if a fault stopped the reading. */
  readonly lines: number | null;
  /** By `record.field`, each amount's sum over the file's readable values. */
  readonly sums: Readonly<Record<string, string>>;
}

interface Open {
  readonly ordinal: number;
  readonly start: number;
  /** Where the first of its siblings of the same type starts. */
  readonly first: number;
  /** The same for each type of its children. */
  firsts?: number[];
}

const MAX_CONTEXT_BYTES = 1 << 20;

/** The fields worth summing: decimals, and whole numbers that the layout itself totals. None is sensitive. */
export function amountsOf({ aggregates }: Layout, { index, fields }: RecordType): Field[] {
  const summed = aggregates
    .filter(({ name }) => name === 'sum')
    .flatMap(({ feeds }) => feeds.flatMap((feed) => feed.value ?? []));
  const isSummed = ({ name }: Field): boolean =>
    targetsOf(summed).some((target) => target.of === 'field' && target.record === index && target.field === name);
  return fields.filter(
    (field) =>
      !field.sensitive && (field.type.kind === 'decimal' || (field.type.kind === 'integer' && isSummed(field))),
  );
}

/** Takes a file's batches in order, read with their values. */
export class Outliner {
  private readonly layout: Layout;
  private readonly needsContext: boolean;
  private readonly amounts: { record: RecordType; field: Field; sum: Exact }[];
  private readonly landmarks: Landmark[] = [];
  private readonly open: Open[] = [{ ordinal: 0, start: 0, first: 0 }];
  private origin?: number;
  private lines: number | null = 0;

  constructor(layout: Layout) {
    this.layout = layout;
    this.needsContext = layout.framing.format === 'xml' || looksBack(layout);
    this.amounts = layout.records.flatMap((record) =>
      amountsOf(layout, record).map((field) => ({ record, field, sum: 0 })),
    );
  }

  take(batch: Batch): void {
    const offset = batch.offset + batch.start;
    this.origin ??= offset;
    if (this.needsContext) this.follow(batch);
    else if (offset > this.origin && batch.count > 0)
      this.landmarks.push({ offset, line: batch.firstLine, column: 0, ordinal: batch.firstOrdinal, context: [] });
    for (const amount of this.amounts) amount.sum = add(amount.sum, sumOf(batch, amount.record, amount.field));
    if (batch.halted) this.lines = null;
    else if (this.layout.framing.format === 'xml')
      this.lines = batch.firstLine + batch.lines - Number(batch.bytes[batch.used - 1] === 10);
    else if (batch.count > 0) this.lines = lineOf(batch, batch.count - 1);
  }

  /** Without its elder siblings and those of its ancestors, a record is still inside all that was around it. */
  private follow(batch: Batch): void {
    const { open, layout } = this;
    const { framing } = layout;
    const prefix = framing.format === 'fixed' ? (framing.prefix?.size ?? 0) : 0;
    let wanted = batch.offset + batch.start > this.origin!;
    for (let at = 0; at < batch.count; at++) {
      const record = layout.records[batch.index[at * ENTRY + TYPE]!];
      if (!record || (record.repeatOf !== undefined && framing.format !== 'xml')) continue;
      while (open.at(-1)!.ordinal > batch.parents[at]!) open.pop();
      const start = batch.offset + batch.index[at * ENTRY + START]! - prefix;
      const parent = open.at(-1)!;
      parent.firsts ??= [];
      parent.firsts[record.index] ??= start;
      open.push({ ordinal: batch.firstOrdinal + at, start, first: parent.firsts[record.index]! });
      if (wanted) this.mark(batch, at);
      wanted = false;
    }
  }

  private mark(batch: Batch, at: number): void {
    const chain = this.open.slice(1);
    const context = chain.map(({ first }, depth): Range => [chain[depth - 1]?.start ?? this.origin!, first]);
    if (context.reduce((bytes, [from, to]) => bytes + to - from, 0) > MAX_CONTEXT_BYTES) return;
    const { start: offset, ordinal } = chain.at(-1)!;
    const column = this.layout.framing.format === 'xml' ? columnAt(batch, offset - batch.offset) : 0;
    this.landmarks.push({ offset, line: lineOf(batch, at), column, ordinal, context });
  }

  outline(): Outline {
    const sums = this.amounts.map(({ record, field, sum }) => [
      `${record.name}.${field.name}`,
      decimalText(sum, field.type.scale),
    ]);
    return { landmarks: this.landmarks, lines: this.lines, sums: Object.fromEntries(sums) };
  }
}

function sumOf(batch: Batch, { index }: RecordType, { cell }: Field): Exact {
  const rows = batch.rows[index]!;
  const { states, numbers, stride } = rows;
  let sum: Exact = 0;
  for (let at = cell, end = rows.count * stride; at < end; at += stride) {
    if (states[at] === VALUE) sum = add(sum, numbers[at]!);
    else if (states[at] === HEAP) sum = add(sum, wideNumber(batch, rows, at));
  }
  return sum;
}
