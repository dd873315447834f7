import type { Operator } from './operator.ts';
import { arithmetic } from './operators/arithmetic.ts';
import { checkDigits } from './operators/check-digits.ts';
import { dates } from './operators/dates.ts';
import { logic } from './operators/logic.ts';
import { text } from './operators/text.ts';
import { userFunctions } from './user-function.ts';

/** The closed table: everything that an expression can do, with its type rule, its JavaScript and its SQL. */
export const operators: ReadonlyMap<string, Operator> = new Map(
  Object.entries({ ...logic, ...arithmetic, ...text, ...dates, ...checkDigits, ...userFunctions }),
);
