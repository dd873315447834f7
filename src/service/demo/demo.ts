import * as z from 'zod';
import { Failure } from '../../finding/failure.ts';
import type { Context } from '../../operations/context.ts';
import { operation } from '../../operations/operation.ts';
import type { Status } from '../../operations/watch/status.ts';
import type { Listening } from '../../server/host.ts';
import { type Log, openLog } from '../log.ts';
import { runJobs } from '../runner.ts';
import { listenKeys } from '../serve.ts';
import { stopSignal } from '../stop.ts';
import { type Exercise, findScripts } from './scripts.ts';
import { demoFolder, playAll, type Stage, setStage } from './stage.ts';

export interface Demo {
  /** It holds a workspace for each example. */
  readonly directory: string;
  /** Whether that is removed when the demo ends. */
  readonly temporary: boolean;
  readonly workspaces: readonly { readonly name: string; readonly description: string; readonly status: Status }[];
  readonly exercises: readonly (Exercise & { readonly workspace: string })[];
  /** The console's address, and the same with the token that opens it. Null with `--exit`. */
  readonly url: string | null;
  readonly link: string | null;
  /** Resolves when it has been asked to stop, and has. */
  readonly stopped: Promise<unknown>;
}

/** The console's page for all the workspaces. */
const FIRST_PAGE = '#/overview';

/** Closing the terminal stops it as Ctrl-C does, so that its folder is cleared then too. */
function stopOrHangUp(context: Context, log: Log): AbortSignal {
  const onHangUp = (): boolean => process.kill(process.pid, 'SIGTERM');
  process.once('SIGHUP', onHangUp);
  context.defer(() => process.off('SIGHUP', onHangUp));
  return stopSignal(context, log);
}

async function listenFor(context: Context, stages: readonly Stage[], port: number | undefined, logger: Log) {
  const { listen } = await import('../../server/listen.ts');
  const listening: Listening = await listen(stages[0]!.host, { port, logger, siblings: stages });
  context.defer(listening.close);
  return listening;
}

export const demo = operation({
  summary: 'Run a week of every example, and serve them in one console with three faults to put right.',
  role: 'admin',
  input: z.strictObject({
    dir: z.string().min(1).optional().describe('a new folder to keep the workspaces in (default: a temporary one)'),
    exit: z.boolean().default(false).describe("print the day's summary and stop"),
    port: listenKeys.port,
  }),

  async run({ dir, exit, port }, context): Promise<Demo> {
    const log = (await openLog()).child({}, { level: 'warn' });
    const signal = stopOrHangUp(context, log);
    const directory = demoFolder(context, dir);
    const stages: Stage[] = [];
    for (const script of await findScripts()) stages.push(await setStage(context, script, directory, log));
    // Before the week is played, so that nobody waits to learn that the port is taken.
    const listening = exit ? undefined : await listenFor(context, stages, port, log);
    context.caller.notice(`Running the last week of ${stages.length} examples, from their first files to this morning`);
    const statuses = await playAll(context, stages, signal).catch((error: unknown) => {
      throw signal.aborted ? new Failure('outside', 'The demo was stopped before it was ready') : error;
    });
    const serving = listening ? stages : [];
    for (const { host } of serving) await host.start();
    if (listening) signal.addEventListener('abort', listening.close);
    return {
      directory,
      temporary: dir === undefined,
      workspaces: stages.map(({ name, description }, at) => ({ name, description, status: statuses[at]! })),
      exercises: stages.flatMap(({ name, exercise }) => (exercise ? { workspace: name, ...exercise } : [])),
      url: listening?.url ?? null,
      link: listening ? listening.link + FIRST_PAGE : null,
      stopped: Promise.all(serving.map(({ host }) => runJobs(host, signal))),
    };
  },
});
