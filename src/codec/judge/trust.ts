// A sensitive value is masked at its own place. In a damaged record it may lie anywhere else, so a finding shows
// only as much of such a record as is known to be where the layout says.
import type { Field, Layout, RecordType } from '../../contract/model.ts';
import { everyField } from '../../contract/uses.ts';
import type { FindingCode } from '../../finding/codes.ts';
import { type Batch, DETAIL, END, ENTRY, FAULT, FAULT_KIND, FAULT_RECORD, FAULT_START, START, TYPE } from '../batch.ts';
import type { Dialect } from '../dialect.ts';
import { hasFixedPlace, locatedFields } from '../fields.ts';
import { faultCode } from '../sink.ts';

/** Faults after which none of a record's values can be trusted. */
export const SPOILING: readonly FindingCode[] = ['record-length', 'cell-count', 'repeat-count'];
const ALL = Number.POSITIVE_INFINITY;

interface Damage {
  readonly from: number;
  readonly to: number;
  readonly code: FindingCode;
}

/** A record with its repeats. */
interface Line {
  readonly record: RecordType;
  readonly fields: readonly Field[];
  readonly bytes: Buffer;
  readonly damage: readonly Damage[];
  /** Its length, or where its last field starts if that takes the rest. */
  readonly nominal?: number;
  readonly isOpen: boolean;
}

function firstFaultOf({ faults, faultCount }: Batch, record: number): number {
  let [low, high] = [0, faultCount];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (faults[middle * FAULT + FAULT_RECORD]! < record) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Whether other bytes would hardly pass for this field's value, so that a sound one shows it to be in place. */
function isAnchor({ type, spelling, constants, location, invalid }: Field): boolean {
  if (constants) return location.start === 0 || Number(location.width) >= 3;
  const pointed = type.kind === 'decimal' && spelling.point === 'exact' && type.scale > 0;
  return invalid === 'reject' && (pointed || type.kind === 'date' || type.kind === 'timestamp');
}

export class Trust {
  private readonly layout: Layout;
  private readonly blank: number;
  /** Whether a record's length comes from the file. Where the layout gives it, it proves nothing. */
  private readonly measured: boolean;
  private readonly widthOf: (bytes: Buffer) => number;

  constructor(layout: Layout, dialect: Dialect, blank: number, widthOf: (bytes: Buffer) => number) {
    this.layout = layout;
    this.blank = blank;
    this.measured = !dialect.unbroken || (layout.framing.format === 'fixed' && layout.framing.prefix !== undefined);
    this.widthOf = widthOf;
  }

  /** How many of the first bytes of the record `top`, which is no repeat, hold no stray part of a sensitive value. */
  extent(batch: Batch, top: number): number {
    const { framing, records } = this.layout;
    if (framing.format === 'xml' || batch.bytes.length === 0) return ALL;
    const record = records[batch.index[top * ENTRY + TYPE]!];
    if (!record) return 0;
    const line = this.lineOf(batch, top, record);
    if (framing.format === 'fixed') return this.fixedExtent(line);
    if (line.damage.length === 0) return ALL;
    if (line.damage.some(({ code }) => SPOILING.includes(code) || code === 'malformed')) return 0;
    if (line.bytes.includes(10) || line.bytes.includes(13)) return 0;
    // Where the count of cells is fixed and right, none has moved.
    const mayVary = record.items.some((item) => item.item === 'repeat' || item.when || item.location.rest);
    if (!mayVary && framing.shortRecords === 'reject') return ALL;
    return this.holdsSecrets(record) ? 0 : line.damage[0]!.to;
  }

  private holdsSecrets(record: RecordType): boolean {
    return (
      everyField(record).some((field) => field.sensitive) ||
      record.items.some((item) => item.item === 'repeat' && this.holdsSecrets(this.layout.records[item.record]!))
    );
  }

  private lineOf(batch: Batch, top: number, record: RecordType): Line {
    const entry = (at: number, part: number): number => batch.index[at * ENTRY + part]!;
    let after = top + 1;
    while (after < batch.count && this.layout.records[entry(after, TYPE)]?.repeatOf !== undefined) after++;
    const start = entry(top, START);
    const damage: Damage[] = [];
    for (let fault = firstFaultOf(batch, top), last = firstFaultOf(batch, after); fault < last; fault++) {
      const part = (which: number): number => batch.faults[fault * FAULT + which]!;
      const code = faultCode(part(FAULT_KIND));
      damage.push({ from: part(FAULT_START) - start, to: part(FAULT_START + 1) - start, code });
    }
    const form = this.layout.framing.format === 'fixed' ? record.forms[entry(top, DETAIL) - 1] : undefined;
    const fields = locatedFields((form ?? record).items);
    const length = form ? undefined : record.length;
    return {
      record,
      fields,
      bytes: batch.bytes.subarray(start, entry(top, END)),
      damage: damage.sort((a, b) => a.from - b.from),
      nominal: length ?? fields.find(({ location }) => location.rest)?.location.start,
      isOpen: length === undefined,
    };
  }

  private fixedExtent({ record, fields, bytes, damage, nominal = Number.NaN, isOpen }: Line): number {
    const filled = bytes.subarray(0, bytes.findLastIndex((byte) => byte !== this.blank) + 1);
    const fits = this.widthOf(filled) <= nominal && nominal <= this.widthOf(bytes);
    const spoiled = damage.some(({ code }) => SPOILING.includes(code));
    const secret = this.holdsSecrets(record);
    if (damage.length === 0 && (fits || isOpen || !secret)) return ALL;
    // An open record that lost bytes can seem whole, with the tail of its secret as its last value.
    if (this.measured && fits && !spoiled && ((damage.length === 1 && !isOpen) || !secret)) return ALL;

    // A few faults in a record of a possible length may be only bad values, with sound fields in place after them.
    const isolated = !spoiled && (fits || isOpen) && damage.length <= 2;
    let extent = 0;
    for (const field of fields) {
      if (!hasFixedPlace(this.layout, field) || field.when || field.location.rest) continue;
      const from = field.location.start!;
      const to = from + Number(field.location.width);
      const sound = damage.every((fault) => fault.from >= to || (isolated && fault.to <= from));
      if (!sound || to > bytes.length || bytes.subarray(from, to).every((byte) => byte === this.blank)) continue;
      if (isAnchor(field) && damage.length > 0 && damage.every((fault) => fault.to <= from)) return ALL;
      if (isAnchor(field)) extent = Math.max(extent, to);
      // A padded number may have drawn in the first digits of a secret, but what comes before it is clear.
      else if (
        isolated &&
        field.type.kind === 'integer' &&
        bytes[from] === this.blank &&
        bytes[from + 1] === this.blank
      )
        extent = Math.max(extent, from);
    }
    return extent;
  }
}
