import { type Charset, charsetNamed } from '../../contract/charset.ts';
import type { Field, Layout } from '../../contract/model.ts';
import { valueText } from '../../expression/value.ts';
import type { FindingCode } from '../../finding/codes.ts';
import { type Batch, cellValue, EMPTY, ENTRY, LINE, viewOf } from '../batch.ts';
import { type Dialect, plainDialect } from '../dialect.ts';
import { FieldTable } from '../fields.ts';
import type { Collector } from '../judge/collector.ts';
import { FIELD_FAULTS, MASK, quoted } from '../judge/wording.ts';
import type { Report } from '../report.ts';
import { Fault } from '../types/field-type.ts';
import { codecs } from '../types/value.ts';

/** Free bytes past any place that was reserved. They are enough for the numbers, dates and separators of one part. */
const HEADROOM = 1024;

/** The bytes being written, and the exact path from a cell to its text. */
export class Output {
  bytes = Buffer.allocUnsafe(1 << 16);
  view = viewOf(this.bytes);
  length = 0;
  /** The batch whose cells are being written, with views of its bytes and its heap. */
  batch!: Batch;
  cellBytes = this.view;
  cellHeap = this.view;
  readonly fields: FieldTable;
  readonly dialect: Dialect;
  /** The encoding of `bytes`, and that of the file. */
  readonly charset: Charset;
  readonly fileCharset: Charset;
  /** The fields of the file's name. */
  file: Report['file'] = {};
  private readonly records: Layout['records'];
  private collector!: Collector;

  constructor(layout: Layout) {
    this.records = layout.records;
    this.fields = new FieldTable(layout);
    this.dialect = plainDialect(layout);
    this.charset = charsetNamed(this.dialect.encoding)!;
    this.fileCharset = charsetNamed(layout.encoding)!;
  }

  start(file: Report['file'], collector: Collector): void {
    this.file = file;
    this.collector = collector;
    this.length = 0;
  }

  pointAt(batch: Batch): void {
    this.batch = batch;
    this.cellBytes = viewOf(batch.bytes);
    this.cellHeap = viewOf(batch.heap);
  }

  /** Makes room up to `end`, and gives the buffer. */
  reserve(end: number): Buffer {
    if (end + HEADROOM > this.bytes.length) this.grow(2 * end + HEADROOM);
    return this.bytes;
  }

  private grow(size: number): void {
    this.bytes = Buffer.concat([this.bytes], size);
    this.view = viewOf(this.bytes);
  }

  /** Appends at `at`, and gives the place after. */
  put(at: number, bytes: Uint8Array): number {
    this.reserve(at + bytes.length).set(bytes, at);
    return at + bytes.length;
  }

  /** What has been written since the last call, in the file's encoding. It is valid until more is written. */
  take(): Buffer {
    const written = this.bytes.subarray(0, this.length);
    this.length = 0;
    return this.dialect.transcoded ? (this.fileCharset.encode(written.toString()) ?? Buffer.alloc(0)) : written;
  }

  /** A cell's text as the layout spells it, before padding or quoting. Null if it has none, or cannot be spelt. */
  textOf(id: number, row: number): string | null {
    const { field, record } = this.fields.entries[id]!;
    if (field.cell < 0) return field.constants?.[0] ?? null;
    const rows = this.batch.rows[record.index]!;
    const at = row * rows.stride + field.cell;
    const value = cellValue(this.batch, rows, at, field.type);
    const [special] = field.means.find(([, meant]) => meant === value) ?? [];
    if (value === null)
      return (
        field.constants?.[0] ?? (rows.states[at] === EMPTY || this.dialect.habits.padded ? special : undefined) ?? null
      );
    const text = codecs[field.type.kind].spell(value, field, this.dialect.habits);
    if (text instanceof Fault) return special ?? this.refuse(id, row, text.code, text.cause);
    const [, other = value] = field.means.find(([spelling]) => spelling.trim() === text.trim()) ?? [];
    return other === value
      ? text
      : this.refuse(id, row, 'unwritable', 'the layout gives that spelling another meaning');
  }

  /** Text as bytes of `charset`, or null with a finding if the file's encoding lacks a character. */
  encoded(id: number, row: number, text: string): Buffer | null {
    const bytes = this.dialect.transcoded && !this.fileCharset.encode(text) ? undefined : this.charset.encode(text);
    return bytes ?? this.refuse(id, row, 'unwritable', `${this.fileCharset.name} lacks one of its characters`);
  }

  refuse(id: number, row: number, code: FindingCode, cause?: string): null {
    const { field, record } = this.fields.entries[id]!;
    const rows = this.batch.rows[record.index]!;
    const value = field.cell < 0 ? null : cellValue(this.batch, rows, row * rows.stride + field.cell, field.type);
    const found = value === null ? '' : field.sensitive ? MASK : valueText(value, field.type);
    const fault = `${field.name ?? 'A filler'} ${FIELD_FAULTS[code] ?? 'is required'}${found && `: ${quoted(found)}`}`;
    this.report(record.index, row, code, cause ? `${fault}; ${cause}` : fault, field, cause);
    return null;
  }

  report(type: number, row: number, code: FindingCode, message: string, field?: Field, cause?: string): void {
    const record = this.records[type]!.name;
    const { batch } = this;
    const at = batch.rows[type]!.records[row]!;
    const line = batch.firstLine + batch.index[at * ENTRY + LINE]!;
    const finding = {
      severity: 'error',
      code,
      line,
      column: 1,
      record,
      field: field?.name ?? null,
      message,
      cause,
      ordinal: batch.firstOrdinal + at,
      count: 1,
    } as const;
    this.collector.put(finding, `${code} ${record} ${field?.name}`);
  }
}
