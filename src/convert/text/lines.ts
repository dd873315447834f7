// Compiles the code that writes records as lines of text. A format gives the code for each part of a line, which
// writes to `out` from `at` on, and may read `batch`, `record` and the row whose first cell is `c`.
import { type Batch, ENTRY, HEAP, ROW, type Rows, TYPE, VALUE, wideNumber } from '../../codec/batch.ts';
import type { Field, FieldType, RecordType } from '../../contract/model.ts';
import { type Code, js, run, variable } from '../../expression/code.ts';
import { valueText } from '../../expression/value.ts';
import { putAscii, SPELLERS } from '../spelling.ts';
import type { Encoder } from '../table.ts';

export interface Line {
  readonly type: RecordType;
  readonly parts: readonly Code[];
  /** The most bytes that it takes, apart from its cells. */
  readonly bytes: number;
}

/** Writes a cell's text, in at most `LONGEST_ESCAPE` bytes for each of its own and a few more. */
export type PutText = (out: DataView, at: number, source: DataView, start: number, end: number) => number;

/** `\u001f` */
const LONGEST_ESCAPE = 6;
/** Bytes enough for any value with its quotes, apart from its digits or its text. */
export const CELL_BYTES = 32;
/** V8 inlines only so much into one function, and never optimises a very long one. */
const PARTS_AT_ONCE = 6;

/** Fixed text, written eight bytes at a time as the float that has those bytes. What follows covers any excess. */
export function literalCode(text: string): Code {
  const length = Buffer.byteLength(text);
  const padded = Buffer.alloc(length + 7, text);
  const stores: Code[] = [];
  for (let at = 0; at < length; ) {
    const float = padded.readDoubleLE(at);
    // A NaN would not keep its bytes.
    const isLong = length - at > 4 && !Number.isNaN(float);
    if (isLong) stores.push(js`out.setFloat64(at + ${at}, ${float}, true);`);
    else stores.push(js`out.setInt32(at + ${at}, ${padded.readInt32LE(at)}, true);`);
    at += isLong ? 8 : 4;
  }
  return js`${stores} at += ${length};`;
}

export const stateCode = ({ cell }: Field): Code => js`states[c + ${cell}]`;

export function textCode(field: Field, put: PutText): Code {
  const span = js`spans[2 * c + ${2 * field.cell}], spans[2 * c + ${2 * field.cell + 1}]`;
  return js`at = ${put}(out, at, ${stateCode(field)} === ${VALUE} ? bytes : heap, ${span});`;
}

/** For a cell of any other kind whose state is `VALUE`. */
export function narrowCode({ cell, type }: Field): Code {
  const number = js`numbers[c + ${cell}]`;
  if (type.kind === 'flag' || type.kind === 'text')
    return js`if (${number} === 1) { ${literalCode('true')} } else { ${literalCode('false')} }`;
  return js`at = ${SPELLERS[type.kind]}(out, at, ${number}, ${type.scale});`;
}

const putWide = (out: DataView, at: number, batch: Batch, rows: Rows, cell: number, type: FieldType): number =>
  putAscii(out, at, valueText(wideNumber(batch, rows, cell), type));

/** The same, where its state is `HEAP`. */
export const wideCode = ({ cell, type }: Field): Code =>
  js`at = ${putWide}(out, at, batch, rows, c + ${cell}, ${type});`;

function mostBytes({ type, bytes }: Line): Code {
  const texts = type.fields.filter((field) => field.type.kind === 'text');
  const fixed = type.fields.reduce((sum, field) => sum + CELL_BYTES + Math.min(field.type.precision, 38), bytes);
  const lengths = texts.map(
    (field) =>
      js`if (${stateCode(field)} <= ${HEAP}) text += spans[2 * c + ${2 * field.cell + 1}] - spans[2 * c + ${2 * field.cell}];`,
  );
  return js`let text = 0; ${lengths} const most = ${fixed} + ${LONGEST_ESCAPE} * text;`;
}

function lineCode(line: Line): Code {
  const { index, fields } = line.type;
  const starts = Array.from({ length: Math.ceil(line.parts.length / PARTS_AT_ONCE) }, (_, at) => at * PARTS_AT_ONCE);
  const name = (start: number): Code => variable(js`parts`, index, start);
  const parts = starts.map(
    (start) => js`function ${name(start)}(out, at, batch, record, rows, c, bytes, heap) {
      const { states, numbers, spans } = rows;
      ${line.parts.slice(start, start + PARTS_AT_ONCE)}
      return at;
    }`,
  );
  return js`${parts}
    function ${variable(js`line`, index)}(room, at, batch, record, bytes, heap) {
      const rows = batch.rows[${index}], { states, spans } = rows;
      const c = batch.index[record * ${ENTRY} + ${ROW}] * ${fields.length};
      ${mostBytes(line)}
      room.reserve(at, most);
      const out = room.view;
      ${starts.map((start) => js`at = ${name(start)}(out, at, batch, record, rows, c, bytes, heap);`)}
      return at;
    }`;
}

/** Writes the records of these types, in the file's order. */
export function linesEncoder(lines: readonly Line[]): Encoder {
  const cases = lines.map(
    ({ type }) =>
      js`case ${type.index}: at = ${variable(js`line`, type.index)}(room, at, batch, record, bytes, heap); break;`,
  );
  return run(js`${lines.map(lineCode)}
    return (batch, room, start) => {
      const { index, count } = batch, bytes = new DataView(batch.bytes.buffer), heap = new DataView(batch.heap.buffer);
      let at = start;
      for (let record = 0; record < count; record++) switch (index[record * ${ENTRY} + ${TYPE}]) { ${cases} }
      return { start, end: at };
    };`);
}
