import { ABSENT, type Batch, DETAIL, ENTRY, HEAP, lineOf, ROW, TYPE, VALUE } from '../codec/batch.ts';
import { parentNames } from '../contract/groups.ts';
import type { Field, Layout, RecordType } from '../contract/model.ts';
import { cellBytes, putCell, textBytes, textCellsOf } from './cells.ts';
import { type Converter, OutputBuffer, type Sink } from './converter.ts';
import { putAscii, putNumber } from './spelling.ts';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** `\u001f` */
const LONGEST_ESCAPE = 6;
/** Room for a line's number, a parent's name and the row's end. */
const LINEAGE_BYTES = 100;
const escapes = Array.from({ length: BACKSLASH + 1 }, (_, code) =>
  JSON.stringify(String.fromCharCode(code)).slice(1, -1),
);

/** Fixed text, held as words: keys are most of the output, and this copies four bytes of them at a time. */
interface Literal {
  readonly words: Int32Array;
  readonly length: number;
}

interface Member {
  readonly key: Literal;
  readonly field: Field;
  readonly isText: boolean;
  /** Whether JSON has a type that holds it exactly. */
  readonly bare: boolean;
}

interface Shape {
  readonly opening: Literal;
  /** By position in the structure, where the type alone does not tell which element a record was in. */
  readonly parents?: ReadonlyMap<number, Literal>;
  readonly members: readonly Member[];
  readonly textCells: readonly number[];
  /** The most bytes of a row, apart from its text. */
  readonly bytes: number;
}

function literal(text: string): Literal {
  const length = Buffer.byteLength(text);
  const padded = Buffer.alloc(length + 3, text);
  return { length, words: Int32Array.from({ length: (length + 3) >> 2 }, (_, word) => padded.readInt32LE(4 * word)) };
}

/** May write up to three bytes past its end, which whatever follows covers. */
function putLiteral(view: DataView, at: number, { words, length }: Literal): number {
  for (let word = 0; word < words.length; word++) view.setInt32(at + 4 * word, words[word]!, true);
  return at + length;
}

function putString(out: Uint8Array, at: number, source: Uint8Array, start: number, end: number): number {
  let next = at;
  out[next++] = QUOTE;
  for (let index = start; index < end; index++) {
    const byte = source[index]!;
    if (byte < 0x20 || byte === QUOTE || byte === BACKSLASH) next = putAscii(out, next, escapes[byte]!);
    else out[next++] = byte;
  }
  out[next] = QUOTE;
  return next + 1;
}

function parentsOf(layout: Layout, type: number): Shape['parents'] {
  const names = parentNames(layout, type);
  return (
    names &&
    new Map([...names].map(([position, name]) => [position, literal(name ? `,"_in":${JSON.stringify(name)}` : '')]))
  );
}

function shapeOf(layout: Layout, { index, name, fields }: RecordType): Shape {
  const opening = literal(`{"_record":${JSON.stringify(name)},"_line":`);
  const members = fields.map((field) => ({
    key: literal(`,${JSON.stringify(field.name)}:`),
    field,
    isText: field.type.kind === 'text',
    bare: field.type.kind === 'integer' || field.type.kind === 'flag',
  }));
  const bytes = members.reduce(
    (sum, { key, field }) => sum + key.length + cellBytes(field),
    opening.length + LINEAGE_BYTES,
  );
  return { opening, parents: parentsOf(layout, index), members, textCells: textCellsOf(fields), bytes };
}

function putRow(buffer: OutputBuffer, start: number, batch: Batch, record: number, shape: Shape): number {
  const rows = batch.rows[batch.index[record * ENTRY + TYPE]!]!;
  const base = batch.index[record * ENTRY + ROW]! * rows.stride;
  buffer.reserve(start, shape.bytes + LONGEST_ESCAPE * textBytes(rows, base, shape.textCells));
  const { bytes: out, view } = buffer;
  let at = putNumber(out, putLiteral(view, start, shape.opening), lineOf(batch, record), 0);
  if (shape.parents) at = putLiteral(view, at, shape.parents.get(batch.index[record * ENTRY + DETAIL]!)!);
  for (const { key, field, isText, bare } of shape.members) {
    const cell = base + field.cell;
    const state = rows.states[cell]!;
    if (state === ABSENT) continue;
    at = putLiteral(view, at, key);
    if (state > HEAP) {
      at = putAscii(out, at, 'null');
    } else if (isText) {
      const source = state === VALUE ? batch.bytes : batch.heap;
      at = putString(out, at, source, rows.spans[2 * cell]!, rows.spans[2 * cell + 1]!);
    } else if (bare && state === VALUE) {
      at = putCell(out, at, batch, rows, cell, field);
    } else {
      out[at] = QUOTE;
      at = putCell(out, at + 1, batch, rows, cell, field);
      out[at++] = QUOTE;
    }
  }
  return putAscii(out, at, '}\n');
}

/** One JSON object a line for each record of these types, in the file's order. */
export function jsonlConverter(layout: Layout, types: readonly RecordType[], sink: Sink): Converter {
  const shapes: Shape[] = [];
  for (const type of types) shapes[type.index] = shapeOf(layout, type);
  const buffer = new OutputBuffer();
  return {
    append(batch) {
      let at = 0;
      for (let record = 0; record < batch.count; record++) {
        const shape = shapes[batch.index[record * ENTRY + TYPE]!];
        if (shape !== undefined) at = putRow(buffer, at, batch, record, shape);
      }
      return sink(buffer.bytes.subarray(0, at));
    },
    finish: () => sink(new Uint8Array()),
  };
}
