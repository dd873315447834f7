// Most lines are sound, and of the type of the line before. One loop for each type takes those, with its counts in hand.
import type { FixedFraming, RecordType } from '../../contract/model.ts';
import { type Code, js, nothing, variable } from '../../expression/code.ts';
import { type Batch, ENTRY, PLACE_BITS } from '../batch.ts';
import { MAX_BATCH_RECORDS } from '../decoder.ts';
import { byteOf } from '../dialect.ts';
import { FIELD_VARIABLES, type Parts, type RecordCode } from '../record-code.ts';
import { placeCode, rowsCode } from '../registers.ts';
import { findNewline, isAll } from './bytes.ts';

/**
 * Reads whole lines of one type that start before `stop`, and leaves the first that is at all unusual to `Lines`.
 * `covered` bytes of each are looked at by its fields, so the search for its end starts after them.
 */
export type Sweep = (batch: Batch, view: DataView, end: number, stop: number, covered: number) => void;

export const canSweep = (record: RecordType): boolean =>
  record.repeatOf === undefined && record.items.every(({ item }) => item === 'field');

/** A test of the line from `s` up to `e`. One that fills its type's length has the type's own form. */
export const mayBeOtherForm = ({ length }: RecordType, blank: number): Code =>
  js`e - s !== ${length} || b[e - 1] === ${blank}`;

/** `fits` tests the type of the line from `s` on, in data that ends at `e`. */
export function sweepCode(code: RecordCode, record: RecordType, fits: Code, { inline }: Parts): Code {
  const { layout, dialect, sink } = code;
  const { filler, extra } = layout.framing as FixedFraming;
  const blank = byteOf(sink.charset, ' ');
  return js`function ${variable(js`sweep`, record.index)}(batch, view, last, stop, covered) {
    ${rowsCode(record)} ${FIELD_VARIABLES}
    const b = batch.bytes, { index } = batch, { records } = rows;
    const room = Math.min(index.length / ${ENTRY}, ${MAX_BATCH_RECORDS}) - batch.count;
    const rowsEnd = Math.min(rows.count + room | 0, records.length | 0), startsEnd = Math.min(stop | 0, last - covered | 0);
    let s = batch.used | 0, line = batch.lines | 0, count = batch.count | 0, row = rows.count | 0, spoiled = 0;
    for (; row < rowsEnd && s < startsEnd; row++, count++, line++) {
      let e = last, p = s, lineEnd = s + covered;
      const first = view.getUint8(s);
      if (first === ${blank} ${filler ? js`|| first === ${byteOf(sink.charset, filler.character)}` : nothing} || !(${fits})) break;
      if (view.getUint8(lineEnd) !== ${dialect.newline}) lineEnd = ${findNewline}(view, lineEnd, ${dialect.newline});
      e = lineEnd - +(view.getUint8(lineEnd - 1) === 13) | 0;
      if (lineEnd === last || lineEnd - s > ${layout.limits.recordBytes} || e === s || view.getUint8(e - 1) === 13) break;
      ${record.forms.length > 0 ? js`if (${mayBeOtherForm(record, blank)}) break;` : nothing}
      const at = count * ${ENTRY} & ${PLACE_BITS};
      index[at] = ${record.index}; index[at + 1] = row; index[at + 2] = s; index[at + 3] = e; index[at + 4] = line; index[at + 5] = 0;
      records[row] = count;
      ${placeCode(record, code.values)} ${inline}
      if (${sink}.strayed === true ${extra === 'reject' ? js`|| p < e && !${isAll}(b, p, e, ${blank})` : nothing}) { spoiled = 1; break; }
      s = lineEnd + 1;
    }
    batch.used = s; batch.lines = line; batch.count = count + spoiled; rows.count = row + spoiled;
    ${sink}.truncate(count);
  }`;
}
