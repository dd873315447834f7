import type * as z from 'zod';
import type { Operation } from '../operations/operation.ts';
import type { Line } from './terminal/line.ts';
import type { Screen } from './terminal/screen.ts';

/** An operation as the terminal sees it. */
export interface Command<Input extends z.ZodObject = z.ZodObject, Result = unknown, Key extends string = string> {
  readonly operation: Operation<Input, Result>;
  /** The keys of the input that are given by position. Every other key is an option. */
  readonly positional: readonly Key[];
  /** Whole command lines, for `--help`. */
  readonly examples: readonly string[];
  /** The result, for a person. */
  draw(result: NoInfer<Result>, screen: Screen): Line[];
}

export function command<Input extends z.ZodObject, Result>(
  declared: Command<Input, Result, keyof Input['shape'] & string>,
): Command {
  return declared;
}
