import type { DelimitedFraming } from '../../contract/model.ts';
import type { Sink } from '../sink.ts';
import type { ValidText } from '../valid-text.ts';
import type { Cursor } from './cursor.ts';

const isVisible = (byte: number): boolean => byte > 32 && byte < 127;

/** What compiled delimited code calls for a cell that is quoted, padded, missing or otherwise not plain. */
export class Cells {
  /** Cells that the record in hand lacks. */
  missing = 0;
  /** Where a quote opened and never closed, or -1. */
  unclosed = -1;
  /** How many cells `pass` last passed. */
  passed = 0;
  private readonly sink: Sink;
  private readonly cursor: Cursor;
  private readonly valid: ValidText;
  private readonly framing: DelimitedFraming;

  constructor(sink: Sink, cursor: Cursor, valid: ValidText, framing: DelimitedFraming) {
    this.sink = sink;
    this.cursor = cursor;
    this.valid = valid;
    this.framing = framing;
  }

  /** Passes a cell that no field takes, and gives its delimiter. */
  skip(start: number, trim = true): number {
    const delimiter = this.cursor.cell(start, trim);
    if (this.cursor.broken === 'unclosed') this.unclosed = this.cursor.from - 1;
    return delimiter;
  }

  /** Passes the cells from `start` to the record's end, and gives the last delimiter. */
  pass(start: number): number {
    const { cursor } = this;
    this.passed = 0;
    return cursor.each(start, () => {
      if (cursor.broken === 'unclosed') this.unclosed = cursor.from - 1;
      this.passed++;
    });
  }

  /** Reads the cell at `start` into a field, and gives its delimiter. */
  read(id: number, row: number, start: number): number {
    const { sink, cursor } = this;
    const entry = sink.fields.entries[id]!;
    const { type, spelling } = entry.field;
    const delimiter = this.skip(start, spelling.trim || type.kind !== 'text');
    const { from, to, broken } = cursor;
    if (broken && (broken !== 'bare-quote' || this.framing.bareQuotes === 'reject')) {
      sink.refuse(
        entry,
        row,
        'malformed',
        start,
        delimiter,
        cursor.b.toString('utf8', start, Math.min(delimiter, start + 200)),
      );
    } else if (from === to) {
      const isText =
        cursor.quoted && type.kind === 'text' && this.framing.quotedEmpty === 'text' && !entry.field.constants;
      if (isText) sink.settleValue(id, row, '', start, delimiter, '');
      else sink.settleText(id, row, '', start, delimiter);
    } else if (type.kind === 'text' && !cursor.escaped) {
      if (!this.valid.keep(id, row, from, to)) sink.settle(id, row, from, to);
    } else if (type.kind !== 'text' || !this.keepEscaped(id, row, from, to)) {
      this.settleDecoded(id, row, cursor.text(sink.charset), type.kind !== 'text', from, to);
    }
    return delimiter;
  }

  private keepEscaped(id: number, row: number, start: number, to: number): boolean {
    const { valid } = this;
    const { b, quote } = this.cursor;
    valid.begin(to - start);
    let from = start;
    for (let at = from; at < to; at++) {
      if (b[at] !== quote) continue;
      valid.add(from, ++at);
      from = at + 1;
    }
    valid.add(from, to);
    return valid.keepJoined(id, row);
  }

  private settleDecoded(
    id: number,
    row: number,
    text: string | undefined,
    trim: boolean,
    from: number,
    to: number,
  ): void {
    if (text === undefined || !this.sink.isSoundText(text, from, to)) this.sink.settle(id, row, from, to);
    else this.sink.settleText(id, row, trim ? text.trim() : text, from, to);
  }

  /** Reads all that is left of the record into a field, and gives its last delimiter. */
  readRest(id: number, row: number, start: number): number {
    const { sink, cursor } = this;
    const { spans, delimiter } = cursor.rest(start);
    const { trim } = sink.fields.entries[id]!.field.spelling;
    if (this.keepRest(id, row, spans, trim, delimiter - start)) return delimiter;
    const pieces = spans.map((places) =>
      sink.charset.decode(
        Buffer.concat(places.flatMap((from, i) => (i % 2 ? [] : [cursor.b.subarray(from, places[i + 1])]))),
      ),
    );
    const text = pieces.includes(undefined)
      ? undefined
      : pieces.map((piece) => (trim ? piece!.trim() : piece)).join('\n');
    this.settleDecoded(id, row, text?.replace(/^\n/, ''), trim, start, delimiter);
    return delimiter;
  }

  /** Takes lines that are not wrapped, and have a visible character at each end once they are trimmed. */
  private keepRest(id: number, row: number, lines: readonly number[][], trim: boolean, length: number): boolean {
    const { valid } = this;
    const { b } = this.cursor;
    valid.begin(length);
    for (const places of lines) {
      let from = places[0]!;
      let to = places[1]!;
      while (trim && from < to && b[from] === 32) from++;
      while (trim && from < to && b[to - 1] === 32) to--;
      if (places.length > 2 || from === to || !isVisible(b[from]!) || !isVisible(b[to - 1]!)) return false;
      if (lines.length === 1) return valid.keep(id, row, from, to);
      if (places !== lines[0]) valid.addByte(10);
      valid.add(from, to);
    }
    return valid.keepJoined(id, row);
  }

  /** The record is over, and this field had no cell. */
  lack(id: number, row: number, at: number): void {
    const { required, location } = this.sink.fields.entries[id]!.field;
    this.sink.absent(id, row, at, false);
    if (required === true || (this.framing.shortRecords === 'reject' && !location.rest)) this.missing++;
  }

  /** Passes a cell under no column name, which must be empty. */
  unnamed(record: number, start: number): number {
    const delimiter = this.skip(start);
    if (this.cursor.from < this.cursor.to)
      this.sink.fault(record, -1, 'cell-count', start, delimiter, 'This value stands under no column name');
    return delimiter;
  }

  /** Whether the record has a cell that is not empty, from `start` on. */
  hasValues(start: number): boolean {
    const { cursor } = this;
    return cursor.peek(() => {
      for (let at = start; at >= 0; ) {
        const delimiter = cursor.cell(at, true);
        if (cursor.from < cursor.to || cursor.broken) return true;
        at = cursor.next(delimiter);
      }
      return false;
    });
  }

  hasMore(delimiter: number): boolean {
    return this.cursor.peek(() => this.hasValues(this.cursor.next(delimiter)));
  }

  /** The text of a record's nth cell, from 0. */
  textAt(start: number, nth: number): string | undefined {
    const { cursor } = this;
    return cursor.peek(() => {
      let at = start;
      for (let i = 0; i < nth && at >= 0; i++) at = cursor.next(cursor.cell(at, true));
      if (at < 0) return '';
      cursor.cell(at, true);
      return cursor.text(this.sink.charset);
    });
  }
}
