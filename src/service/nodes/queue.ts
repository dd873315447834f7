// The runner for PostgreSQL. The turns are those of one machine, and go to whichever node is free.
import type { TaskList, TaskSpec, WorkerPool } from 'graphile-worker';
import { faultOf } from '../../operations/exchange/pass.ts';
import { QUEUE_SCHEMA } from '../../store/names.ts';
import { logFault } from '../log.ts';
import type { Pace } from '../pace.ts';
import { REST_AFTER_FAULT, repeat, upkeep } from '../repeat.ts';
import type { Service } from '../service.ts';
import { interfaceTurn, restAfter, workspaceTurn } from '../turn.ts';
import { type Crew, serveQueue } from './member.ts';
import { loaders, share } from './sharing.ts';

interface Turn {
  /** Null for the work that belongs to no one interface. */
  readonly interface: string | null;
  readonly pace: Pace;
}

/** Most turns wait on a server or the store, and one that hangs holds a worker until its time-out. */
const TURNS_AT_ONCE = 16;

/** Each kill of its node uses up one of a job's attempts, and a turn must outlast any number of them. */
const specOf = (name: string | null): TaskSpec => ({ jobKey: JSON.stringify(['turn', name]), maxAttempts: 32_767 });

/** A job falls due by the server's clock, so a time from a node whose clock is ahead would hold every turn back. */
const NEXT_TURN = `select from ${QUEUE_SCHEMA}.add_job('turn', $1::json, job_key => $2::text, max_attempts => $3::int,
  run_at => now() + $4::float8 * interval '1 millisecond')`;

/** Each turn queues the next under the same key, so an interface has one at a time, however many nodes there are. */
function turnTasks(service: Service, pool: () => WorkerPool, signal: AbortSignal): TaskList {
  return {
    async turn(payload, { query }) {
      const turn = payload as Turn;
      const name = turn.interface;
      // This node's contracts lack it. Any node that has it queues it again.
      if (name !== null && !service.edition.interfaces.has(name)) return;
      const pace = await (name === null
        ? workspaceTurn(service, turn.pace, signal)
        : interfaceTurn(service, name, turn.pace, signal, share)
      ).catch((error: unknown) => logFault(service.log, faultOf({ task: 'serve', interface: name }, error)));
      const rest = pace ? restAfter(service, pace) : REST_AFTER_FAULT;
      // A service that is started again should not wait out the back-off of one that was stopped.
      const next: Turn = { interface: name, pace: (!signal.aborted && pace) || {} };
      // If this fails, the next sign of life queues a turn.
      const { jobKey, maxAttempts } = specOf(name);
      await query(NEXT_TURN, [JSON.stringify(next), jobKey, maxAttempts, rest]).catch(() => {});
      // The workers look for jobs that have come due only every two seconds.
      setTimeout(() => pool()._active && !pool()._shuttingDown && pool().nudge(1), rest + 5).unref();
    },
  };
}

export async function canQueue(service: Service): Promise<boolean> {
  const sql = `select 1 where has_database_privilege(current_database(), 'create')
    or exists (select from pg_tables where schemaname = $1)`;
  return (
    (await (await service.store()).transaction((transaction) => transaction.query(sql, [QUEUE_SCHEMA]))).length > 0
  );
}

/** Resolves once the signal has come and every job has reached a safe point. */
export async function runNode(service: Service, url: string, signal: AbortSignal): Promise<void> {
  const turns: Crew = {
    concurrency: TURNS_AT_ONCE,
    tasks: (pool) => turnTasks(service, pool, signal),
    async onBeat({ addJob }) {
      for (const name of [null, ...service.edition.interfaces.keys()]) {
        const turn: Turn = { interface: name, pace: {} };
        await addJob('turn', turn, { ...specOf(name), jobKeyMode: 'unsafe_dedupe' });
      }
    },
  };
  const work = (crew: Crew): Promise<void> =>
    repeat(service, signal, () => serveQueue(service, url, crew, signal).then(() => 1000));
  await Promise.all([work(turns), work(loaders(service, signal)), upkeep(service, signal)]);
}
