import type { Field } from '../contract/model.ts';
import { type Code, js, variable } from '../expression/code.ts';
import { HEAP, INVALID, VALUE } from './batch.ts';
import { textIn, wideIn } from './memory.ts';

/** The variable that holds a field's latest value: null if it is empty or absent, and undefined if it is invalid. */
export const register = (record: number, field: Field): Code => variable(js`field`, record, field.cell);

/** Code for a cell's value in that form. It needs `batch`, `rows` and `row`, and a variable `state`. */
export function cellCode(field: Field): Code {
  const at = js`row * rows.stride + ${field.cell}`;
  const state = js`(state = rows.states[row * rows.width + ${field.cell}])`;
  const otherwise = js`state === ${INVALID} ? undefined : null`;
  if (field.type.kind === 'text')
    return js`(${state} <= ${HEAP} ? ${textIn}(batch, rows, ${at}, state) : ${otherwise})`;
  if (field.type.kind === 'flag') return js`(${state} === ${VALUE} ? rows.numbers[${at}] === 1 : ${otherwise})`;
  return js`(${state} === ${VALUE} ? rows.numbers[${at}] : state === ${HEAP} ? ${wideIn}(batch, rows, ${at}) : ${otherwise})`;
}
