import { ContractFailure, type Failure } from '../finding/failure.ts';
import type { Outcome } from '../operations/operation.ts';
import { explained } from '../operations/system-failure.ts';
import { drawError, drawProblem } from './terminal/diagnostic.ts';
import { jsonText } from './terminal/json.ts';
import type { Line } from './terminal/line.ts';
import { print, type Screen, send } from './terminal/screen.ts';

export const exitStatuses: Readonly<Record<Outcome, number>> = { well: 0, refused: 1, usage: 2, outside: 3 };

/** Whether the reader of stdout has gone, as `head` does once it has enough. */
export function isClosedPipe(error: unknown): boolean {
  return error instanceof Error && (error as NodeJS.ErrnoException).code === 'EPIPE';
}

function drawFailure(failure: Failure, screen: Screen): Line[] {
  if (!(failure instanceof ContractFailure)) return drawError(failure.message);
  return failure.problems.flatMap((problem) => drawProblem(problem, screen)).slice(0, -1);
}

/** Tells the user why a command could not do its work, and gives the exit status. */
export async function reportError(error: unknown, json: boolean): Promise<number> {
  const failure = explained(error);
  const { kind, message } = failure;
  const problems = failure instanceof ContractFailure ? failure.problems : undefined;
  // The error may be that these streams cannot be written, and then the status is all that can be said.
  await Promise.allSettled([
    print(process.stderr, (screen) => drawFailure(failure, screen)),
    json && send(process.stdout, jsonText({ error: { kind, message, problems } })),
  ]);
  return exitStatuses[kind];
}
