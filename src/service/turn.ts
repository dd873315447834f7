// One turn of a service: the jobs of a pass that are due for one interface.

import { millisecondsOf } from '../contract/duration.ts';
import type { Interface } from '../contract/interface/model.ts';
import type { Engine } from '../engine/engine.ts';
import type { Job } from '../engine/pass/job.ts';
import { plan } from '../engine/pass/plan.ts';
import type { TaskName } from '../engine/pass/tasks.ts';
import type { Context } from '../operations/context.ts';
import { changedFiles, doJob, type Fault, faultOf } from '../operations/exchange/pass.ts';
import { withEngine } from '../operations/premises/engine.ts';
import { announce, heartbeat } from '../operations/watch/announce.ts';
import { pausesOf } from '../store/ledger/pauses.ts';
import { logFault, logFile } from './log.ts';
import { type Beat, type Effort, isDue, nextBeat, type Pace, type Rhythm } from './pace.ts';
import type { Service } from './service.ts';

const SEEKERS: readonly TaskName[] = ['send', 'collect'];
const HEARTBEAT_MILLISECONDS = 60_000;

export function rhythmOf({ edition }: Service): Rhythm {
  const { local, remote } = edition.workspace.settings().poll;
  return { local: millisecondsOf(local), remote: millisecondsOf(remote) };
}

type Work = (engine: Engine, context: Context) => Promise<readonly Fault[]>;

/** Does some work, logs what it changed and what went wrong, and never throws. */
export async function exert(
  service: Service,
  job: Pick<Fault, 'task' | 'interface'>,
  signal: AbortSignal,
  work: Work,
): Promise<Omit<Effort, 'seeks'>> {
  const started = performance.now();
  let [acted, remote] = [false, false];
  const observed = async (engine: Engine, context: Context): Promise<readonly Fault[]> => {
    const endpoint: Engine['endpoint'] = async (name) => {
      const opened = await engine.endpoint(name);
      remote ||= !opened.transport.pathOf;
      return opened;
    };
    const faults = await work({ ...engine, endpoint }, context);
    acted = engine.acts.length > 0;
    for (const file of await changedFiles(engine)) logFile(service.log, file);
    return faults;
  };
  const faults = await service
    .within(
      async (context) =>
        withEngine(
          context,
          await service.store(),
          { kind: 'serve', dryRun: false, routine: true, givesWay: true },
          (engine) => observed(engine, context),
        ),
      signal,
    )
    .catch((error: unknown) => [faultOf(job, error)]);
  if (!signal.aborted) for (const fault of faults) logFault(service.log, fault);
  return { failed: faults.length > 0, acted, remote, took: performance.now() - started };
}

async function jobsOf(service: Service, contract: Interface): Promise<Job[]> {
  return plan([contract], await (await service.store()).transaction(pausesOf, { mode: 'read-only' }));
}

/** Gives the pace for the next turn. */
export async function interfaceTurn(
  service: Service,
  name: string,
  pace: Pace,
  signal: AbortSignal,
  share?: Engine['share'],
): Promise<Pace> {
  const contract = service.edition.interfaces.get(name);
  if (!contract) return {};
  const next: Record<string, Beat> = {};
  let prompted = false;
  for (const job of await jobsOf(service, contract)) {
    const beat = pace[job.task];
    if (beat) next[job.task] = beat;
    if (signal.aborted || !isDue(beat, prompted, Date.now())) continue;
    const effort = await exert(service, job, signal, (engine) => doJob({ ...engine, share }, contract, job));
    prompted ||= effort.acted;
    const every = job.task === 'collect' ? contract.receive?.everyMilliseconds : undefined;
    const rhythm = every === undefined ? rhythmOf(service) : { local: every, remote: every };
    next[job.task] = nextBeat(beat, { ...effort, seeks: SEEKERS.includes(job.task) }, rhythm, Date.now());
  }
  return next;
}

/** The work that belongs to no one interface. */
export async function workspaceTurn(service: Service, pace: Pace, signal: AbortSignal): Promise<Pace> {
  const next = { ...pace };
  const attempt = (task: string, work: Work) => exert(service, { task, interface: null }, signal, work);
  if (isDue(pace.announce, false, Date.now())) {
    const effort = await attempt('announce', (engine, context) => announce(context, engine));
    next.announce = nextBeat(pace.announce, { ...effort, seeks: true }, rhythmOf(service), Date.now());
  }
  if (isDue(pace.heartbeat, false, Date.now())) {
    await attempt('heartbeat', (_, context) => heartbeat(context));
    next.heartbeat = { failures: 0, due: Date.now() + HEARTBEAT_MILLISECONDS };
  }
  return next;
}

/** In milliseconds. A pause, or its end, is noticed within a few polls whatever is due. */
export function restAfter(service: Service, pace: Pace): number {
  const soonest = Math.min(...Object.values(pace).map(({ due }) => due - Date.now()));
  return Math.max(0, Math.min(soonest, 4 * rhythmOf(service).local));
}
