import { type Batch, HEAP, VALUE } from '../codec/batch.ts';
import { cellBytes, putCell, textBytes, textCellsOf } from './cells.ts';
import { type Converter, OutputBuffer, type Sink } from './converter.ts';
import { putNumber } from './spelling.ts';
import { columnNames, lineageValue, type Table } from './table.ts';

const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const COMMA = 0x2c;
const NEWLINE = 0x0a;
const SPACE = 0x20;

function byteSet(characters: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const byte of Buffer.from(characters, 'latin1')) set[byte] = 1;
  return set;
}

/** Semicolons and tabs too, since a spreadsheet in another locale splits on them. */
const needsQuotes = byteSet('",;\t\r\n');
/** 0xEF starts the full-width signs, which Japanese Excel also takes for a formula. */
const mayStartFormula = byteSet('=+-@\t\r\n\xef');
const formula = /^(?![+-]\d+(\.\d+)?$)[=+\-@\t\r\n＝＋－＠]/;

/** Whether a spreadsheet would run this text. A signed number is left alone: it can only be read as that number. */
function runsAsFormula(source: Buffer, start: number, end: number): boolean {
  let first = start;
  while (first < end && source[first] === SPACE) first++;
  return first < end && mayStartFormula[source[first]!] === 1 && formula.test(source.toString('utf8', first, end));
}

export function putText(
  out: Uint8Array,
  at: number,
  source: Buffer,
  start: number,
  end: number,
  guarded = true,
): number {
  let quoted = start === end ? 1 : 0;
  for (let index = start; index < end; index++) quoted |= needsQuotes[source[index]!]!;
  let next = at;
  if (quoted) out[next++] = QUOTE;
  if (guarded && runsAsFormula(source, start, end)) out[next++] = APOSTROPHE;
  for (let index = start; index < end; index++) {
    const byte = source[index]!;
    out[next++] = byte;
    if (byte === QUOTE) out[next++] = QUOTE;
  }
  if (quoted) out[next++] = QUOTE;
  return next;
}

/** UTF-8 with a header row. Text that a spreadsheet would run as a formula gets an apostrophe before it. */
export function csvConverter(table: Table, sink: Sink): Converter {
  const { type, lineage } = table;
  const textCells = textCellsOf(type.fields);
  const rowBytes = type.fields.reduce((sum, field) => sum + cellBytes(field), 18 * lineage.length);
  const buffer = new OutputBuffer();
  let at = 0;

  function putHeader(): void {
    for (const name of columnNames(table).map((text) => Buffer.from(text))) {
      buffer.reserve(at, 2 * name.length + 4);
      at = putText(buffer.bytes, at, name, 0, name.length);
      buffer.bytes[at++] = COMMA;
    }
    buffer.bytes[at - 1] = NEWLINE;
  }

  function putRow(start: number, batch: Batch, row: number): number {
    const rows = batch.rows[type.index]!;
    const base = row * rows.stride;
    buffer.reserve(start, rowBytes + 2 * textBytes(rows, base, textCells));
    const out = buffer.bytes;
    let next = start;
    for (const column of lineage) {
      const value = lineageValue(table, batch, rows.records[row]!, column);
      if (value > 0) next = putNumber(out, next, value, 0);
      out[next++] = COMMA;
    }
    for (const field of type.fields) {
      const cell = base + field.cell;
      const state = rows.states[cell]!;
      if (state <= HEAP && field.type.kind === 'text') {
        const source = state === VALUE ? batch.bytes : batch.heap;
        next = putText(out, next, source, rows.spans[2 * cell]!, rows.spans[2 * cell + 1]!, !table.forLoader);
      } else if (state <= HEAP) {
        next = putCell(out, next, batch, rows, cell, field);
      }
      out[next++] = COMMA;
    }
    out[next - 1] = NEWLINE;
    return next;
  }

  function flush(): Promise<void> {
    const bytes = buffer.bytes.subarray(0, at);
    at = 0;
    return sink(bytes);
  }

  putHeader();
  return {
    append(batch) {
      const { count } = batch.rows[type.index]!;
      for (let row = 0; row < count; row++) at = putRow(at, batch, row);
      return flush();
    },
    finish: flush,
  };
}
