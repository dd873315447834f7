// A delivery's moves in the ledger. Each is a compare-and-set on its state and attempt.
import { backoff } from '../../finding/backoff.ts';
import { reconcileAlerts } from '../../store/ledger/alerts.ts';
import { type Delivery, OPEN, type Purpose, selectDeliveries } from '../../store/ledger/deliveries.ts';
import { setStatus } from '../../store/ledger/files.ts';
import { storable, storedTime, tableOf } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import { beginAct, type Engine } from '../engine.ts';
import type { Ending } from './way.ts';

/** Another process has taken these deliveries up since they were last seen. Nothing more may be done to them. */
export class Overtaken extends Error {}

/** One interface's deliveries of one purpose. */
export interface Queue {
  readonly interface: string;
  readonly purpose: Purpose;
  /** The endpoint's name. */
  readonly to: string;
  /** The table whose rows fall due, for each message type of an outbox. */
  readonly outboxes?: Readonly<Record<string, string>>;
}

const LONGEST_WAIT_SECONDS = 60;

export const lockQueues = (transaction: Transaction, name: string): Promise<void> =>
  transaction.lock(`deliveries ${name}`);

const idsOf = (deliveries: readonly Delivery[]): string => deliveries.map(({ id }) => id).join(', ');

/** Gives the deliveries as they now are. They must be in one state. `own` has what differs from one to the next. */
export async function move(
  transaction: Transaction,
  deliveries: readonly Delivery[],
  shared: Partial<Delivery>,
  own: (delivery: Delivery, at: number) => Partial<Delivery> = () => ({}),
): Promise<Delivery[]> {
  const [first] = deliveries;
  if (!first) return [];
  const changes = deliveries.map(own);
  const moved =
    deliveries.length === 1
      ? await moveOne(transaction, first, { ...shared, ...changes[0] })
      : await moveMany(transaction, deliveries, shared, changes);
  if (moved !== deliveries.length) throw new Overtaken();
  return deliveries.map((delivery, at) => ({ ...delivery, ...shared, ...changes[at] }));
}

function moveOne(
  transaction: Transaction,
  { id, state, attempt }: Delivery,
  changes: Partial<Delivery>,
): Promise<number> {
  const settings = Object.keys(changes).map((column, at) => `${column} = $${at + 4}`);
  return transaction.run(
    `update waybill.delivery set ${settings.join(', ')} where id = $1 and state = $2 and attempt = $3`,
    [id, state, attempt, ...Object.values(changes)],
  );
}

async function moveMany(
  transaction: Transaction,
  deliveries: readonly Delivery[],
  shared: Partial<Delivery>,
  changes: readonly Partial<Delivery>[],
): Promise<number> {
  const first = deliveries[0]!;
  const table = await tableOf(
    transaction,
    deliveries.map(({ id, attempt }, at) => ({ ...changes[at], id, was: attempt })),
  );
  const settings = [
    ...Object.keys(shared).map((column, at) => `${column} = $${at + 2}`),
    ...Object.keys(changes[0]!).map((column) => `${column} = t.${column}`),
  ];
  return transaction.run(
    `update waybill.delivery d set ${settings.join(', ')} from ${table} t
     where d.id between ${first.id} and ${deliveries.at(-1)!.id} and d.id = t.id and d.attempt = t.was and d.state = $1`,
    [first.state, ...Object.values(shared)],
  );
}

export const nextAttempt = ({ attempt }: Delivery): Partial<Delivery> => ({ attempt: attempt + 1 });
export const CLEARED = { temporary_name: null, handle: null } as const;
export const NO_FAULT = { failures: 0, fault: null, error: null, retry_at: null } as const;

function changesFor(ending: Ending, { failures }: Delivery): Partial<Delivery> {
  if (ending.result === 'delivered') return { state: 'delivered', ...NO_FAULT };
  const error = storable(ending.error);
  if (ending.result === 'unknown') return { state: 'unknown', ...NO_FAULT, error };
  // A wait is real time, whatever `--now` says.
  const retry = new Date(Date.now() + 1000 * backoff(failures + 1, 1, LONGEST_WAIT_SECONDS));
  return { fault: ending.result, error, failures: failures + 1, retry_at: storedTime(retry) };
}

/** Records one ending for these deliveries, as an attempt of each and in their files' status. */
export async function end(
  transaction: Transaction,
  engine: Engine,
  queue: Queue,
  deliveries: readonly Delivery[],
  ending: Ending,
): Promise<Delivery[]> {
  const [first] = deliveries;
  if (!first) return [];
  const ended = await move(transaction, deliveries, changesFor(ending, first));
  const { error } = ended[0]!;
  await transaction.run(
    `insert into waybill.attempt (delivery_id, interface, purpose, file_id, name, endpoint, made_at, result, error)
     select id, interface, purpose, file_id, name, cast($1 as text), cast($2 as timestamp), cast($3 as text), error
     from waybill.delivery where id in (${idsOf(deliveries)}) order by id`,
    [queue.to, storedTime(engine.now()), ending.result],
  );
  const settled = ending.result === 'delivered' || ending.result === 'unknown';
  if (queue.purpose === 'file' && (settled || error !== first.error)) {
    const files = deliveries.map(({ file_id }) => file_id);
    await setStatus(
      transaction,
      files,
      await beginAct(transaction, engine, null),
      settled ? ending.result : 'pending',
      error,
    );
  }
  return ended;
}

export async function alertBlocked(transaction: Transaction, engine: Engine, queue: Omit<Queue, 'to'>): Promise<void> {
  const condition = `d.interface = $1 and d.purpose = $2 and d.state in ${OPEN} and d.fault = 'blocked'`;
  const blocked = await selectDeliveries(transaction, condition, [queue.interface, queue.purpose]);
  const causes = blocked.map(({ id, file_id, purpose, error }) => ({
    key: String(id),
    kind: 'blocked',
    file_id,
    message:
      purpose === 'file'
        ? `File ${file_id} cannot be delivered, and later files wait behind it: ${error}. Have that moved, or cancel ours with \`waybill resolve ${file_id} --as ignored\`.`
        : `The acknowledgement of file ${file_id} cannot be delivered: ${error}. Have that moved.`,
  }));
  await reconcileAlerts(
    transaction,
    engine.now(),
    { interface: queue.interface, source: `${queue.purpose}s out` },
    causes,
  );
}
