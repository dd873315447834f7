import type { Charset } from '../../contract/charset.ts';
import type { DelimitedFraming } from '../../contract/model.ts';
import type { Dialect } from '../dialect.ts';

const CR = 13;

/**
 * Finds the cells of delimited records, in all their forms. Compiled code takes the plain ones itself.
 * Its methods go from a cell's start to the delimiter after it, and from there to the next cell's start.
 */
export class Cursor {
  b: Buffer = Buffer.alloc(0);
  /** Where the data ends. A line end has been put there. */
  end = 0;
  /** Line ends passed, and continuation records joined, since these were cleared. */
  lines = 0;
  pieces = 0;
  /** The furthest place looked at. If that is `end`, more data could change the answer. */
  reach = 0;
  /** The last cell's content, inside any quotes. */
  from = 0;
  to = 0;
  quoted = false;
  escaped = false;
  broken: 'unclosed' | 'after-quote' | 'bare-quote' | undefined;

  readonly newline: number;
  readonly quote: number;
  readonly terminator: number;
  private readonly separator: Buffer;
  private readonly continuation?: Buffer;
  /** The first cell of each record type, with its separator. */
  private readonly openings: readonly Buffer[];
  private readonly unbroken: boolean;
  /** The bytes that may end a cell or a record. */
  private readonly stops = new Uint8Array(256);

  constructor(
    framing: DelimitedFraming,
    dialect: Pick<Dialect, 'separator' | 'newline' | 'unbroken'>,
    charset: Charset,
    firstCells: readonly string[] = [],
  ) {
    const opening = (cell: string): Buffer => charset.encode(cell + dialect.separator)!;
    this.newline = dialect.newline;
    this.unbroken = dialect.unbroken;
    this.separator = opening('');
    this.quote = framing.quote?.charCodeAt(0) ?? -1;
    this.terminator = framing.terminator?.charCodeAt(0) ?? -1;
    this.continuation = framing.continuation === undefined ? undefined : opening(framing.continuation);
    this.openings = [...firstCells.map(opening), ...(this.continuation ? [this.continuation] : [])];
    for (const byte of [this.newline, CR, this.separator[0]!, this.quote, this.terminator])
      if (byte >= 0) this.stops[byte] = 1;
  }

  private has(at: number, bytes: Buffer): boolean {
    if (at + bytes.length > this.end) this.reach = this.end;
    for (let i = 0; i < bytes.length; i++) if (at + i >= this.end || this.b[at + i] !== bytes[i]) return false;
    return true;
  }

  private isBlank(at: number): boolean {
    return (this.b[at] === 32 || this.b[at] === 9) && this.b[at] !== this.separator[0];
  }

  private pastBlanks(from: number): number {
    let at = from;
    while (at < this.end && (this.isBlank(at) || (this.b[at] === CR && this.newline !== CR))) at++;
    this.reach = Math.max(this.reach, at);
    return at;
  }

  /** A terminator may stand inside text too. It ends a record only before a line end or another record. */
  private terminates(at: number, inText: boolean): boolean {
    const next = this.pastBlanks(at + 1);
    if (this.b[next] === this.newline || this.openings.length === 0) return true;
    return (next > at + 1 || !inText || this.unbroken) && this.openings.some((opening) => this.has(next, opening));
  }

  private endsRecord(at: number, inText = false): boolean {
    const byte = this.b[at];
    if (byte === this.terminator) return this.terminates(at, inText);
    return byte === this.newline || (byte === CR && this.b[this.pastBlanks(at)] === this.newline);
  }

  /** The length of the line end at `at`, or 0. */
  lineEndAt(at: number): number {
    const { b, newline } = this;
    if (b[at] === newline) return 1;
    return b[at] === CR && b[at + 1] === newline ? 2 : 0;
  }

  /** Whether only blanks stand between here and a delimiter. */
  endsCell(from: number): boolean {
    const at = this.b[from] === this.separator[0] ? from : this.pastBlanks(from);
    return this.has(at, this.separator) || this.endsRecord(at);
  }

  private toDelimiter(from: number): number {
    const { b, stops } = this;
    for (let at = from; ; at++) {
      if (stops[b[at]!] === 0) continue;
      if (b[at] === this.quote) this.broken ??= 'bare-quote';
      else if (this.endsRecord(at) || this.has(at, this.separator)) return at;
    }
  }

  private toRecordEnd(from: number): number {
    const { b, stops } = this;
    let at = from;
    while (stops[b[at]!] === 0 || !this.endsRecord(at, true)) at++;
    return at;
  }

  /** Finds the cell that starts at `start`, and gives the place of its delimiter. */
  cell(start: number, trim: boolean): number {
    const { b, quote, end, newline } = this;
    let at = start;
    while (trim && this.isBlank(at)) at++;
    this.broken = undefined;
    this.escaped = false;
    this.quoted = b[at] === quote;
    this.from = this.quoted ? at + 1 : at;
    if (!this.quoted) {
      const delimiter = this.toDelimiter(at);
      for (this.to = delimiter; trim && this.to > at && this.isBlank(this.to - 1); ) this.to--;
      return delimiter;
    }
    for (at++; at < end; at++) {
      const byte = b[at];
      if (byte === newline) this.lines++;
      if (byte !== quote) continue;
      if (b[at + 1] !== quote) break;
      this.escaped = true;
      at++;
    }
    this.to = at;
    if (at >= end) this.broken = 'unclosed';
    else if (!this.endsCell(at + 1)) this.broken = 'after-quote';
    return at >= end ? end : this.toDelimiter(at + 1);
  }

  /** From the delimiter that ends a record, to the start of what follows it. */
  pastRecord(delimiter: number): number {
    const at = this.pastBlanks(this.b[delimiter] === this.terminator ? delimiter + 1 : delimiter);
    if (this.b[at] !== this.newline) return at;
    this.lines++;
    return at + 1;
  }

  /** From a delimiter to the next cell's start, or -1 if the record is over. */
  next(delimiter: number): number {
    if (this.has(delimiter, this.separator)) return delimiter + this.separator.length;
    const { lines, continuation } = this;
    const after = continuation ? this.pastRecord(delimiter) : -1;
    if (continuation && this.has(after, continuation)) {
      this.pieces++;
      return after + continuation.length;
    }
    this.lines = lines;
    return -1;
  }

  /** Finds the rest of the record, separators included, as spans with a line end between those of continuations. */
  rest(start: number): { spans: number[][]; delimiter: number } {
    const spans: number[][] = [[]];
    for (let from = start; ; ) {
      const at = this.toRecordEnd(from);
      spans.at(-1)!.push(from, at);
      from = this.next(at);
      if (from >= 0) spans.push([]);
      else if (this.isWrapped(at)) from = this.pastRecord(at);
      else return { spans, delimiter: at };
    }
  }

  /** Where records have terminators, a line that has none goes on in the next, unless that opens a record. */
  private isWrapped(delimiter: number): boolean {
    if (this.terminator < 0 || this.b[delimiter] === this.terminator || this.openings.length === 0) return false;
    const next = this.pastBlanks(Math.min(this.pastBlanks(delimiter) + 1, this.end));
    if (this.openings.some((opening) => this.has(next, opening))) return false;
    const at = this.toRecordEnd(next);
    this.reach = Math.max(this.reach, at);
    return this.b[at] === this.terminator;
  }

  /** The last cell's text, or undefined if its bytes are not valid. */
  text(charset: Charset): string | undefined {
    const text = charset.decode(this.b.subarray(this.from, this.to));
    const quote = String.fromCharCode(this.quote);
    return this.escaped ? text?.replaceAll(quote + quote, quote) : text;
  }

  /** Runs a look ahead without counting the lines that it passes. */
  peek<T>(look: () => T): T {
    const { lines, pieces } = this;
    const seen = look();
    this.lines = lines;
    this.pieces = pieces;
    return seen;
  }

  /** Passes the cells from `start` to the record's end, calling `visit` at each, and gives the last delimiter. */
  each(start: number, visit: () => void): number {
    for (let at = start; ; ) {
      const delimiter = this.cell(at, true);
      visit();
      at = this.next(delimiter);
      if (at < 0) return delimiter;
    }
  }
}
