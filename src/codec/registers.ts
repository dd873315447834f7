import type { Field, RecordType } from '../contract/model.ts';
import { type Code, js, variable } from '../expression/code.ts';
import { HEAP, INVALID, PLACE_BITS, VALUE } from './batch.ts';
import { textIn, wideIn } from './cell-text.ts';

/** The variable that holds a field's latest value: null if it is empty or absent, and undefined if it is invalid. */
export const register = (record: number, field: Field): Code => variable(js`field`, record, field.cell);

/** Declares a type's `rows` in `batch`. */
export const rowsCode = (record: RecordType): Code =>
  js`const rows = batch.rows[${record.index}], { states, numbers } = rows; let state = 0;`;

/** Declares where `row` lies: its first state is `z`, and its first cell `c`. */
export function placeCode({ fields, ruleCells }: RecordType, values: boolean): Code {
  return js`const z = row * ${fields.length} & ${PLACE_BITS}, c = row * ${values ? fields.length : ruleCells} & ${PLACE_BITS};`;
}

/** Declares what `cellCode` needs besides `batch` and `row`. */
export const rowCode = (record: RecordType, values: boolean): Code =>
  js`${rowsCode(record)} ${placeCode(record, values)}`;

/** Code for a cell's value, in a register's form. */
export function cellCode(field: Field): Code {
  const at = js`c + ${field.cell}`;
  const state = js`(state = states[z + ${field.cell}])`;
  const otherwise = js`state === ${INVALID} ? undefined : null`;
  if (field.type.kind === 'text')
    return js`(${state} <= ${HEAP} ? ${textIn}(batch, rows, ${at}, state) : ${otherwise})`;
  if (field.type.kind === 'flag') return js`(${state} === ${VALUE} ? numbers[${at}] === 1 : ${otherwise})`;
  return js`(${state} === ${VALUE} ? numbers[${at}] : state === ${HEAP} ? ${wideIn}(batch, rows, ${at}) : ${otherwise})`;
}
