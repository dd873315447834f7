// UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe before it, unless it is for a loader.
import { HEAP, VALUE, viewOf } from '../../codec/batch.ts';
import type { Field, Layout } from '../../contract/model.ts';
import { type Code, js } from '../../expression/code.ts';
import type { Plain } from '../../store/store.ts';
import { putInteger } from '../spelling.ts';
import { type Encoder, lineageValue, recordOf, type Table } from '../table.ts';
import { CELL_BYTES, linesEncoder, narrowCode, type PutText, stateCode, textCode, wideCode } from './lines.ts';
import { copyUnmarked, marksOf } from './marks.ts';

const NEWLINE = 0x0a;
const SPACE = 0x20;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const COMMA = 0x2c;

/** Semicolons and tabs too, since a spreadsheet in another locale splits on them. */
const needsQuotes = marksOf(Buffer.from('",;\t\r\n'));
/** 0xEF starts the full-width signs, which Japanese Excel also takes for a formula. */
const mayStartFormula = marksOf(Buffer.from('=+-@\t\r\n\xef', 'latin1'));
const formula = /^(?![+-]\d+(\.\d+)?$)[=+\-@\t\r\n＝＋－＠]/;

/** Whether a spreadsheet would run this text. A signed number is left alone: it can only be read as that number. */
function runsAsFormula(source: DataView, start: number, end: number): boolean {
  let first = start;
  while (first < end && source.getUint8(first) === SPACE) first++;
  if (first === end || !mayStartFormula[source.getUint8(first)]) return false;
  return formula.test(Buffer.from(source.buffer, source.byteOffset + first, end - first).toString());
}

function putQuoted(out: DataView, at: number, source: DataView, start: number, end: number, guard: boolean): number {
  let next = at;
  out.setUint8(next++, QUOTE);
  if (guard) out.setUint8(next++, APOSTROPHE);
  for (let index = start; index < end; index++) {
    const byte = source.getUint8(index);
    out.setUint8(next++, byte);
    if (byte === QUOTE) out.setUint8(next++, QUOTE);
  }
  out.setUint8(next, QUOTE);
  return next + 1;
}

/** Empty text is quoted, to tell it from no value. */
function putText(out: DataView, at: number, source: DataView, start: number, end: number, guard = false): number {
  const first = guard ? at + 1 : at;
  if (guard) out.setUint8(at, APOSTROPHE);
  if (start < end && copyUnmarked(out, first, source, start, end, needsQuotes)) return first + end - start;
  return putQuoted(out, at, source, start, end, guard);
}

const putGuarded: PutText = (out, at, source, start, end) =>
  putText(out, at, source, start, end, runsAsFormula(source, start, end));

function cellCode(field: Field, put: PutText): Code {
  const state = stateCode(field);
  if (field.type.kind === 'text') return js`if (${state} <= ${HEAP}) { ${textCode(field, put)} }`;
  return js`if (${state} === ${VALUE}) { ${narrowCode(field)} } else if (${state} === ${HEAP}) { ${wideCode(field)} }`;
}

export function csvEncoder(layout: Layout, table: Table): Encoder {
  const type = recordOf(layout, table);
  const cells = [
    ...table.lineage.map(
      (lineage) => js`{
        const value = ${lineageValue}(${table}, batch, record, ${lineage});
        if (value > 0) at = ${putInteger}(out, at, value);
      }`,
    ),
    ...type.fields.map((field) => cellCode(field, table.forLoader ? putText : putGuarded)),
  ];
  const parts = cells.map((cell, at) => js`${cell} out.setUint8(at++, ${at < cells.length - 1 ? COMMA : NEWLINE});`);
  return linesEncoder([{ type, parts, bytes: CELL_BYTES * table.lineage.length }]);
}

/** Lines for rows that are in no batch, such as a header or a query's. */
export function csvLines(rows: readonly (readonly Plain[])[]): Uint8Array {
  const cells = rows.map((row) => row.map((value) => (value === null ? null : Buffer.from(String(value)))));
  const bytes = new Uint8Array(cells.flat().reduce((room, cell) => room + 2 * (cell?.length ?? 0) + 4, 0));
  const out = viewOf(bytes);
  let at = 0;
  for (const row of cells) {
    for (const cell of row) {
      if (cell) at = putGuarded(out, at, viewOf(cell), 0, cell.length);
      bytes[at++] = COMMA;
    }
    bytes[at - 1] = NEWLINE;
  }
  return bytes.subarray(0, at);
}
