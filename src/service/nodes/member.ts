// One pool of graphile-worker's workers, and the signs of life that keep its jobs its own.
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Runner, TaskList, WorkerEvents, WorkerPool } from 'graphile-worker';
import { millisecondsOf } from '../../contract/duration.ts';
import { Failure } from '../../finding/failure.ts';
import { cutOffSilent, LIVE_NODES, type Member, signIn, signOut } from '../../store/ledger/nodes.ts';
import { QUEUE_SCHEMA } from '../../store/names.ts';
import { openPool } from '../../store/postgres/pool.ts';
import { preferringTls } from '../../store/postgres/tls.ts';
import type { Service } from '../service.ts';

const BEATS_IN_A_LEASE = 6;
const LAST_BATCH_MILLISECONDS = 1000;

export interface Crew {
  readonly concurrency: number;
  tasks(pool: () => WorkerPool): TaskList;
  /** Called at each sign of life. */
  onBeat?(runner: Runner): Promise<void>;
}

const leaseOf = (service: Service): number => millisecondsOf(service.edition.workspace.settings().takeover);

/** graphile-worker would leave a dead worker's jobs locked for four hours. Freeing one early is safe, as each takes locks. */
async function beat(service: Service, pool: WorkerPool, member: Member): Promise<void> {
  const store = await service.store();
  await store.transaction((transaction) => signIn(transaction, member));
  const silent = await store.transaction((transaction) => cutOffSilent(transaction, member.session, leaseOf(service)));
  for (const node of silent) service.log.warn({ node }, 'Taking over from a node that has gone silent');
  // A job can also be locked by this pool and unknown to it, if the connection broke as it was being handed over.
  const inHand = pool._workers.map((worker) => worker.getActiveJob()?.id ?? 0);
  await store.transaction((transaction) =>
    transaction.query(
      `select ${QUEUE_SCHEMA}.force_unlock_workers(array_agg(locked_by)) from ${QUEUE_SCHEMA}.jobs
       where locked_by is not null and (locked_by not in (select pool from ${LIVE_NODES} n)
         or locked_by = $1 and id not in (${[0, ...inHand].join(', ')}) and locked_at < now() - $2 * interval '1 millisecond')`,
      [pool.id, leaseOf(service)],
    ),
  );
}

/**
 * Resolves once the pool will take no more jobs. After a lost connection, graphile-worker 0.17 may never say so itself:
 * it miscounts the batches that it waits for as it stops, and it keeps the failure of its first query for good.
 */
function haltOf(events: WorkerEvents): Promise<void> {
  let hasAsked = false;
  for (const answer of ['worker:getJob:empty', 'job:start'] as const)
    events.once(answer, () => {
      hasAsked = true;
    });
  events.on('worker:getJob:error', ({ worker: { workerPool } }) => {
    if (!hasAsked && !workerPool._shuttingDown) Promise.allSettled([workerPool.gracefulShutdown()]);
  });
  return new Promise((resolve) => {
    for (const stopped of ['pool:gracefulShutdown:complete', 'pool:gracefulShutdown:error'] as const)
      events.once(stopped, () => setTimeout(resolve, LAST_BATCH_MILLISECONDS).unref());
  });
}

/** Works on the queue until the signal, or until a lost connection stops its workers. */
export async function serveQueue(service: Service, url: string, crew: Crew, signal: AbortSignal): Promise<void> {
  const { run, Logger } = await import('graphile-worker');
  const store = await service.store();
  const pgPool = openPool(await preferringTls(url), store.session!);
  const events: WorkerEvents = new EventEmitter();
  let pool: WorkerPool;
  events.on('pool:create', ({ workerPool }) => {
    pool = workerPool;
  });
  const halted = haltOf(events);
  try {
    const runner = await run({
      pgPool,
      events,
      schema: QUEUE_SCHEMA,
      concurrency: crew.concurrency,
      taskList: crew.tasks(() => pool),
      parsedCronItems: [],
      // Unless they are batched, a failure to record a job's end is an unhandled rejection, which ends the process.
      preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
      noHandleSignals: true,
      noPreparedStatements: true,
      // Whatever goes wrong for it also fails a beat or a job, and those are logged in our own words.
      logger: new Logger(() => () => {}),
    }).catch((error: Error) => {
      throw new Failure('outside', `Cannot use the job queue in the schema ${QUEUE_SCHEMA}: ${error.message}`);
    });
    await attend(service, { runner, pool: pool!, halted }, crew, signal);
  } finally {
    await pgPool.end();
  }
}

async function attend(
  service: Service,
  { runner, pool, halted }: { runner: Runner; pool: WorkerPool; halted: Promise<void> },
  crew: Crew,
  signal: AbortSignal,
): Promise<void> {
  const member = { pool: pool.id, session: (await service.store()).session! };
  const ended = new AbortController();
  Promise.allSettled([Promise.race([runner.promise, halted])]).then(() => ended.abort());
  // It goes on beating while it stops, so that nobody cuts off the job that it is finishing.
  const stop = (): void => void runner.stop().catch(() => {});
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();
  while (!ended.signal.aborted) {
    await beat(service, pool, member)
      .then(() => (signal.aborted ? undefined : crew.onBeat?.(runner)))
      .catch((error: Error) => service.log.error(`Cannot reach the other nodes: ${error.message}`));
    await sleep(leaseOf(service) / BEATS_IN_A_LEASE, undefined, { signal: ended.signal }).catch(() => {});
  }
  signal.removeEventListener('abort', stop);
  await (await service.store()).transaction((transaction) => signOut(transaction, member));
}
