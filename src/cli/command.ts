import type * as z from 'zod';
import type { Operation } from '../operations/operation.ts';
import type { Line } from './terminal/line.ts';
import type { Screen } from './terminal/screen.ts';

interface Syntax<Input extends z.ZodObject, Result, Key> {
  readonly operation: Operation<Input, Result>;
  /** The keys of the input that are given by position. Every other key is an option. */
  readonly positional: readonly Key[];
  /** Whole command lines, for `--help`. */
  readonly examples: readonly string[];
}

interface Drawn<Result> {
  /** The result, for a person. */
  draw(result: Result, screen: Screen): Line[];
}

interface Paged<Result> {
  /** A result too large to hold, in pieces, for a person or as JSON. Its operation's context is still open. */
  pages(result: Result, screen: Screen, json: boolean): AsyncIterable<Line[]>;
}

/** An operation as the terminal sees it. */
export type Command<Input extends z.ZodObject = z.ZodObject, Result = unknown> = Syntax<Input, Result, string> &
  (Drawn<Result> | Paged<Result>);

export function command<Input extends z.ZodObject, Result>(
  declared: Syntax<Input, Result, keyof Input['shape'] & string> & NoInfer<Drawn<Result> | Paged<Result>>,
): Command<Input, Result> {
  return declared;
}
