import { Failure } from '../finding/failure.ts';
import { userName } from '../operations/actor.ts';
import type { Caller } from '../operations/context.ts';

/** A program owns its workspace, as whoever runs the CLI does. It is told nothing that it did not ask to hear. */
export function programCaller(given: Partial<Caller>): Caller {
  return {
    ...given,
    environment: given.environment ?? process.env,
    actor: given.actor ?? userName(),
    role: 'admin',
    progress: given.progress ?? (() => {}),
    notice: given.notice ?? (() => {}),
    output: given.output ?? (() => Promise.reject(new Failure('usage', 'this writes a file, so give `out` its path'))),
    outputIsShown: false,
  };
}
