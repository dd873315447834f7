import { formatWidth } from '../../contract/date-format.ts';
import type { Field, RecordType } from '../../contract/model.ts';
import type { Exact } from '../../expression/exact.ts';
import { isNumeric } from '../../expression/value.ts';
import { EMPTY } from '../batch.ts';
import { byteOf } from '../dialect.ts';
import { locatedFields } from '../fields.ts';
import type { Sink } from '../sink.ts';
import { isAll } from './bytes.ts';

/** A field's id, and its place in its run. */
export interface Slot {
  readonly id: number;
  readonly start: number;
  readonly end: number;
  /** Its cell, if blanks there mean only that it is empty; or else -1. */
  readonly emptyCell: number;
}

/** Marks as empty those of the `missed` fields that are blank and may be. Gives the rest. */
export function takeBlanks(
  slots: readonly Slot[],
  missed: number,
  view: DataView,
  base: number,
  blanks: number,
  states: Uint8Array,
  first: number,
): number {
  let rest = missed;
  for (let left = missed; left !== 0; left &= left - 1) {
    const { start, end, emptyCell } = slots[31 - Math.clz32(left & -left)]!;
    let at = base + start;
    let others = 0;
    for (; at + 4 < base + end; at += 4) others |= view.getInt32(at, true) ^ blanks;
    others |= (view.getInt32(at, true) ^ blanks) << (8 * (at + 4 - base - end));
    if (others !== 0 || emptyCell < 0) return rest;
    states[first + emptyCell] = EMPTY;
    rest ^= left & -left;
  }
  return rest;
}

export function isEmptyWhenBlank({ type, required, spelling, means, constants }: Field): boolean {
  const blankIsFlag = type.kind === 'flag' && spelling.flags.some((flag) => flag.trim() === '');
  return required !== true && spelling.usage === 'text' && means.length === 0 && !constants && !blankIsFlag;
}

/** What compiled fixed-width code calls for a field that its fast path did not take, or a record of an odd length. */
export class Windows {
  private readonly sink: Sink;
  private readonly blank: number;
  private readonly maxWidth: number;
  private readonly emptyWhenBlank: readonly boolean[];

  constructor(sink: Sink, maxWidth: number) {
    this.sink = sink;
    this.blank = byteOf(sink.charset, ' ');
    this.maxWidth = maxWidth;
    this.emptyWhenBlank = sink.fields.entries.map(({ field }) => isEmptyWhenBlank(field));
  }

  /** Reads the fields whose bits are set in `missed`, of a run that starts at `base`, and any that `last` cuts. */
  mendRun(slots: readonly Slot[], missed: number, row: number, base: number, last: number): void {
    for (const [bit, { id, start, end }] of slots.entries())
      if (missed & (1 << bit) || base + end > last) this.mend(id, row, base + start, base + end, last);
  }

  /** Reads the field from `start` up to `end`, in a record that ends at `last`. */
  mend(id: number, row: number, start: number, end: number, last: number): void {
    const { sink } = this;
    if (!this.emptyWhenBlank[id] || !isAll(sink.batch.bytes, start, Math.min(end, last), this.blank)) {
      this.settle(id, row, start, end, last);
      return;
    }
    const { field, record } = sink.fields.entries[id]!;
    const rows = sink.batch.rows[record.index]!;
    if (field.cell >= 0) rows.states[row * rows.width + field.cell] = EMPTY;
  }

  private settle(id: number, row: number, start: number, end: number, last: number): void {
    const { sink } = this;
    const entry = sink.fields.entries[id]!;
    const from = Math.min(start, last);
    const to = Math.min(end, last);
    if (end <= last || this.lacksOnlyBlanks(entry.field, from, to)) {
      sink.settle(id, row, from, this.withoutAddedBlanks(entry.field, from, to));
      return;
    }
    const text = sink.charset.decode(sink.batch.bytes.subarray(from, to)) ?? '';
    sink.refuse(entry, row, 'record-length', from, to, text);
  }

  /** Trimming a line can shorten text and remove a field that may be blank. A number that is short may have been cut. */
  private lacksOnlyBlanks({ type, spelling, required, constants }: Field, from: number, to: number): boolean {
    if (spelling.usage !== 'text') return false;
    const spellings = (type.kind === 'flag' ? spelling.flags : constants) ?? [];
    if (isAll(this.sink.batch.bytes, from, to, this.blank))
      return required !== true || spellings.some((text) => text.trim() === '');
    if (spelling.align !== 'left' || spelling.pad !== ' ' || isNumeric(type)) return false;
    if (type.kind === 'text') return true;
    if (type.kind === 'flag') return to - from >= Math.min(...spelling.flags.map((flag) => flag.length));
    return spelling.format !== 'iso' && to - from >= Number(formatWidth(spelling.format));
  }

  /** A field that takes the rest also takes any blanks that were added to the line. */
  private withoutAddedBlanks({ location, spelling }: Field, from: number, to: number): number {
    let end = to;
    if (location.rest && spelling.usage === 'text')
      while (end > from && this.sink.batch.bytes[end - 1] === this.blank) end--;
    return end;
  }

  /** A computed width, or 0 with a fault if it is none. */
  width(id: number, row: number, at: number, width: Exact | null): number {
    if (width !== null && width >= 0 && width <= this.maxWidth) return Number(width);
    const { field, record } = this.sink.fields.entries[id]!;
    const message = `the width of ${field.name ?? 'a filler'} ${width === null ? 'is not known' : `comes to ${width}`}`;
    this.sink.fault(this.sink.batch.rows[record.index]!.records[row]!, -1, 'repeat-count', at, at + 1, message);
    return 0;
  }

  trimmedText(start: number, end: number): string {
    const { batch, charset } = this.sink;
    this.sink.strayed = true;
    const text =
      charset.family === 'ascii'
        ? batch.bytes.toString('latin1', start, end)
        : charset.decode(batch.bytes.subarray(start, end));
    return text?.trimEnd() ?? '';
  }

  /**
   * Whether a record whose fields all read well was laid out in characters where the layout counts bytes.
   * Text fields accept almost anything, so without this the late ones would be misread in silence.
   */
  countsCharacters(record: RecordType, start: number, end: number): boolean {
    const { bytes } = this.sink.batch;
    if (end - start === record.length) return false;
    let first = start;
    while (first < end && bytes[first]! < 128) first++;
    const extraBefore = (at: number): number =>
      at - first - [...(this.sink.charset.decode(bytes.subarray(first, at)) ?? ' '.repeat(at - first))].length;
    if (first === end || extraBefore(end) === 0) return false;
    return locatedFields(record.items).some(({ location, type, spelling }) => {
      const from = start + Number(location.start);
      if (!(from > first) || isAll(bytes, from, end, this.blank)) return false;
      if (end - start - extraBefore(end) === record.length) return true;
      const late = extraBefore(from);
      return (
        type.kind === 'text' &&
        spelling.align === 'left' &&
        late > 0 &&
        isAll(bytes, from, from + late, this.blank) &&
        bytes[from + late] !== this.blank
      );
    });
  }
}
