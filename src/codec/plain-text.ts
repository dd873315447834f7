import type { Charset } from '../contract/charset.ts';
import type { Field } from '../contract/model.ts';
import { type Batch, HEAP, VALUE } from './batch.ts';
import { textOf } from './cell-text.ts';
import { byteOf, type Dialect } from './dialect.ts';
import type { FieldEntry, FieldTable } from './fields.ts';
import { keepSpan, reserveHeap } from './memory.ts';
import { mayBeDamage } from './types/damage.ts';
import { codePoints, countCharacters, isMislabelledUtf8, transcode } from './types/foreign-text.ts';
import { constrain } from './types/value.ts';

const isPlain = ({ type, cell, spelling, mustBeBlank, means }: Field): boolean =>
  type.kind === 'text' &&
  cell >= 0 &&
  spelling.usage === 'text' &&
  spelling.pad === ' ' &&
  !mustBeBlank &&
  !means.length;

/** Sound text in UTF-8 or a single-byte encoding is common enough to deserve a path that makes no string. */
export class PlainText {
  /** By field: whether any text that is short enough is a sound value. */
  readonly free: readonly boolean[];
  private readonly plain: readonly boolean[];
  private readonly charset: Charset;
  private readonly dialect: Dialect;
  private readonly blank: number;
  private readonly points?: Uint16Array;

  constructor({ entries }: FieldTable, charset: Charset, dialect: Dialect) {
    this.plain = entries.map(({ field }) => isPlain(field));
    this.free = entries.map(({ field }) => isPlain(field) && !(field.constants ?? field.codes ?? field.pattern));
    this.charset = charset;
    this.dialect = dialect;
    this.blank = byteOf(charset, ' ');
    if (charset.family === 'extended' || charset.family === 'ebcdic') this.points = codePoints(charset);
  }

  isMislabelled(bytes: Buffer, start: number, end: number): boolean {
    return this.charset.family === 'extended' && isMislabelledUtf8(this.points!, bytes, start, end);
  }

  /** Gives false if the exact path must take it. */
  keep(batch: Batch, entry: FieldEntry, row: number, start: number, end: number): boolean {
    const { blank, points } = this;
    const { bytes } = batch;
    const { id, field, record } = entry;
    const { padded, loose } = this.dialect.habits;
    if (!this.plain[id] || (padded && field.spelling.trim)) return false;
    let from = start;
    let to = end;
    if (padded && field.spelling.align === 'left') while (to > from && bytes[to - 1] === blank) to--;
    else if (padded) while (from < to && bytes[from] === blank) from++;
    if (from === to || (loose && mayBeDamage(bytes, from, to))) return false;
    const rows = batch.rows[record.index]!;
    const size = field.type.size ?? to - from;
    if (!points) {
      const count = this.charset.family === 'utf-8' ? countCharacters(bytes, from, to) : -1;
      if (count < 0 || count > size || !this.passes(entry, bytes, from, to)) return false;
      keepSpan(rows, row, field.cell, VALUE, from, to);
      return true;
    }
    if (to - from > size || this.isMislabelled(bytes, from, to)) return false;
    reserveHeap(batch, 3 * (to - from));
    const written = transcode(points, bytes, from, to, batch.heap, batch.heapLength);
    if (written < 0 || !this.passes(entry, batch.heap, batch.heapLength, written)) return false;
    keepSpan(rows, row, field.cell, HEAP, batch.heapLength, written);
    if (field.cell < rows.stride) batch.heapLength = written;
    return true;
  }

  private passes({ id, field }: FieldEntry, utf8: Buffer, from: number, to: number): boolean {
    if (this.free[id]) return true;
    const text = textOf(utf8, from, to);
    return (field.constants?.includes(text) ?? true) && constrain(text, field) === text;
  }
}
