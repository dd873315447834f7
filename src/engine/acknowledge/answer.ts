// The receiver's side: every outcome that the contract names is owed an acknowledgement, whichever command came to it.
import { contentOf } from '../../archive/bundles.ts';
import type { Interface } from '../../contract/interface/model.ts';
import { reconcileAlerts } from '../../store/ledger/alerts.ts';
import { type Delivery, selectDeliveries } from '../../store/ledger/deliveries.ts';
import { selectFiles } from '../../store/ledger/files.ts';
import { findingsOf } from '../../store/ledger/findings.ts';
import { insertRows, storable } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import { drain } from '../deliver/drain.ts';
import { lockQueues, move } from '../deliver/moves.ts';
import { type Order, queueDeliveries } from '../deliver/queue.ts';
import { beginAct, type Engine } from '../engine.ts';
import { contractHash, lockAll } from '../tables/bind.ts';
import { type Composed, compose, type Owed } from './compose.ts';

const AT_ONCE = 200;
const UNANSWERED = `f.interface = $1 and f.direction = 'inbound' and f.answered_act is distinct from f.act_id`;

/** In the order that they were judged, so that the last word under a name is the newest. */
async function unanswered(transaction: Transaction, name: string): Promise<Owed[]> {
  const files = await selectFiles(transaction, UNANSWERED, [name], `order by f.act_id, f.id limit ${AT_ONCE}`);
  if (files.length === 0) return [];
  const findings = await findingsOf(
    transaction,
    files.map(({ id }) => id),
  );
  const acts = await transaction.query<{ id: number; made_at: string }>(
    `select id, made_at from waybill.act where id in (${files.map(({ act_id }) => act_id).join(', ')})`,
  );
  const times = new Map(acts.map(({ id, made_at }) => [id, made_at]));
  return files.map((file) => ({ file, findings: findings.get(file.id) ?? [], judged_at: times.get(file.act_id)! }));
}

function isOwed({ acknowledge, first }: Interface, { file }: Owed): boolean {
  const isEarly = first?.date !== undefined && file.business_date !== null && file.business_date < first.date;
  return acknowledge!.statuses.includes(file.status) && !isEarly;
}

/** One that has not begun to be published gives way to the newer. One that would change nothing is not queued. */
async function queueAnswers(transaction: Transaction, engine: Engine, orders: readonly Order[]): Promise<void> {
  if (orders.length === 0) return;
  const names = orders.map((_, at) => `$${at + 2}`).join(', ');
  const condition = `d.interface = $1 and d.purpose = 'answer' and d.name in (${names}) and d.state not like 'cancel%'`;
  const earlier = await selectDeliveries(transaction, condition, [
    orders[0]!.interface,
    ...orders.map(({ name }) => name),
  ]);
  const last = new Map<string, Order | Delivery>(earlier.map((delivery) => [delivery.name, delivery]));
  const changed = orders.filter((order) => {
    const before = last.get(order.name);
    last.set(order.name, order);
    return before?.file_id !== order.file_id || before.content !== order.content;
  });
  const renewed = new Set(changed.map(({ file_id, name }) => `${file_id} ${name}`));
  const stale = earlier.filter(
    ({ state, way, file_id, name }) =>
      state === 'queued' && (way === null || way === 'rename') && renewed.has(`${file_id} ${name}`),
  );
  await move(transaction, stale, { state: 'cancelled' });
  if (changed.length > 0) await queueDeliveries(transaction, await beginAct(transaction, engine, null), changed);
}

/** Passes over any file that has been judged again, or answered by another process, since it was read. */
async function record(
  transaction: Transaction,
  engine: Engine,
  contract: Interface,
  owed: readonly Owed[],
  composed: ReadonlyMap<number, Composed>,
): Promise<void> {
  await lockAll(transaction, contract.name, []);
  await lockQueues(transaction, contract.name);
  await transaction.lock('counter');
  const now = await selectFiles(
    transaction,
    `${UNANSWERED} and f.id in (${owed.map(({ file }) => file.id).join(', ')})`,
    [contract.name],
  );
  const acts = new Map(now.map(({ id, act_id }) => [id, act_id]));
  const ids = owed.flatMap(({ file }) => (acts.get(file.id) === file.act_id ? file.id : []));
  if (ids.length === 0) return;
  await transaction.run(`update waybill.file set answered_act = act_id where id in (${ids.join(', ')})`);
  await transaction.run(`delete from waybill.unanswerable where file_id in (${ids.join(', ')})`);
  const orders: Order[] = [];
  const problems = [];
  for (const file_id of ids.filter((id) => composed.has(id))) {
    const [made, about] = [composed.get(file_id)!, { interface: contract.name, file_id }];
    if ('problem' in made) {
      problems.push({ ...about, contract: contractHash(contract.acknowledge!), problem: storable(made.problem) });
      continue;
    }
    const { hash, size } = contentOf(made.bytes);
    orders.push({ ...about, purpose: 'answer', name: made.name, content: hash, size });
  }
  await insertRows(transaction, 'unanswerable', problems);
  await queueAnswers(transaction, engine, orders);
}

type Unanswerable = { file_id: number; contract: string; problem: string };

const unanswerable = (transaction: Transaction, name: string): Promise<Unanswerable[]> =>
  transaction.query('select file_id, contract, problem from waybill.unanswerable where interface = $1', [name]);

/** An acknowledgement that could not be written is owed again once its contract changes. */
async function reopen(engine: Engine, contract: Interface): Promise<void> {
  const failed = await engine.transact((transaction) => unanswerable(transaction, contract.name));
  const ids = failed
    .filter((row) => row.contract !== contractHash(contract.acknowledge!))
    .map(({ file_id }) => file_id);
  if (ids.length === 0) return;
  await engine.transact(async (transaction) => {
    await lockAll(transaction, contract.name, []);
    await transaction.run(`update waybill.file set answered_act = null where id in (${ids.join(', ')})`);
  });
}

async function alertUnanswerable(transaction: Transaction, engine: Engine, name: string): Promise<void> {
  const causes = (await unanswerable(transaction, name)).map(({ file_id, problem }) => ({
    key: String(file_id),
    kind: 'failed',
    file_id,
    message: `The acknowledgement of file ${file_id} cannot be written: ${problem}. It is tried again when \`acknowledge\` or its layout changes.`,
  }));
  await reconcileAlerts(transaction, engine.now(), { interface: name, source: 'acknowledge' }, causes);
}

export async function answerFiles(engine: Engine, contract: Interface): Promise<void> {
  await reopen(engine, contract);
  while (!engine.signal.aborted) {
    const owed = await engine.transact((transaction) => unanswered(transaction, contract.name));
    if (owed.length === 0) break;
    const composed = new Map<number, Composed>();
    // A dry run has not archived the files that it loaded, so there is nothing to read them from.
    for (const one of owed.filter((each) => !engine.dryRun && isOwed(contract, each)))
      composed.set(one.file.id, await compose(engine, contract, one));
    await engine.archive.putMany([...composed.values()].flatMap((made) => ('bytes' in made ? [made.bytes] : [])));
    await engine.transact((transaction) => record(transaction, engine, contract, owed, composed), { retries: 3 });
  }
  await engine.transact((transaction) => alertUnanswerable(transaction, engine, contract.name));
  await drain(engine, { interface: contract.name, purpose: 'answer', to: contract.acknowledge!.to });
}
