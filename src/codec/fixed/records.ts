import type { FixedFraming, Layout } from '../../contract/model.ts';
import { run } from '../../expression/code.ts';
import { type Batch, BLANK, FILLER } from '../batch.ts';
import { cutsByType, MAX_BATCH_RECORDS } from '../decoder.ts';
import { byteOf, type Dialect } from '../dialect.ts';
import { locatedFields } from '../fields.ts';
import { RecordCode } from '../record-code.ts';
import type { Report } from '../report.ts';
import { Sink } from '../sink.ts';
import { isAll, isIdle } from './bytes.ts';
import { type FixedProgram, fixedProgram } from './program.ts';
import { Windows } from './windows.ts';

/** Tells a fixed-width record's type and reads it, however its end was found. */
export class FixedRecords {
  private readonly layout: Layout;
  private readonly framing: FixedFraming;
  private readonly dialect: Dialect;
  readonly sink: Sink;
  private readonly windows: Windows;
  readonly program: FixedProgram;
  private readonly cuts: readonly boolean[];
  readonly blank: number;
  readonly filler: number;
  private readonly blankRecordLength: number;
  private readonly mayShift: boolean;

  constructor(layout: Layout, dialect: Dialect, values: boolean) {
    const framing = layout.framing as FixedFraming;
    this.layout = layout;
    this.framing = framing;
    this.dialect = dialect;
    this.sink = new Sink(layout, dialect);
    this.windows = new Windows(this.sink, layout.limits.recordBytes);
    this.program = run(fixedProgram(new RecordCode(layout, dialect, this.sink, values), this.windows));
    this.cuts = cutsByType(layout);
    const { charset } = this.sink;
    this.blank = byteOf(charset, ' ');
    this.filler = framing.filler ? byteOf(charset, framing.filler.character) : -1;
    const [only, second] = layout.records;
    this.blankRecordLength =
      !second && locatedFields(only!.items).every((field) => field.required !== true) ? (only!.length ?? -1) : -1;
    this.mayShift = framing.widths === 'bytes' && (charset.family === 'utf-8' || charset.family === 'multibyte');
  }

  reset(file: Report['file']): void {
    this.sink.file = file;
    this.program.reset();
  }

  typeOf(b: Buffer, view: DataView, s: number, e: number, line: number): number {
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

  /** Whether the batch is whole, before a record of this type. */
  ends(batch: Batch, type: number, stop: number): boolean {
    return (batch.used >= stop || batch.count >= MAX_BATCH_RECORDS) && this.cuts.at(Math.max(type, -1))!;
  }

  /** Reads one record whose end is known. */
  read(type: number, b: Buffer, view: DataView, s: number, e: number, line: number): void {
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
}
