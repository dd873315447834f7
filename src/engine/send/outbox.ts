// Sends the rows that are due, and marks them.
import type { Interface } from '../../contract/interface/model.ts';
import type { MessageType } from '../../contract/send/model.ts';
import { accountsOf } from '../../extract/accounts.ts';
import { recordCovered } from '../../extract/drawn.ts';
import { apartFrom, applyMarks, goneIn, stillDue } from '../../extract/marks.ts';
import { dueRows } from '../../extract/rows.ts';
import type { Reading } from '../../extract/sql.ts';
import { type Staged, stageMessage } from '../../extract/stage.ts';
import { Failure } from '../../finding/failure.ts';
import { type Cause, reconcileAlerts } from '../../store/ledger/alerts.ts';
import type { Transaction } from '../../store/store.ts';
import { doubtRows } from '../deliver/doubt.ts';
import type { Engine } from '../engine.ts';
import type { Bound } from '../tables/bind.ts';
import { Holds } from './holds.ts';
import { Maker } from './maker.ts';
import { paced } from './pace.ts';
import { repeatsFirst } from './repeats.ts';
import { writeAll } from './sift.ts';
import { onSnapshot, readingOf, rebind, withLastBound } from './snapshot.ts';

/** The most files in one transaction. */
const BATCH_FILES = 2500;
const HELD = 'send held';

const dueCount = (reading: Reading, message: MessageType): string =>
  `(select count(*) from ${dueRows(reading, message)})`;

/** Makes, queues and marks what it can of some staged rows, and gives the files' ids. */
async function sendStaged(engine: Engine, contract: Interface, message: MessageType, staged: Staged, holds: Holds) {
  const maker = await Maker.open(engine, contract, message, staged, null);
  const skipped = await writeAll(maker, staged, message, holds);
  if (maker.count === 0) return [];
  const among = message.sum.length > 0 && (await apartFrom(staged, skipped))(staged.due);
  const ids = await maker.queue(among ? await accountsOf(staged.due, message, among) : undefined);
  const gone = await goneIn(staged, ids, skipped);
  await applyMarks(staged, message, gone);
  const key = await stillDue(staged, message, gone);
  if (key !== undefined) {
    const row = `${message.due.table} ${key}`;
    throw new Failure(
      'usage',
      `${row} is still due after the \`then\` of ${message.name}, so it would go on every pass`,
    );
  }
  await recordCovered(staged, message, gone);
  return gone.ids;
}

interface Batch {
  readonly files: number;
  /** What is held, if the batch came to the end of the last type. */
  readonly held?: readonly Cause[];
  /** The files that were staged and could not be made. */
  readonly stuck: number;
}

/**
 * A type is begun only when those before it have nothing left on this same snapshot, so that no message overtakes one
 * that should come before it. What is held is worked out afresh each time, which is how a mended row goes.
 */
async function sendBatch(engine: Engine, bound: Bound, transaction: Transaction, room: number): Promise<Batch> {
  const holds = new Holds();
  let [files, seen] = [0, 0];
  for (const message of bound.contract.send!.messages) {
    const reading = readingOf(engine, bound, transaction, { kind: message.name });
    for await (const part of repeatsFirst(reading, bound.contract.name, message)) {
      const staged = await stageMessage(part, message, room - seen);
      const ids = await sendStaged(engine, bound.contract, message, staged, holds);
      if (part.repeats && ids.length > 0) await doubtRows(transaction, ids[0]!, message.due.table);
      files += ids.length;
      seen += staged.files.count;
      if (seen >= room) return { files, stuck: seen - files };
    }
  }
  return { files, held: holds.causes(), stuck: seen - files };
}

async function drain(engine: Engine, contract: Interface): Promise<Batch> {
  const bound = await rebind(engine, contract);
  let [files, stuck] = [0, 0];
  for (;;) {
    // Each conflict makes the next try smaller, until it can finish between the application's writes.
    let tries = 0;
    const batch = await onSnapshot(engine, bound, (transaction) =>
      sendBatch(engine, bound, transaction, Math.ceil(BATCH_FILES / 4 ** tries++) + 2 * stuck),
    );
    [files, stuck] = [files + batch.files, batch.stuck];
    if (batch.held || engine.signal.aborted) return { ...batch, files };
  }
}

async function reportHeld(engine: Engine, { name }: Interface, held: readonly Cause[]): Promise<void> {
  const fresh = await engine.transact(async (transaction) => {
    const open = 'select key from waybill.alert where interface = $1 and source = $2 and closed_at is null';
    const known = held.length > 0 ? await transaction.query<{ key: string }>(open, [name, HELD]) : [];
    await reconcileAlerts(transaction, engine.now(), { interface: name, source: HELD }, held);
    return held.map(({ key }) => !known.some((alert) => alert.key === key));
  });
  engine.unsent.push(...held.map(({ message }, at) => ({ interface: name, message, fresh: fresh[at]! })));
}

export async function sendOutbox(engine: Engine, contract: Interface): Promise<void> {
  const counts = await withLastBound(engine, contract, (bound) =>
    engine.transact(async (transaction) => {
      const each = bound.contract.send!.messages.map(
        (message, at) =>
          `${dueCount(readingOf(engine, bound, transaction, { kind: message.name }), message)} as c${at}`,
      );
      return Object.values((await transaction.query(`select ${each.join(', ')}`))[0]!);
    }),
  );
  // While as many rows are due as were held, they are most likely the same ones.
  const { held } = counts.some((count) => count !== 0)
    ? await paced(engine, contract, `due ${counts}`, () => drain(engine, contract), {
        rest: 20,
        lasts: ({ files }) => files === 0,
      })
    : { held: [] };
  if (held) await reportHeld(engine, contract, held);
}
