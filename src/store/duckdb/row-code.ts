// Compiles the copying of a row's usual values into a parcel. A loop for each column took four times as long, since V8
// checks each array again at every turn of a loop, but only once in straight-line code that makes no call.
import { HEAP, PLACE_BITS, VALUE } from '../../codec/batch.ts';
import { type Code, js, nothing, run, variable } from '../../expression/code.ts';
import type { Cells, VaryingSource } from '../sources.ts';
import { INLINE_BYTES, TWO_TO_32, VECTOR_ROWS, type VectorForm } from './vectors.ts';

export interface PlacedColumn {
  readonly source: VaryingSource;
  readonly form: VectorForm;
  readonly isText: boolean;
  /** Where its vector starts in a parcel, in bytes. */
  readonly offset: number;
}

/** Each column has a bit in a small integer. */
export const COLUMNS_AT_ONCE = 28;

/**
 * Copies `count` rows from the batch's row `from` to the parcel's row `to`. For each, `missed` gets the bits of the
 * columns that it has left alone: nulls, long text and numbers past 2^53 or out of range.
 */
export type CopyRows = (
  cells: readonly Cells[],
  text: readonly [bytes: DataView, heap: DataView],
  parcel: DataView,
  missed: Int32Array,
  from: number,
  to: number,
  count: number,
) => void;

/** By length, the bits of the three words that text fills. The rest must be zeros, since DuckDB compares them all. */
const MASKS = Int32Array.from({ length: 4 * (INLINE_BYTES + 1) }, (_, at) => {
  const bytes = Math.max((at >> 2) - 4 * (at & 3), 0);
  return bytes >= 4 ? -1 : (1 << (8 * bytes)) - 1;
});

function textCode(at: Code, cells: Code, cell: Code, done: Code): Code {
  const words = [0, 1, 2].map(
    (word) =>
      js`parcel.setInt32(${at} + ${4 + 4 * word}, source.getInt32(start + ${4 * word}, true) & ${MASKS}[4 * length + ${word}], true);`,
  );
  return js`const state = ${cells}.states[${cell}], start = ${cells}.spans[2 * (${cell})] & ${PLACE_BITS};
    const length = ${cells}.spans[2 * (${cell}) + 1] - start | 0, source = state === ${VALUE} ? bytes : heap;
    if (state <= ${HEAP} && length <= ${INLINE_BYTES} && start < (state === ${VALUE} ? bytesEnd : heapEnd)) {
      parcel.setInt32(${at}, length, true); ${words} ${done}
    }`;
}

function numberCode(at: Code, cells: Code, cell: Code, { width, limit }: VectorForm, done: Code): Code {
  const sign = (word: number): Code => js`parcel.setInt32(${at} + ${4 * word}, v < 0 ? -1 : 0, true);`;
  // `setInt32` keeps a number's low 32 bits.
  return js`const v = ${cells}.numbers[${cell}];
    if (${cells}.states[${cell}] === ${VALUE} && Math.abs(v) < ${Number(limit)}) {
      ${width === 1 ? js`parcel.setInt8(${at}, v);` : js`parcel.setInt32(${at}, v, true);`}
      ${width > 4 ? js`parcel.setInt32(${at} + 4, Math.floor(v / ${TWO_TO_32}), true);` : nothing}
      ${width > 8 ? [sign(2), sign(3)] : nothing} ${done}
    }`;
}

/** For up to `COLUMNS_AT_ONCE` columns, whose cells start at `first` in the list that the code is given. */
export function compileCopy(columns: readonly PlacedColumn[], first: number): CopyRows {
  // Every field's cells lie in the same arrays, and V8 need check those only once if they are reached by one name.
  const shared = columns.findIndex(({ source }) => source.of === 'value');
  const steps = columns.map(({ source, form, isText, offset }, bit) => {
    const cells = variable(js`cells`, source.of === 'value' ? shared : bit);
    const cell = source.of === 'value' ? js`c + ${source.field.cell}` : js`row`;
    const at = js`${offset} + place * ${form.width}`;
    const done = js`left -= ${2 ** bit};`;
    return js`{ ${isText ? textCode(at, cells, cell, done) : numberCode(at, cells, cell, form, done)} }`;
  });
  return run(js`return (cells, [bytes, heap], parcel, missed, from, to, count) => {
    ${columns.map((_, bit) => js`const ${variable(js`cells`, bit)} = cells[${first + bit}];`)}
    const { stride } = cells[${first + Math.max(shared, 0)}];
    const bytesEnd = bytes.byteLength - ${INLINE_BYTES}, heapEnd = heap.byteLength - ${INLINE_BYTES};
    for (let i = 0; i < count; i++) {
      const row = from + i, c = row * stride & ${PLACE_BITS}, place = to + i & ${VECTOR_ROWS - 1};
      let left = ${2 ** columns.length - 1};
      ${shared < 0 ? nothing : js`const touched = ${variable(js`cells`, shared)}.states[c] + parcel.getInt8(0);`}
      ${steps}
      missed[i] = left;
    }
  }`);
}
