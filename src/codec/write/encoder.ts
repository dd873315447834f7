// What the encoders of all formats share.
import type { Field, RecordType } from '../../contract/model.ts';
import { type Code, js } from '../../expression/code.ts';
import { type Batch, HEAP, VALUE } from '../batch.ts';
import { rowCode } from '../registers.ts';
import { codecs } from '../types/value.ts';
import type { Output } from './output.ts';

/** V8 inlines little into a long function, and will not optimise a very long one. */
const FIELDS_IN_A_PART = 12;

/** Turns judged batches into a format's bytes, in its `Output`. */
export interface Encoder {
  /** Forgets the last file, and writes what opens the next. */
  start(): void;
  encode(batch: Batch): void;
  finish(): void;
  /** Whether it will still read cells of this batch. */
  holds?(batch: Batch): boolean;
}

export const hasValue = (field: Field): Code => js`states[c + ${field.cell}] <= ${HEAP}`;

/** Writes a number, date or flag by its fast path and then runs `after`; or else runs `exact`. */
export function putValue(output: Output, field: Field, width: number | undefined, after: Code, exact: Code): Code {
  const put =
    field.cell < 0 || field.means.length
      ? undefined
      : codecs[field.type.kind].put?.(field, output.dialect.habits, width);
  if (!put) return js`{ ${exact} }`;
  return js`done: { fast: { if (states[c + ${field.cell}] !== ${VALUE}) break fast; const v = numbers[c + ${field.cell}]; { ${put} } ${after} break done; } ${exact} }`;
}

/** Follows whatever may have moved the output to a larger buffer. */
export const refresh = (output: Output): Code => js`out = ${output}.bytes; view = ${output}.view;`;

/** What the code for a field may use, given `row` and `o`. */
export function prologue(output: Output, record: RecordType): Code {
  return js`const { batch } = ${output}; ${rowCode(record, true)} let out = ${output}.reserve(o), { view } = ${output}, size;`;
}

export const inParts = <T>(items: readonly T[]): T[][] =>
  Array.from({ length: Math.ceil(items.length / FIELDS_IN_A_PART) }, (_, part) =>
    items.slice(part * FIELDS_IN_A_PART, (part + 1) * FIELDS_IN_A_PART),
  );
