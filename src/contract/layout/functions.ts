// The functions of the user's own that a layout declares.
import * as z from 'zod';
import { operators } from '../../expression/operators.ts';
import type { Callee } from '../../expression/tree.ts';
import { declareFunction, type UserFunction } from '../../expression/user-function.ts';
import { typeOf } from '../../expression/value.ts';
import type { Document } from '../document.ts';
import { count } from '../scalars.ts';
import { kinds, name } from './field-schema.ts';

/** Gives a module's exports, or says why it cannot. It is asked only when a function is about to be used. */
export type ModuleLoader = (module: string | undefined) => Readonly<Record<string, unknown>> | string;

const result = z.union([
  z.enum(kinds).exclude(['decimal']),
  z.strictObject({
    type: z.literal('decimal').describe('A decimal result needs its scale.'),
    scale: count.refine((scale) => scale <= 38, 'expected at most 38').describe('Its digits after the point.'),
  }),
]);

export const functionKeys = {
  module: z
    .string()
    .regex(/^\w[\w-]*$/, 'expected a name such as `accounts`, for functions/accounts.ts')
    .describe(
      "The file in the workspace's functions/ folder that exports `functions`. It runs only with --allow-code.",
    ),
  functions: z
    .record(name, result)
    .describe('Functions of your own that expressions may call, each with the type of its result.'),
};

type Source = Partial<z.output<z.ZodObject<typeof functionKeys>>>;

/** By their names in lower case, since expressions take any. */
export function compileFunctions(document: Document, source: Source, load: ModuleLoader): Map<string, Callee> {
  const callees = new Map<string, Callee>();
  for (const [own, type] of Object.entries(source.functions ?? {})) {
    const key = own.toLowerCase();
    if (operators.has(key) || callees.has(key))
      document.report(['functions', own], `there is already a function named \`${key}\``, 'key');
    const find = (): UserFunction => {
      const exported = load(source.module);
      if (typeof exported === 'string')
        throw document.failureAt([source.module === undefined ? 'functions' : 'module'], exported);
      if (Object.hasOwn(exported, own) && typeof exported[own] === 'function') return exported[own] as UserFunction;
      throw document.failureAt(['functions', own], `no function named \`${own}\` is exported or given`);
    };
    callees.set(
      key,
      declareFunction(own, typeof type === 'string' ? typeOf(type) : typeOf('decimal', type.scale), find),
    );
  }
  return callees;
}
