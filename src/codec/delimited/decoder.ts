import type { DelimitedFraming, Layout } from '../../contract/model.ts';
import { run } from '../../expression/code.ts';
import { counted } from '../../finding/quantity.ts';
import { type Batch, BLANK, DETAIL, END, ENTRY, NOTE } from '../batch.ts';
import { cutsByType, type Decoder, MAX_BATCH_RECORDS } from '../decoder.ts';
import type { Dialect } from '../dialect.ts';
import { withoutCtrlZ } from '../fixed/bytes.ts';
import { tooLong } from '../limits.ts';
import { RecordCode } from '../record-code.ts';
import type { Report } from '../report.ts';
import { Sink } from '../sink.ts';
import { ValidText } from '../valid-text.ts';
import { Cells } from './cells.ts';
import { Cursor } from './cursor.ts';
import { type DelimitedProgram, delimitedProgram } from './program.ts';
import { TextStops } from './stops.ts';

/** The constants that can open a record. */
function firstCells({ records }: Layout): string[] {
  return records.flatMap(({ items: [first], repeatOf }) =>
    repeatOf === undefined && first?.item === 'field' ? (first.constants ?? []) : [],
  );
}

export class DelimitedDecoder implements Decoder {
  private readonly layout: Layout;
  private readonly framing: DelimitedFraming;
  private readonly dialect: Dialect;
  private readonly sink: Sink;
  private readonly cursor: Cursor;
  private readonly valid: ValidText;
  private readonly stops: TextStops;
  private readonly cells: Cells;
  private readonly program: DelimitedProgram;
  private readonly cuts: readonly boolean[];
  private readonly headerRow: Buffer;
  /** The bytes that an empty row can start with. */
  private readonly idle = new Uint8Array(256);

  constructor(layout: Layout, dialect: Dialect, values: boolean) {
    this.layout = layout;
    this.framing = layout.framing as DelimitedFraming;
    this.dialect = dialect;
    this.sink = new Sink(layout, dialect);
    this.cursor = new Cursor(this.framing, dialect, this.sink.charset, firstCells(layout));
    this.valid = new ValidText(this.sink, dialect.habits.loose);
    this.cells = new Cells(this.sink, this.cursor, this.valid, this.framing);
    const separator = this.sink.charset.encode(dialect.separator)![0]!;
    this.stops = new TextStops(this.cursor.quote, separator, this.cursor.terminator);
    const code = new RecordCode(layout, dialect, this.sink, values);
    this.program = run(delimitedProgram(code, this.cursor, this.cells, this.stops));
    this.cuts = cutsByType(layout);
    this.headerRow = Buffer.from(dialect.headerRow ?? '', 'latin1');
    for (const byte of [9, 10, 13, 32, separator]) this.idle[byte] = 1;
  }

  reset(file: Report['file']): void {
    this.sink.file = file;
    this.program.reset();
  }

  private typeOf(b: Buffer, view: DataView, s: number, line: number): number {
    const { quote } = this.cursor;
    // In a file of one column, "" is the only way to write a row that is empty.
    const emptyQuotes =
      b[s] === quote &&
      b[s + 1] === quote &&
      this.dialect.columns?.length !== 1 &&
      this.framing.quotedEmpty === 'empty';
    if ((this.idle[b[s]!] === 1 || emptyQuotes) && !this.cells.hasValues(s)) return BLANK;
    const { headerRow } = this;
    let same = 0;
    while (same < headerRow.length && b[s + same] === headerRow[same]) same++;
    if (same > 0 && same === headerRow.length && this.dialect.columns!.length > 1 && this.cursor.endsCell(s + same))
      return NOTE;
    return this.program.identify(b, view, s, line);
  }

  /** Ends a record whose fields are read, and gives its last delimiter. */
  private finish(record: number, s: number, read: number): number {
    const { cursor, cells, sink } = this;
    const start = read < s ? s : cursor.next(read);
    if (start < 0 && cells.missing === 0) return read;
    const harmless = start >= 0 && this.framing.shortRecords === 'allow' && !cells.hasValues(start);
    const delimiter = start < 0 ? read : cells.pass(start);
    const extra = start < 0 ? 0 : cells.passed;
    sink.batch.index[record * ENTRY + END] = delimiter;
    // The cells that a refused repeat leaves over are no fault of their own.
    if (harmless || (extra > 0 && sink.lastFaultIs(record, 'repeat-count'))) return delimiter;

    cursor.peek(() => cells.pass(s));
    const found = cells.passed;
    const cause =
      extra && cursor.quote >= 0 && !this.dialect.rowsAreLines ? '; a value that holds the separator needs quotes' : '';
    const bound = this.framing.shortRecords === 'allow' && !extra ? 'at least ' : '';
    sink.dropFaults(record);
    sink.fault(
      record,
      -1,
      'cell-count',
      extra ? start : delimiter,
      delimiter,
      `This record has ${counted(found, 'cell')}, and needs ${bound}${found - extra + cells.missing}${cause}`,
    );
    return delimiter;
  }

  private other(type: number, s: number, line: number): number {
    const delimiter = this.cells.pass(s);
    if (type === BLANK && this.framing.blankLines === 'ignore') return delimiter;
    const entry = this.sink.entry(type, 0, s, delimiter, line, 0);
    if (type === NOTE)
      this.sink.fault(
        entry,
        -1,
        'misplaced-record',
        s,
        delimiter,
        'The header row comes again; two files may have been joined',
      );
    return delimiter;
  }

  private refuseLong(s: number, line: number): boolean {
    const { sink, cells, layout } = this;
    if (cells.unclosed < 0) return sink.halt('too-long', s, line, tooLong('This record', layout));
    return sink.halt('too-long', s, line, tooLong('This quote is never closed, or its record', layout), cells.unclosed);
  }

  decode(batch: Batch, dataEnd: number, stop: number, final: boolean): boolean {
    const { sink, cursor, cells, program } = this;
    const { recordBytes } = this.layout.limits;
    const { rowsAreLines } = this.dialect;
    const b = batch.bytes;
    const view = new DataView(b.buffer);
    const end = final ? withoutCtrlZ(b, batch.used, dataEnd) : dataEnd;
    const { newline } = cursor;
    const simple = this.framing.continuation === undefined;
    b[end] = newline;
    sink.batch = batch;
    Object.assign(cursor, { b, end, reach: 0 });
    this.valid.survey(end, final);
    this.stops.allowForeign(this.valid.holds);
    while (batch.used < end) {
      const { used: s, count, lines } = batch;
      cursor.lines = cursor.pieces = cells.missing = 0;
      cells.unclosed = -1;
      const type = this.typeOf(b, view, s, lines);
      if (
        (s >= stop || count >= MAX_BATCH_RECORDS) &&
        this.cuts.at(Math.max(type, -1)) &&
        (simple || cursor.reach < end)
      )
        return true;

      let delimiter = type < 0 ? this.other(type, s, lines) : program.read(type, b, view, s, lines);
      if (type >= 0 && (cursor.lineEndAt(delimiter) === 0 || cells.missing > 0 || !simple || delimiter < s))
        delimiter = this.finish(count, s, delimiter);
      const inside = cursor.lines;
      const lineEnd = cursor.lineEndAt(delimiter);
      const next = lineEnd > 0 ? delimiter + lineEnd : cursor.pastRecord(delimiter);
      const starved = !final && (next > end || cursor.reach >= end);
      if (starved || cells.unclosed >= 0 || delimiter - s > recordBytes) {
        sink.truncate(count);
        if (delimiter - s > recordBytes) return this.refuseLong(s, lines);
        return !starved && sink.halt('malformed', s, lines, 'This quote is never closed', cells.unclosed);
      }
      if (cursor.pieces > 0 && type >= 0) batch.index[count * ENTRY + DETAIL] = cursor.pieces;
      batch.lines += rowsAreLines ? 1 : inside + (b[next - 1] === newline ? 1 : 0);
      batch.used = next;
    }
    if (final) batch.used = dataEnd;
    return final;
  }
}
