import type * as z from 'zod';
import { Failure } from '../finding/failure.ts';
import type { Context } from './context.ts';

/** The least that a caller must be. Whoever runs the CLI owns the workspace, and so is all three. */
export type Role = 'viewer' | 'operator' | 'admin';

/** How work that ran to its end went. Work that could not run throws a `Failure` instead. */
export type Outcome = 'well' | 'refused' | 'usage' | 'outside';

/** One thing that Waybill can be asked to do, whoever asks. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Result = unknown> {
  readonly summary: string;
  readonly role: Role;
  /** Each key's `describe` text is its help. On the command line `dryRun` is `--dry-run`. */
  readonly input: Input;
  /** The result is plain data, which `--json` prints, or else pages that can be read until the context closes. */
  run(input: z.output<Input>, context: Context): Promise<Result>;
  /** Absent where any result means that all is well. */
  outcome?(result: NoInfer<Result>): Outcome;
}

export function operation<Input extends z.ZodObject, Result>(
  declared: Operation<Input, Result>,
): Operation<Input, Result> {
  return declared;
}

/** Checks an input and runs the operation. `spell` gives a key as the caller would have written it. */
export async function perform<Input extends z.ZodObject, Result>(
  asked: Operation<Input, Result>,
  input: unknown,
  context: Context,
  spell: (key: string) => string = (key) => key,
): Promise<Result> {
  const parsed = asked.input.safeParse(input);
  if (parsed.success) return asked.run(parsed.data, context);
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length === 0 ? message : `${spell(String(path[0]))}: ${message}`,
  );
  throw new Failure('usage', faults.join('\n'));
}
