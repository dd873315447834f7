// Does the follow-ups that are owed. Each name has its own queue, which keeps its order, so a re-send never overtakes.
import type { Interface } from '../../contract/interface/model.ts';
import { type Cause, reconcileAlerts, selectAlerts } from '../../store/ledger/alerts.ts';
import { type FollowUpEntry, saveFollowUp, selectFollowUps } from '../../store/ledger/follow-ups.ts';
import { storable, storedTime } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { requireFile } from '../repair/repair.ts';
import { isDueAgain } from '../watch/backoff.ts';
import { Schedule } from '../watch/schedule.ts';
import { type Errand, perform, subjectOf } from './perform.ts';
import { completeAmong } from './queue.ts';

const FOLLOW_UPS = 'follow-ups';
const PENDING = `interface = $1 and status = 'pending'`;

/** Why it should no longer be done, if so. */
async function objection(transaction: Transaction, engine: Engine, errand: Errand): Promise<string | undefined> {
  const { contract, entry, file } = errand;
  const { id, event, business_date } = entry;
  const [dismissed] = await selectAlerts(
    transaction,
    'interface = $1 and source = $2 and key = $3 and ended_at is null and closed_at is not null',
    [contract.name, FOLLOW_UPS, String(id)],
  );
  if (dismissed) return `given up by ${dismissed.dismissed_by}`;
  if (event !== 'day' && event !== 'week')
    return file.status === 'backed-out' && event !== 'backed-out' ? 'the file was backed out first' : undefined;
  const complete = await completeAmong(transaction, contract, new Schedule(engine, contract), event, [business_date!]);
  return complete.length === 0 ? `the ${event} is no longer complete` : undefined;
}

/** Gives the cause of its alert if it is still owed. */
async function attend(engine: Engine, contract: Interface, entry: FollowUpEntry): Promise<Cause | undefined> {
  const save = (changed: FollowUpEntry): Promise<undefined> =>
    engine.transact(async (transaction) => void (await saveFollowUp(transaction, changed)));
  const followUp = contract.followUps.find(({ name }) => name === entry.name);
  if (!followUp) return save({ ...entry, status: 'skipped', error: 'the contract no longer has it' });
  const file = await engine.transact((transaction) => requireFile(transaction, entry.file_id));
  const errand = { contract, followUp, entry, file };
  const objected = await engine.transact((transaction) => objection(transaction, engine, errand));
  if (objected) return save({ ...entry, status: 'skipped', error: objected });

  const causeOf = (error: string): Cause => ({
    key: String(entry.id),
    kind: 'failed',
    message: `The follow-up ${entry.name} failed for ${subjectOf(errand)}, and will be tried again: ${error}`,
    business_date: entry.business_date,
    file_id: file.id,
  });
  if (!isDueAgain(entry, engine.now())) return causeOf(entry.error!);
  const tried = { ...entry, attempts: entry.attempts + 1, tried_at: storedTime(engine.now()) };
  try {
    return void (await perform(engine, errand, { ...tried, status: 'done', error: null }));
  } catch (thrown) {
    engine.signal.throwIfAborted();
    const error = storable((thrown as Error).message).toWellFormed();
    await save({ ...tried, error });
    engine.notice(causeOf(error).message);
    return causeOf(error);
  }
}

/** Until the queue is empty, or its head has failed. */
async function workThrough(engine: Engine, contract: Interface, name: string): Promise<Cause | undefined> {
  while (!engine.signal.aborted) {
    const [entry] = await engine.transact((transaction) =>
      selectFollowUps(transaction, `${PENDING} and name = $2`, [contract.name, name], 1),
    );
    if (!entry) break;
    const cause = await attend(engine, contract, entry);
    if (cause) return cause;
  }
  return undefined;
}

export async function follow(engine: Engine, contract: Interface): Promise<void> {
  if (engine.dryRun) return;
  // An alert may be left with nothing pending, by a process that died before it could close it.
  const owed = await engine.transact((transaction) =>
    transaction.query<{ name: string | null }>(
      `select name from waybill.follow_up where ${PENDING} union
       select null from waybill.alert where interface = $1 and source = $2 and ended_at is null`,
      [contract.name, FOLLOW_UPS],
    ),
  );
  if (owed.length === 0) return;
  const place = (name: string): number => contract.followUps.findIndex((followUp) => followUp.name === name);
  const causes: Cause[] = [];
  for (const name of owed.flatMap((row) => row.name ?? []).sort((a, b) => place(a) - place(b))) {
    const cause = await workThrough(engine, contract, name);
    if (cause) causes.push(cause);
  }
  if (engine.signal.aborted) return;
  const lookout = { interface: contract.name, source: FOLLOW_UPS };
  await engine.transact((transaction) => reconcileAlerts(transaction, engine.now(), lookout, causes), { retries: 3 });
}
