import { type Charset, charsetNamed } from '../../contract/charset.ts';
import type { Field, Layout, RecordType } from '../../contract/model.ts';
import { type Batch, DETAIL, END, ENTRY, lineOf, ROW, START, TYPE } from '../batch.ts';
import { charactersIn } from '../columns.ts';
import { byteOf, type Dialect } from '../dialect.ts';
import { hasFixedPlace, hasSecrets, locatedFields, needsPlace } from '../fields.ts';
import type { Where } from './parts.ts';
import { Trust } from './trust.ts';
import { printable } from './wording.ts';

export type Span = readonly [start: number, end: number];

/** A record as a finding needs it. Its spans count from the start of `bytes`, which is its line or its element. */
export interface Site {
  readonly record?: RecordType;
  readonly ordinal: number;
  readonly bytes: Buffer;
  /** Where `bytes` starts in its batch, and in the file. */
  readonly base: number;
  readonly line: number;
  readonly column: number;
  readonly own: Span;
  readonly fields: readonly Field[];
  /** Spans in its batch. */
  readonly places: Int32Array;
  /** Past this many bytes, a sensitive value may have strayed from its place. */
  readonly trusted: number;
}

const CONTEXT = 160;
const NO_ITEMS = [] as const;
const NO_PLACES = new Int32Array(0);

/** A sheet's columns are its cells: C is 3. */
const sheetColumn = (row: Buffer, at: number): number =>
  row
    .toString('latin1', 0, at)
    .replace(/"[^"]*"?/g, '')
    .split(',').length;

/** Turns places in a batch into lines, columns and masked excerpts. */
export class Sites {
  readonly hasSecrets: boolean;
  private readonly layout: Layout;
  private readonly dialect: Dialect;
  private readonly charset: Charset;
  private readonly newline: number;
  private readonly trust: Trust;
  /** Columns are counted on from the last one asked for, since a document may be one long line. */
  private counted = { ordinal: -1, at: 0, column: 0 };

  constructor(layout: Layout, dialect: Dialect) {
    this.layout = layout;
    this.dialect = dialect;
    this.charset = charsetNamed(dialect.encoding)!;
    this.newline = layout.framing.format === 'fixed' ? -1 : dialect.newline;
    this.hasSecrets = hasSecrets(layout);
    this.trust = new Trust(layout, dialect, byteOf(this.charset, ' '), (bytes) => this.width(bytes, 0, bytes.length));
  }

  private width(bytes: Buffer, from: number, to: number): number {
    const { framing } = this.layout;
    if (this.charset.family !== 'utf-8' || (framing.format === 'fixed' && framing.widths === 'bytes')) return to - from;
    return charactersIn(bytes, from, to);
  }

  private columnAt(batch: Batch, at: number): number {
    const { ordinal, at: last, column } = this.counted;
    const [from, before] =
      ordinal === batch.firstOrdinal && last <= at ? [last, column] : [batch.start, batch.firstColumn];
    const lineStart = from + batch.bytes.subarray(from, at).lastIndexOf(this.newline) + 1;
    this.counted = {
      ordinal: batch.firstOrdinal,
      at,
      column: (lineStart > from ? 0 : before) + this.width(batch.bytes, lineStart, at),
    };
    return this.counted.column;
  }

  of(batch: Batch, at: number): Site {
    const entry = (record: number, part: number): number => batch.index[record * ENTRY + part]!;
    const record = this.layout.records[entry(at, TYPE)];
    let top = at;
    while (this.layout.records[entry(top, TYPE)]?.repeatOf !== undefined) top--;
    const base = entry(top, START);
    const rows = record && batch.rows[record.index]!;
    const form = this.layout.framing.format === 'fixed' ? record?.forms[entry(at, DETAIL) - 1] : undefined;
    const first = 2 * entry(at, ROW) * (rows?.width ?? 0);
    const places = rows?.places.length ? rows.places.slice(first, first + 2 * rows.width) : NO_PLACES;
    return {
      record,
      ordinal: batch.firstOrdinal + at,
      bytes: batch.bytes.subarray(base, Math.max(base, entry(top, END))),
      base,
      line: lineOf(batch, top),
      column: this.newline < 0 || batch.bytes.length === 0 ? 0 : this.columnAt(batch, base),
      own: [entry(at, START) - base, entry(at, END) - base],
      fields: locatedFields(form?.items ?? record?.items ?? NO_ITEMS),
      places,
      trusted: this.hasSecrets ? this.trust.extent(batch, top) : Number.POSITIVE_INFINITY,
    };
  }

  /** A site that outlives its batch. */
  keep(batch: Batch, at: number): Site {
    const site = this.of(batch, at);
    return { ...site, bytes: Buffer.from(site.bytes) };
  }

  /** Where a field lies, or the record's start if it has no place. */
  spanOf({ record, fields, own, places, base }: Site, name: string | undefined): Span {
    const field = fields.find((candidate) => name !== undefined && candidate.name === name);
    if (field && hasFixedPlace(this.layout, field)) {
      const { start = 0, width, rest } = field.location;
      return [own[0] + start, rest ? Math.max(own[1], own[0] + start) : own[0] + start + Number(width)];
    }
    const placed = field && needsPlace(this.layout, record!, field) && places[2 * field.cell]! >= base;
    return placed ? [places[2 * field.cell]! - base, places[2 * field.cell + 1]! - base] : [own[0], own[0]];
  }

  private secrets(site: Site): Span[] {
    if (!this.hasSecrets) return [];
    return site.fields.filter((field) => field.sensitive).map((field) => this.spanOf(site, field.name));
  }

  /** Whether these bytes may hold part of a sensitive value, whatever field they belong to. */
  conceals(site: Site, [from, to]: Span): boolean {
    const end = Math.min(to, site.bytes.length);
    return end > site.trusted || this.secrets(site).some(([first, last]) => first < end && from < last);
  }

  /** What must not be shown. From `doubt` on, the record's fields may not be where they should. */
  private hidden(site: Site, marked: Span, doubt: number): Span[] {
    if (!this.hasSecrets) return [];
    const { record, bytes } = site;
    // The places of secrets are known only for this record, and not for those that share its line or lie inside it.
    const alone =
      record &&
      record.repeatOf === undefined &&
      record.items.every((item) => item.item === 'field') &&
      this.layout.framing.format !== 'xml';
    const around: Span[] = alone
      ? []
      : [
          [0, marked[0]],
          [marked[1], bytes.length],
        ];
    return [...this.secrets(site), ...around, [doubt, bytes.length]];
  }

  shown(bytes: Buffer): string {
    const wide = this.charset.family === 'utf-8' || this.charset.family === 'ascii';
    const text =
      this.charset.decode(bytes) ??
      (wide ? bytes.toString() : [...bytes].map((byte) => this.charset.decode(Buffer.of(byte)) ?? '·').join(''));
    return printable(text);
  }

  /** A field that is `blank` against a rule may be where bytes were lost, so that a secret lies early after it. */
  locateField(site: Site, name: string | undefined, blank: boolean): Where {
    const span = this.spanOf(site, name);
    return this.locate(site, span, blank && this.secrets(site).length ? Math.min(span[1], site.trusted) : site.trusted);
  }

  locate(site: Site, marked: Span, doubt = site.trusted): Where {
    const { bytes } = site;
    if (bytes.length === 0) return { line: site.line, column: site.column + 1 };
    const start = Math.min(Math.max(marked[0], 0), bytes.length);
    const lineStart = this.newline < 0 ? 0 : bytes.subarray(0, start).lastIndexOf(this.newline) + 1;
    let { line } = site;
    if (!this.dialect.rowsAreLines) for (let at = 0; at < lineStart; at++) line += Number(bytes[at] === this.newline);

    const from = Math.max(lineStart, start - CONTEXT);
    const ahead = this.newline < 0 ? -1 : bytes.subarray(start, start + 2 * CONTEXT).indexOf(this.newline);
    const to =
      ahead < 0
        ? Math.min(bytes.length, start + 2 * CONTEXT)
        : start + ahead - Number(ahead > 0 && bytes[start + ahead - 1] === 13);
    const window = Buffer.from(bytes.subarray(from, to));
    const [blank, star] = [byteOf(this.charset, ' '), byteOf(this.charset, '*')];
    for (const [first, last] of this.hidden(site, marked, doubt)) {
      for (let at = Math.max(first, from); at < Math.min(last, to); at++)
        if (window[at - from] !== blank) window[at - from] = star;
    }
    const end = Math.min(Math.max(marked[1], start), to);
    const [before, inside, after] = [[0, start - from], [start - from, end - from], [end - from]].map((part) =>
      this.shown(window.subarray(...part)),
    );
    return {
      line,
      column: this.dialect.rowsAreLines
        ? sheetColumn(bytes, start)
        : (lineStart > 0 ? 0 : site.column) + this.width(bytes, lineStart, start) + 1,
      excerpt: { text: before! + inside! + after!, from: before!.length, width: Math.max(inside!.length, 1) },
    };
  }
}
