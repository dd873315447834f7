// Works through one queue, from its head.
import { type Delivery, OPEN, selectDeliveries } from '../../store/ledger/deliveries.ts';
import { pausesOf } from '../../store/ledger/pauses.ts';
import { storedTime } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import type { Endpoint } from '../../transport/transport.ts';
import type { Engine } from '../engine.ts';
import { clearCancelled } from './cancelled.ts';
import { Courier } from './courier.ts';
import { alertBlocked, end, lockQueues, Overtaken, type Queue } from './moves.ts';
import { DELIVERED, type Ending, failed } from './way.ts';
import { wayOf } from './ways.ts';

const MOST_FILES = 1000;
/** So that no small file waits long for the upload of large ones behind it. */
const MOST_BYTES = 16 << 20;

/** A service backs off from a task that fails by itself, but knows nothing of a name that is taken. */
const isResting = (engine: Engine, { fault, retry_at }: Delivery): boolean =>
  engine.intent.kind === 'serve' && fault === 'blocked' && retry_at! > storedTime(new Date());

/** Acknowledgements need be in order only where they share a name. */
const FIRST_OF_ITS_NAME = `not exists (select 1 from waybill.delivery e
  where e.name = d.name and e.interface = d.interface and e.purpose = d.purpose and e.id < d.id and e.state in ${OPEN})`;

async function waiting(transaction: Transaction, queue: Queue, after: number, limit: number): Promise<Delivery[]> {
  const conditions = [`d.interface = $1 and d.purpose = $2 and d.id > $3 and d.state in ${OPEN}`];
  if (queue.purpose === 'answer') conditions.push(FIRST_OF_ITS_NAME);
  const values = [queue.interface, queue.purpose, after];
  const open = await selectDeliveries(transaction, conditions.join(' and '), values, `order by d.id limit ${limit}`);
  return open.length > 0 && (await pausesOf(transaction)).has(queue.interface) ? [] : open;
}

/** Those at the head that can go together. One that has failed goes alone, until it is seen to succeed. */
function runOf(open: readonly Delivery[]): Delivery[] {
  const head = open[0]!;
  if (head.state === 'queued' && head.fault) return [head];
  let bytes = 0;
  const end = open.findIndex(({ state, way, size, fault }, at) => {
    bytes += size;
    return at > 0 && (state !== head.state || (state === 'queued' ? bytes > MOST_BYTES || fault : way !== head.way));
  });
  return open.slice(0, end < 0 ? open.length : end);
}

function endAs(engine: Engine, queue: Queue, deliveries: readonly Delivery[], ending: Ending): Promise<undefined> {
  return engine.transact(async (transaction) => {
    await lockQueues(transaction, queue.interface);
    return void (await end(transaction, engine, queue, deliveries, ending));
  });
}

/** An endpoint that cannot even be opened, as when its password is not set, is a failed attempt too. */
function openFor(engine: Engine, queue: Queue, head: Delivery): Promise<Endpoint> {
  return engine.endpoint(queue.to).catch(async (error: unknown) => {
    await endAs(engine, queue, [head], failed(error));
    throw error;
  });
}

/** Gives the delivery that cannot go on, if it meets one. */
async function advance(engine: Engine, queue: Queue, run: readonly Delivery[]): Promise<Delivery | undefined> {
  const head = run[0]!;
  if (head.state === 'unknown' || isResting(engine, head)) return head;
  if (engine.dryRun) return head.fault === 'blocked' ? head : endAs(engine, queue, run, DELIVERED);
  const courier = new Courier(engine, queue, await openFor(engine, queue, head));
  if (head.state === 'queued') return courier.send(run);
  return head.state === 'publishing' ? courier.recover(run) : courier.tidy(run);
}

async function deliverAll(engine: Engine, queue: Queue): Promise<void> {
  for (let [after, limit] = [0, MOST_FILES]; !engine.signal.aborted; ) {
    const open = await engine.transact((transaction) => waiting(transaction, queue, after, limit));
    if (open.length === 0) return;
    const stuck = await advance(engine, queue, runOf(open));
    if (stuck && queue.purpose === 'file') return;
    if (stuck) after = stuck.id;
    else if (!engine.dryRun) limit = wayOf(engine, await engine.endpoint(queue.to)).atOnce;
  }
}

/** Throws what made an attempt fail, once that is recorded. A name that is taken has an alert, and is no error. */
export async function drain(engine: Engine, queue: Queue): Promise<void> {
  try {
    await deliverAll(engine, queue);
    await clearCancelled(engine, queue);
  } catch (error) {
    if (!(error instanceof Overtaken)) throw error;
    engine.notice(`Another process has taken over the deliveries of ${queue.interface}.`);
  } finally {
    await engine.transact((transaction) => alertBlocked(transaction, engine, queue));
  }
}
