import { type Charset, charsetNamed } from '../contract/charset.ts';
import type { Layout } from '../contract/model.ts';
import type { Value } from '../expression/value.ts';
import { type FindingCode, findingCodes } from '../finding/codes.ts';
import type { Severity } from '../finding/finding.ts';
import {
  ABSENT,
  type Batch,
  EMPTY,
  ENTRY,
  FAULT,
  FAULT_RECORD,
  INVALID,
  NOTE,
  type Rows,
  TYPE,
  VALUE,
} from './batch.ts';
import { byteOf, type Dialect, type Habits } from './dialect.ts';
import { type FieldEntry, FieldTable } from './fields.ts';
import { growFaults, growIndex, growRows, heapText, keepSpan, storeValue } from './memory.ts';
import { PlainText } from './plain-text.ts';
import type { Report } from './report.ts';
import { shownText } from './types/cell-mark.ts';
import { Fault } from './types/field-type.ts';
import { fitted } from './types/number.ts';
import { readRawNumber } from './types/raw-number.ts';
import { constrain, readValue, unpad } from './types/value.ts';

const CODES = Object.keys(findingCodes) as FindingCode[];
const KINDS = new Map(CODES.map((code, i) => [code, 2 * i]));

export const faultCode = (kind: number): FindingCode => CODES[kind >> 1]!;
export const faultSeverity = (kind: number): Severity => (kind & 1 ? 'warning' : 'error');

/** Where a framing puts what it finds: records, the cells that its fast paths did not take, and faults. */
export class Sink {
  batch!: Batch;
  /** The fields of the file's name, for expressions that steer reading. */
  file: Report['file'] = {};
  readonly fields: FieldTable;
  readonly charset: Charset;
  readonly text: PlainText;
  /** Set whenever the exact path runs. */
  strayed = false;
  private readonly habits: Habits;
  private readonly transcoded: boolean;
  private readonly blank: number;

  constructor(layout: Layout, dialect: Dialect) {
    this.fields = new FieldTable(layout);
    this.charset = charsetNamed(dialect.encoding)!;
    this.habits = dialect.habits;
    this.transcoded = dialect.transcoded;
    this.blank = byteOf(this.charset, ' ');
    this.text = new PlainText(this.fields, this.charset, dialect);
  }

  /** Adds an entry to the index, and gives its number. */
  entry(type: number, row: number, start: number, end: number, line: number, detail: number): number {
    const { batch } = this;
    const at = batch.count * ENTRY;
    if (at === batch.index.length) growIndex(batch);
    const { index } = batch;
    index[at] = type;
    index[at + 1] = row;
    index[at + 2] = start;
    index[at + 3] = end;
    index[at + 4] = line;
    index[at + 5] = detail;
    return batch.count++;
  }

  /** Adds a record, and gives its row. */
  add(rows: Rows, type: number, start: number, end: number, line: number, detail: number): number {
    const row = rows.count++;
    if (row === rows.records.length) growRows(rows);
    rows.records[row] = this.entry(type, row, start, end, line, detail);
    return row;
  }

  /** Takes back every record from `count` on, with its faults. */
  truncate(count: number): void {
    const { batch } = this;
    while (batch.count > count) {
      const rows = batch.rows[batch.index[--batch.count * ENTRY + TYPE]!];
      if (rows) rows.states.fill(VALUE, --rows.count * rows.width, (rows.count + 1) * rows.width);
    }
    this.dropFaults(count);
  }

  lastFaultIs(record: number, code: FindingCode): boolean {
    const { faults, faultCount } = this.batch;
    const at = (faultCount - 1) * FAULT;
    return at >= 0 && faults[at + FAULT_RECORD] === record && faults[at + 2] === KINDS.get(code);
  }

  dropFaults(record: number): void {
    const { batch } = this;
    while (batch.faultCount && batch.faults[(batch.faultCount - 1) * FAULT + FAULT_RECORD]! >= record)
      batch.faultCount--;
  }

  /** Whether text decoded from these bytes shows no sign of the wrong encoding. */
  isSoundText(text: string, start: number, end: number): boolean {
    if (this.transcoded) return !text.includes('\uFFFD');
    return !this.text.isMislabelled(this.batch.bytes, start, end);
  }

  /** Notes a fault of one field, or with `field` -1 of the record, whose `text` is then the finding's message. */
  fault(
    record: number,
    field: number,
    code: FindingCode,
    start: number,
    end: number,
    text = '',
    severity: Severity = 'error',
  ): void {
    const { batch } = this;
    const at = batch.faultCount++ * FAULT;
    if (at === batch.faults.length) growFaults(batch);
    const { faults } = batch;
    faults[at] = record;
    faults[at + 1] = field;
    faults[at + 2] = KINDS.get(code)! + Number(severity === 'warning');
    faults[at + 3] = start;
    faults[at + 4] = end;
    faults[at + 5] = text ? heapText(batch, text) : batch.heapLength;
    faults[at + 6] = batch.heapLength;
    this.strayed = true;
  }

  /** Stops the reading: nothing after this point can be told apart. */
  halt(code: FindingCode, start: number, line: number, message: string, at = start, end = at): true {
    this.fault(this.entry(NOTE, 0, start, end, line, 0), -1, code, at, at + 1, message);
    this.batch.halted = true;
    return true;
  }

  /** A field that the record does not have. */
  absent(id: number, row: number, at: number, required = this.fields.entries[id]!.field.required === true): void {
    const { field, record } = this.fields.entries[id]!;
    const rows = this.batch.rows[record.index]!;
    if (field.cell >= 0) rows.states[row * rows.width + field.cell] = ABSENT;
    if (required) this.fault(rows.records[row]!, id, 'required', at, at);
  }

  /** The exact path for a field whose bytes lie from `start` up to `end`. */
  settle(id: number, row: number, start: number, end: number): void {
    this.strayed = true;
    const entry = this.fields.entries[id]!;
    const { field } = entry;
    if (this.text.keep(this.batch, entry, row, start, end)) return;
    if (!field.name && !field.constants && !field.mustBeBlank) return;
    const bytes = this.batch.bytes.subarray(start, end);
    if (field.spelling.usage !== 'text') {
      this.settleRaw(entry, row, bytes, start);
      return;
    }
    const text = this.charset.decode(bytes);
    if (text === undefined || !this.isSoundText(text, start, end)) {
      this.refuse(entry, row, 'wrong-encoding', start, end, bytes.toString());
    } else {
      this.settleText(id, row, this.habits.padded ? unpad(text, field) : text, start, end);
    }
  }

  /** The same, for text that the framing has already unquoted or unpadded. */
  settleText(id: number, row: number, text: string, start: number, end: number): void {
    const entry = this.fields.entries[id]!;
    let value = readValue(text, entry.field, this.habits);
    if (value instanceof Fault && value.code === 'cut') {
      this.fault(this.batch.rows[entry.record.index]!.records[row]!, id, 'cut', start, end, text, 'warning');
      const { kind, size } = entry.field.type;
      value =
        kind === 'text'
          ? [...shownText(text)].slice(0, size).join('')
          : readValue(text.replace(/(\.\d{6})\d+/, '$1'), entry.field, this.habits);
    }
    this.settleValue(id, row, value, start, end, text);
  }

  settleValue(id: number, row: number, read: Value | Fault, start: number, end: number, text: string): void {
    const entry = this.fields.entries[id]!;
    const { field, record } = entry;
    const rows = this.batch.rows[record.index]!;
    if (read instanceof Fault && field.invalid !== 'reject' && field.cell >= 0) {
      if (field.invalid === 'warn') this.fault(rows.records[row]!, id, read.code, start, end, text, 'warning');
      rows.states[row * rows.width + field.cell] = EMPTY;
      return;
    }
    let value = read === null || read instanceof Fault ? read : constrain(read, field);
    if (value instanceof Fault) {
      if (value === read || field.severity === 'error') {
        this.refuse(entry, row, value.code, start, end, text);
        return;
      }
      this.fault(rows.records[row]!, id, value.code, start, end, text, 'warning');
      value = read as Value;
    }
    if (value === null && field.required === true && !field.constants)
      this.fault(rows.records[row]!, id, 'required', start, end);
    if (field.cell >= 0) storeValue(this.batch, rows, row, field.cell, value);
  }

  refuse(
    { id, field, record }: FieldEntry,
    row: number,
    code: FindingCode,
    start: number,
    end: number,
    text: string,
  ): void {
    const { batch } = this;
    const rows = batch.rows[record.index]!;
    const from = batch.heapLength;
    this.fault(rows.records[row]!, id, code, start, end, text.replaceAll('\0', '\uFFFD'));
    if (field.cell >= 0) keepSpan(rows, row, field.cell, INVALID, from, batch.heapLength);
  }

  private settleRaw({ id, field }: FieldEntry, row: number, bytes: Buffer, start: number): void {
    const { usage, sign } = field.spelling;
    const hex = bytes.toString('hex').toUpperCase();
    const blank =
      !bytes.length ||
      (usage === 'packed' && (bytes.every((byte) => byte === 0) || bytes.every((byte) => byte === this.blank)));
    let value: Value | Fault = blank ? null : hex;
    if (!blank && usage !== 'hex') {
      const number = readRawNumber(bytes, 0, bytes.length, usage, sign !== 'none');
      value = number === undefined ? new Fault('bad-number') : fitted(number, field);
    }
    const meant = field.means.find(
      ([spelling]) => spelling === String(value) || spelling.toUpperCase() === `X'${hex}'`,
    );
    if (meant) value = meant[1];
    this.settleValue(id, row, value, start, start + bytes.length, `X'${hex}'`);
  }
}
