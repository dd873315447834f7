import type { FixedFraming, Layout, LengthPrefix, RecordType } from '../../contract/model.ts';
import { everyField } from '../../contract/uses.ts';
import { run } from '../../expression/code.ts';
import { type Batch, BLANK, END, ENTRY, FILLER, UNKNOWN } from '../batch.ts';
import { cutsByType, type Decoder, looksBack, MAX_BATCH_RECORDS } from '../decoder.ts';
import { byteOf, type Dialect } from '../dialect.ts';
import { locatedFields } from '../fields.ts';
import { tooLong } from '../limits.ts';
import { RecordCode } from '../record-code.ts';
import type { Report } from '../report.ts';
import { Sink } from '../sink.ts';
import { afterCharacters, findNewline, isAll, isIdle, withoutCtrlZ } from './bytes.ts';
import { type FixedProgram, fixedProgram } from './program.ts';
import { Windows } from './windows.ts';

const MAX_MISSES = 8;

/** How many of a record's first bytes its fields look at, every one. A line end among them cannot go unnoticed. */
function coveredLength(record: RecordType): number {
  let covered = 0;
  for (const item of record.items) {
    if (item.item === 'field' && (item.value || item.location.redefines)) continue;
    if (
      item.item === 'repeat' ||
      item.when ||
      item.location.start !== covered ||
      item.location.rest ||
      typeof item.location.width !== 'number'
    )
      break;
    covered += item.location.width;
  }
  return covered;
}

/** For each type, the bytes that the search for its line's end may skip. They must hold whatever told it its type. */
function skippableLengths(layout: Layout): Int32Array {
  const identifiers = layout.records.flatMap((record) => record.identifiers);
  const reach = Math.max(0, ...identifiers.map(({ location }) => location.start! + Number(location.width)));
  return Int32Array.from(layout.records.map(coveredLength), (length) =>
    length >= reach && !looksBack(layout) ? length : 0,
  );
}

/** The length that all records share, if they do. */
export function uniformLength({ records }: Layout): number | undefined {
  const lengths = new Set(
    records
      .filter((record) => record.repeatOf === undefined)
      .map((record) => (record.forms.length ? undefined : record.length)),
  );
  return lengths.size === 1 ? [...lengths][0] : undefined;
}

export class FixedDecoder implements Decoder {
  private readonly layout: Layout;
  private readonly framing: FixedFraming;
  private readonly dialect: Dialect;
  private readonly sink: Sink;
  private readonly windows: Windows;
  private readonly program: FixedProgram;
  private readonly cuts: readonly boolean[];
  private readonly covered: Int32Array;
  private readonly blank: number;
  private readonly filler: number;
  private readonly blankRecordLength: number;
  private readonly mayShift: boolean;
  private readonly isText: boolean;

  constructor(layout: Layout, dialect: Dialect, values: boolean) {
    const framing = layout.framing as FixedFraming;
    this.layout = layout;
    this.framing = framing;
    this.dialect = dialect;
    this.sink = new Sink(layout, dialect);
    this.windows = new Windows(this.sink, layout.maxRecordBytes);
    this.program = run(fixedProgram(new RecordCode(layout, dialect, this.sink, values), this.windows));
    this.cuts = cutsByType(layout);
    this.covered = skippableLengths(layout);
    const { charset } = this.sink;
    this.blank = byteOf(charset, ' ');
    this.filler = framing.filler ? byteOf(charset, framing.filler.character) : -1;
    const [only, second] = layout.records;
    this.blankRecordLength =
      !second && locatedFields(only!.items).every((field) => field.required !== true) ? (only!.length ?? -1) : -1;
    this.mayShift = framing.widths === 'bytes' && (charset.family === 'utf-8' || charset.family === 'multibyte');
    this.isText = layout.records.flatMap(everyField).every((field) => field.spelling.usage === 'text');
  }

  reset(file: Report['file']): void {
    this.sink.file = file;
    this.program.reset();
  }

  decode(batch: Batch, end: number, stop: number, final: boolean): boolean {
    this.sink.batch = batch;
    const view = new DataView(batch.bytes.buffer);
    return this.dialect.unbroken
      ? this.decodeUnbroken(batch, view, end, stop, final)
      : this.decodeLines(batch, view, end, stop, final);
  }

  private typeOf(b: Buffer, view: DataView, s: number, e: number, line: number): number {
    if (
      b[s] === this.filler &&
      e - s >= this.framing.recordLength! &&
      isAll(b, s, s + this.framing.recordLength!, this.filler)
    )
      return FILLER;
    if (!this.dialect.unbroken && e - s !== this.blankRecordLength && isIdle(b, s, e, this.blank, this.dialect.newline))
      return BLANK;
    return this.program.identify(b, view, s, e, line);
  }

  private ends(batch: Batch, type: number, stop: number): boolean {
    return (batch.used >= stop || batch.count >= MAX_BATCH_RECORDS) && this.cuts.at(Math.max(type, -1))!;
  }

  /** Reads one record whose end is known. */
  private record(type: number, b: Buffer, view: DataView, s: number, e: number, line: number): void {
    const { sink } = this;
    if (type < 0) {
      sink.entry(type, 0, s, e, line, 0);
      sink.strayed = true;
      return;
    }
    const { count, faultCount } = sink.batch;
    const after = this.program.read(type, b, view, s, e, line);
    if (after < e && this.framing.extra === 'reject' && !isAll(b, after, e, this.blank))
      sink.fault(count, -1, 'record-length', after, e);
    if (
      sink.strayed &&
      this.mayShift &&
      sink.batch.faultCount === faultCount &&
      this.windows.countsCharacters(this.layout.records[type]!, s, e)
    ) {
      sink.fault(count, -1, 'record-length', e, e);
    }
  }

  private decodeLines(batch: Batch, view: DataView, dataEnd: number, stop: number, final: boolean): boolean {
    const { sink, program, covered } = this;
    const { newline } = this.dialect;
    const { maxRecordBytes } = this.layout;
    const b = batch.bytes;
    const end = final ? withoutCtrlZ(b, batch.used, dataEnd) : dataEnd;
    b[end] = newline;
    for (let misses = 0; batch.used < end; batch.lines++) {
      const s = batch.used;
      // Most lines are as long as their type says, so the search for the line's end starts there, and saves a pass
      // over every byte. If the line was shorter, some field meets its end and strays, and the line is read again.
      let type = misses < MAX_MISSES && b[s] !== this.filler ? program.identify(b, view, s, end, batch.lines) : UNKNOWN;
      const skipped = type >= 0 && s + covered[type]! < end && b[s] !== this.blank ? covered[type]! : 0;
      const lineEnd = findNewline(view, s + skipped, newline);
      if (lineEnd - s > maxRecordBytes && findNewline(view, s, newline) === lineEnd)
        return sink.halt('too-long', s, batch.lines, tooLong('This line', this.layout));
      if (lineEnd === end && !final) return false;
      let e = lineEnd;
      while (e > s && b[e - 1] === 13) e--;
      if (skipped === 0) type = this.typeOf(b, view, s, e, batch.lines);
      if (this.ends(batch, type, stop)) return true;

      const { count } = batch;
      sink.strayed = false;
      this.record(type, b, view, s, e, batch.lines);
      if (sink.strayed && skipped > 0 && findNewline(view, s, newline) !== lineEnd) {
        sink.truncate(count);
        this.rereadLine(batch, view, findNewline(view, s, newline));
        misses++;
      } else {
        batch.used = lineEnd + 1;
      }
    }
    if (final) batch.used = dataEnd;
    return final;
  }

  private rereadLine(batch: Batch, view: DataView, lineEnd: number): void {
    const { bytes, used, lines } = batch;
    let e = lineEnd;
    while (e > used && bytes[e - 1] === 13) e--;
    this.record(this.typeOf(bytes, view, used, e, lines), bytes, view, used, e, lines);
    batch.used = lineEnd + 1;
  }

  /** The record's own bytes, as its prefix gives them; NaN if the prefix is no length. */
  private prefixed(b: Buffer, at: number, { form, width, size, includesItself }: LengthPrefix): number {
    const digits = form === 'digits' ? this.sink.charset.decode(b.subarray(at, at + width)) : undefined;
    const binary = form === 'big-endian' ? b.readUIntBE(at, width) : b.readUIntLE(at, width);
    const length =
      (form === 'digits' ? Number(/^ *\d+$/.exec(digits ?? '')?.[0]) : binary) - (includesItself ? size : 0);
    return length > 0 && isAll(b, at + width, at + size, 0) ? length : Number.NaN;
  }

  private decodeUnbroken(batch: Batch, view: DataView, end: number, stop: number, final: boolean): boolean {
    const { sink, layout } = this;
    const { prefix, widths } = this.framing;
    const uniform = uniformLength(layout);
    const b = batch.bytes;
    // A type is told, and a file's idle end is seen, only with this much in hand.
    const ahead = Math.max(4096, ...layout.records.map((record) => record.length ?? 0));
    for (; batch.used < end; batch.lines++) {
      const { used, count, lines } = batch;
      if (!final && end - used < ahead) return false;
      const tail = this.isText
        ? b[used] !== this.blank || end - used < (uniform ?? 1)
        : end - used < Math.min(uniform ?? prefix?.size ?? 1, 4);
      if (final && tail && isIdle(b, used, end, this.blank, this.dialect.newline)) break;

      const s = used + (prefix?.size ?? 0);
      let length = prefix && (s <= end ? this.prefixed(b, used, prefix) : Number.NaN);
      if (Number.isNaN(length))
        return sink.halt('malformed', used, lines, "This record's length prefix is no length; see `length_prefix`");
      if (length! > layout.maxRecordBytes) return sink.halt('too-long', used, lines, tooLong('This record', layout));
      const type = this.typeOf(b, view, s, length ? Math.min(s + length, end) : end, lines);
      if (this.ends(batch, type, stop)) return true;
      length ??= uniform ?? layout.records[type]?.length;
      if (length === undefined && type < 0)
        return sink.halt('unknown-record', s, lines, 'This record is of no known type, so its end cannot be found');

      sink.strayed = false;
      let e = length === undefined ? this.program.read(type, b, view, s, end, lines) : s + length;
      if (length && widths === 'characters' && sink.charset.family === 'utf-8') e = afterCharacters(b, s, length, end);
      if (e - s > layout.maxRecordBytes || e === s || (e >= end && !final)) sink.truncate(count);
      if (e - s > layout.maxRecordBytes) return sink.halt('too-long', s, lines, tooLong('This record', layout));
      if (e === s) return sink.halt('malformed', s, lines, 'This record takes no bytes, so the next cannot be found');
      if (e >= end && !final) return false;
      if (length === undefined) batch.index[count * ENTRY + END] = Math.min(e, end);
      else this.record(type, b, view, s, Math.min(e, end), lines);
      if (e > end)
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
