import type { FixedFraming, Layout } from '../../contract/model.ts';
import type { Exact } from '../../expression/exact.ts';
import { cellValue } from '../batch.ts';
import { byteOf } from '../dialect.ts';
import { rawNumberBytes } from '../types/raw-number.ts';
import { hasControl, lengthOf } from '../types/text.ts';
import { unpad } from '../types/value.ts';
import type { Output } from './output.ts';

/** Where widths are in bytes, nothing is written past the record in hand, so one call lays the blanks of many. */
const BLANKS_AHEAD = 8192;

/** The blanks and the exact path of fixed-width fields. A record starts as blanks, so an empty field writes nothing. */
export class FixedFields {
  /** Where the blanks laid so far end, and the bytes that the record has gained by characters of several bytes. */
  blanked = 0;
  skew = 0;
  readonly byCharacter: boolean;
  private readonly blank: number;
  /** Eight of them. */
  private readonly blanks: number;
  private readonly output: Output;

  constructor(layout: Layout, output: Output) {
    this.output = output;
    this.blank = byteOf(output.charset, ' ');
    this.blanks = Buffer.alloc(8, this.blank).readDoubleLE();
    this.byCharacter = (layout.framing as FixedFraming).widths === 'characters';
  }

  /** Lays blanks at least up to `end`, and gives the buffer. */
  blankTo(end: number): Buffer {
    const { output, blanked } = this;
    if (end <= blanked) return output.reserve(end);
    if (!this.byCharacter) {
      this.blanked = end + BLANKS_AHEAD;
      return output.reserve(this.blanked).fill(this.blank, blanked, this.blanked);
    }
    const out = output.reserve(end);
    for (let at = blanked; at < end; at += 8) output.view.setFloat64(at, this.blanks, true);
    this.blanked = end;
    return out;
  }

  /** For widths in characters: takes the `size` bytes of UTF-8 at `at` as a field. Gives the place after it, or -1. */
  padCharacters(at: number, size: number, width: number): number {
    const { bytes } = this.output;
    let extra = 0;
    for (let i = at; i < at + size; i++) extra += Number((bytes[i]! & 0xc0) === 0x80);
    if (size - extra > width) return -1;
    const end = this.blanked + extra;
    this.skew += extra;
    this.blanked = Math.max(this.blanked, at + size);
    this.blankTo(end);
    return at + width + extra;
  }

  private raw(id: number, row: number, width: number): Buffer | null {
    const { output } = this;
    const { field, record } = output.fields.entries[id]!;
    const rows = output.batch.rows[record.index]!;
    const value = field.cell < 0 ? null : cellValue(output.batch, rows, row * rows.stride + field.cell, field.type);
    if (value === null)
      return field.spelling.usage === 'packed' || field.cell < 0
        ? null
        : output.refuse(id, row, 'unwritable', 'raw bytes have no way to be empty');
    if (typeof value !== 'string')
      return (
        rawNumberBytes(value as Exact, width, field.spelling) ??
        output.refuse(id, row, 'overflow', `the field has ${width} bytes`)
      );
    return value.length === 2 * width && /^[\da-f]*$/i.test(value)
      ? Buffer.from(value, 'hex')
      : output.refuse(id, row, 'unwritable', `it should be ${2 * width} hexadecimal digits`);
  }

  private padded(id: number, row: number, width: number, rest: boolean): Buffer | null {
    const { output } = this;
    const { field } = output.fields.entries[id]!;
    const text = output.textOf(id, row);
    const bytes = text === null ? null : output.encoded(id, row, text);
    if (text === null || bytes === null) return null;
    const size = this.byCharacter ? lengthOf(text) : bytes.length;
    if (size > width)
      return output.refuse(
        id,
        row,
        'overflow',
        `it takes ${size} ${this.byCharacter ? 'characters' : 'bytes'}, and the field has ${width}`,
      );
    const padding = field.spelling.pad.repeat(rest ? 0 : width - size);
    const whole = field.spelling.align === 'left' ? text + padding : padding + text;
    if (hasControl(text, output.dialect.habits))
      return output.refuse(id, row, 'unwritable', 'it holds a line end or another control character');
    if (
      field.type.kind === 'text' &&
      !field.constants &&
      !field.means.length &&
      unpad(whole, field).trim() !== text.trim()
    ) {
      return output.refuse(id, row, 'unwritable', 'part of it would be read as padding');
    }
    this.skew += bytes.length - size;
    return padding ? output.charset.encode(whole)! : bytes;
  }

  /** Writes a field at `at`, and gives the place after it. */
  write(id: number, row: number, at: number, given: Exact | null): number {
    const { output, skew } = this;
    const { field } = output.fields.entries[id]!;
    const { rest } = field.location;
    const width = given === null || given < 0 || (given > 2 ** 30 && !rest) ? 0 : Number(given);
    const bytes = field.spelling.usage === 'text' ? this.padded(id, row, width, rest) : this.raw(id, row, width);
    const end = at + (bytes?.length ?? (rest ? 0 : width));
    const out = this.blankTo(Math.max(end, this.blanked + this.skew - skew));
    if (bytes) out.set(bytes, at);
    return end;
  }
}
