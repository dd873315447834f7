import type { DelimitedFraming } from '../../contract/model.ts';
import type { Sink } from '../sink.ts';
import type { Cursor } from './cursor.ts';

/** What compiled delimited code calls for a cell that is quoted, padded, missing or otherwise not plain. */
export class Cells {
  /** Cells that the record in hand lacks. */
  missing = 0;
  /** Where a quote opened and never closed, or -1. */
  unclosed = -1;
  private readonly sink: Sink;
  private readonly cursor: Cursor;
  private readonly framing: DelimitedFraming;

  constructor(sink: Sink, cursor: Cursor, framing: DelimitedFraming) {
    this.sink = sink;
    this.cursor = cursor;
    this.framing = framing;
  }

  /** Passes a cell that no field takes, and gives its delimiter. */
  skip(start: number, trim = true): number {
    const delimiter = this.cursor.cell(start, trim);
    if (this.cursor.broken === 'unclosed') this.unclosed = this.cursor.from - 1;
    return delimiter;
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
      sink.settle(id, row, from, to);
    } else if (type.kind !== 'text' || !sink.keepEscaped(id, row, from, to, cursor.quote)) {
      this.settleDecoded(id, row, cursor.text(sink.charset), type.kind !== 'text', from, to);
    }
    return delimiter;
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
    const pieces = spans.map((places) =>
      sink.charset.decode(
        Buffer.concat(places.flatMap((from, i) => (i % 2 ? [] : [cursor.b.subarray(from, places[i + 1])]))),
      ),
    );
    const { trim } = sink.fields.entries[id]!.field.spelling;
    const text = pieces.includes(undefined)
      ? undefined
      : pieces.map((piece) => (trim ? piece!.trim() : piece)).join('\n');
    this.settleDecoded(id, row, text?.replace(/^\n/, ''), trim, start, delimiter);
    return delimiter;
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
