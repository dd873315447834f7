import type { FixedFraming, Layout, LengthPrefix } from '../../contract/model.ts';
import { everyField } from '../../contract/uses.ts';
import { type Batch, END, ENTRY } from '../batch.ts';
import type { Dialect } from '../dialect.ts';
import { tooLong } from '../limits.ts';
import { afterCharacters, isAll, isIdle } from './bytes.ts';
import type { FixedRecords } from './records.ts';

/** The length that all records share, if they do. */
export function uniformLength({ records }: Layout): number | undefined {
  const lengths = new Set(
    records
      .filter((record) => record.repeatOf === undefined)
      .map((record) => (record.forms.length ? undefined : record.length)),
  );
  return lengths.size === 1 ? [...lengths][0] : undefined;
}

/** Finds records that have no line ends: by a length prefix, by their type's length, or by reading their fields. */
export class Unbroken {
  private readonly layout: Layout;
  private readonly newline: number;
  private readonly records: FixedRecords;
  private readonly isText: boolean;

  constructor(layout: Layout, dialect: Dialect, records: FixedRecords) {
    this.layout = layout;
    this.newline = dialect.newline;
    this.records = records;
    this.isText = layout.records.flatMap(everyField).every((field) => field.spelling.usage === 'text');
  }

  /** The record's own bytes, as its prefix gives them; NaN if the prefix is no length. */
  private prefixed(b: Buffer, at: number, { form, width, size, includesItself }: LengthPrefix): number {
    const digits = form === 'digits' ? this.records.sink.charset.decode(b.subarray(at, at + width)) : undefined;
    const binary = form === 'big-endian' ? b.readUIntBE(at, width) : b.readUIntLE(at, width);
    const length =
      (form === 'digits' ? Number(/^ *\d+$/.exec(digits ?? '')?.[0]) : binary) - (includesItself ? size : 0);
    return length > 0 && isAll(b, at + width, at + size, 0) ? length : Number.NaN;
  }

  decode(batch: Batch, view: DataView, end: number, stop: number, final: boolean): boolean {
    const { records, layout } = this;
    const { sink } = records;
    const { prefix, widths } = layout.framing as FixedFraming;
    const uniform = uniformLength(layout);
    const b = batch.bytes;
    // A type is told, and a file's idle end is seen, only with this much in hand.
    const ahead = Math.max(4096, ...layout.records.map((record) => record.length ?? 0));
    for (; batch.used < end; batch.lines++) {
      const { used, count, lines } = batch;
      if (!final && end - used < ahead) return false;
      const tail = this.isText
        ? b[used] !== records.blank || end - used < (uniform ?? 1)
        : end - used < Math.min(uniform ?? prefix?.size ?? 1, 4);
      if (final && tail && isIdle(b, used, end, records.blank, this.newline)) break;

      const s = used + (prefix?.size ?? 0);
      let length = prefix && (s <= end ? this.prefixed(b, used, prefix) : Number.NaN);
      if (Number.isNaN(length))
        return sink.halt('malformed', used, lines, "This record's length prefix is no length; see `length_prefix`");
      if (length! > layout.limits.recordBytes)
        return sink.halt('too-long', used, lines, tooLong('This record', layout));
      const type = records.typeOf(b, view, s, length ? Math.min(s + length, end) : end, lines);
      if (records.ends(batch, type, stop)) return true;
      length ??= uniform ?? layout.records[type]?.length;
      if (length === undefined && type < 0)
        return sink.halt('unknown-record', s, lines, 'This record is of no known type, so its end cannot be found');

      sink.strayed = false;
      let e = length === undefined ? records.program.read(type, b, view, s, end, lines) : s + length;
      if (length && widths === 'characters' && sink.charset.family === 'utf-8')
        e = afterCharacters(b, view, s, length, end);
      if (e - s > layout.limits.recordBytes || e === s || (e >= end && !final)) sink.truncate(count);
      if (e - s > layout.limits.recordBytes) return sink.halt('too-long', s, lines, tooLong('This record', layout));
      if (e === s) return sink.halt('malformed', s, lines, 'This record takes no bytes, so the next cannot be found');
      if (e >= end && !final) return false;
      if (length === undefined) batch.index[count * ENTRY + END] = Math.min(e, end);
      else records.read(type, b, view, s, Math.min(e, end), lines);
      batch.cutShort = e > end;
      if (batch.cutShort)
        sink.fault(
          count,
          -1,
          'record-length',
          end,
          end,
          `The file ends ${e - end === 1 ? '1 byte' : `${e - end} bytes`} before the end of this record`,
        );
      batch.used = Math.min(e, end);
    }
    if (final) batch.used = end;
    return final;
  }
}
