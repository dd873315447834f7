// Calls from an expression to a function that the user wrote.
import { js } from './code.ts';
import { type Exact, exact } from './exact.ts';
import type { Operators } from './operator.ts';
import type { Call, Callee } from './tree.ts';
import { type FieldValue, fieldValue, parseValue, type Value, type ValueType } from './value.ts';

/** It takes values as a record has them. Its parameters are the user's to declare. */
export type UserFunction = (...values: never[]) => unknown;

/** Kept beside the model, which stays plain data for the workers. They only decode, and so never make a call. */
const finders = new WeakMap<Callee, () => UserFunction>();

/** `find` may load code, so it is not asked until a file is to be judged. */
export function declareFunction(name: string, type: ValueType, find: () => UserFunction): Callee {
  const callee = { name, type };
  finders.set(callee, find);
  return callee;
}

export const functionOf = (callee: Callee): UserFunction => finders.get(callee)!();

/** A fault in the user's code, and not in the file. `detail` may quote a value. */
export class FunctionFault extends Error {
  readonly call: Call<unknown>;
  readonly detail: string;

  constructor(call: Call<unknown>, what: string, detail: string, options?: ErrorOptions) {
    super(`the function \`${call.callee!.name}\` ${what}`, options);
    this.call = call;
    this.detail = detail;
  }
}

const WANTED: Readonly<Record<ValueType['kind'], string>> = {
  text: 'a string',
  integer: 'a whole number',
  decimal: 'a decimal in a string',
  date: 'a date such as "2027-03-01"',
  time: 'a time such as "09:30:00"',
  timestamp: 'a timestamp such as "2027-03-01T09:30:00"',
  flag: 'true or false',
  null: 'null',
};

function wholeNumber(result: unknown): Exact | undefined {
  if (typeof result === 'bigint') return exact(result);
  return Number.isSafeInteger(result) ? (result as number) + 0 : undefined;
}

/** Undefined if the result is not of this type. A check must answer, since null would pass it. */
function heldTo(type: ValueType, result: unknown): Value | undefined {
  if (type.kind === 'flag') return typeof result === 'boolean' ? result : undefined;
  if (result === null) return null;
  if (type.kind === 'integer') return wholeNumber(result);
  if (typeof result !== 'string' || result.includes('\0') || !result.isWellFormed()) return undefined;
  return parseValue(result, type);
}

function wrongResult(call: Call<unknown>, result: unknown): FunctionFault {
  if (result instanceof Promise) {
    // Nobody else can hear it fail, and unheard it would end the process.
    result.catch(() => {});
    return new FunctionFault(call, 'is async, and must give its result at once', '');
  }
  const { kind, scale } = call.type;
  const wanted = WANTED[kind] + (kind === 'decimal' ? `, with up to ${scale} places` : '');
  const isShown = typeof result !== 'object' || result === null;
  const given = typeof result === 'string' ? JSON.stringify(result) : isShown ? String(result) : 'an object';
  return new FunctionFault(call, `did not give ${wanted}`, `it gave ${given}`);
}

function caller(call: Call<unknown>): (...values: NonNullable<Value>[]) => Value {
  const own = functionOf(call.callee!) as (...values: FieldValue[]) => unknown;
  return (...values) => {
    let result: unknown;
    try {
      result = own(...values.map((value, i) => fieldValue(value, call.args[i]!.type)));
    } catch (cause) {
      throw new FunctionFault(call, 'threw an error', cause instanceof Error ? cause.message : String(cause), {
        cause,
      });
    }
    const value = heldTo(call.type, result);
    if (value === undefined) throw wrongResult(call, result);
    return value;
  };
}

export const userFunctions: Operators = {
  'user function': {
    takes: 'any values',
    // The contract declares its type.
    type: () => undefined,
    js: (args, call) => js`${caller(call)}(${args.map((arg) => js`${arg},`)})`,
  },
};
