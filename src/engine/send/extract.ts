// Makes one business date's files.

import type { MessageType } from '../../contract/send/model.ts';
import { messageFormulas } from '../../contract/send/walk.ts';
import { inForce } from '../../contract/versions.ts';
import { type Account, accountsOf } from '../../extract/accounts.ts';
import { recordCovered } from '../../extract/drawn.ts';
import { applyMarks, goneIn, recordLeftOut } from '../../extract/marks.ts';
import { dueRows } from '../../extract/rows.ts';
import { columnsRead, type Reading } from '../../extract/sql.ts';
import { stageMessage } from '../../extract/stage.ts';
import { Failure } from '../../finding/failure.ts';
import type { Finding } from '../../finding/finding.ts';
import { fingerprint } from '../../load/shadow.ts';
import { type Cause, reconcileAlerts } from '../../store/ledger/alerts.ts';
import type { Fingerprint } from '../../store/ledger/effects.ts';
import { storedTime } from '../../store/ledger/rows.ts';
import { extractedDays, saveExtractedDay } from '../../store/ledger/sends.ts';
import type { Reserve } from '../deliver/queue.ts';
import type { Engine } from '../engine.ts';
import type { Bound } from '../tables/bind.ts';
import { Maker } from './maker.ts';
import { onSnapshot, readingOf } from './snapshot.ts';
import { placing } from './written.ts';

export interface Day {
  readonly date: string;
  /** Whether it has a file even with no rows. */
  readonly working: boolean;
  /** Whether it is late enough to count as the day's extract. */
  readonly whole: boolean;
}

/** Of the columns that the file is made from, so that the application may change the others. */
export function fingerprintOf(
  reading: Reading,
  message: MessageType,
  columns?: readonly string[],
): Promise<Fingerprint> {
  const read = columnsRead(messageFormulas(message)).filter(({ table }) => table === message.due.alias);
  const used = new Set([message.date!, ...message.group, ...message.sum, ...read.map(({ column }) => column)]);
  return fingerprint(reading.transaction, columns ?? [...used], `(select * from ${dueRows(reading, message)}) t`);
}

export const changeSource = (date: string): string => `send changed ${date}`;

function unwritable(date: string, errors: readonly Finding[]): Failure {
  const lines = errors.map(({ message, count }) =>
    count > 1 ? `${message} (and ${count - 1} more like it)` : message,
  );
  return new Failure('refused', `the file for ${date} cannot be written\n${lines.join('\n')}`);
}

/** Gives each file's account by its id. */
async function extractMessage(
  engine: Engine,
  { contract }: Bound,
  reading: Reading,
  message: MessageType,
  day: Day,
  reserve: Reserve,
) {
  const staged = await stageMessage(reading, message);
  const accountOf = await accountsOf(staged.due, message);
  const maker = await Maker.open(engine, contract, message, staged, day.date);
  for await (const file of maker.files()) {
    const { sent, withheld } = accountOf(file);
    if (!day.working && sent + withheld === 0) continue;
    const errors = await maker.write(new Set(), 'folded');
    if (errors.length > 0) throw unwritable(day.date, errors.map(await placing(staged.due, message, errors)));
  }
  if (maker.count === 0) return [];
  const ids = await maker.queue(accountOf, reserve);
  const gone = await goneIn(staged, ids, new Set());
  await applyMarks(staged, message, gone);
  await recordCovered(staged, message, gone);
  await recordLeftOut(staged, message, gone);
  return [...ids].map(([file, id]) => ({ id, ...accountOf(file) }));
}

function withheldCauses(date: string, files: readonly (Account & { id: number })[]): Cause[] {
  const count = files.reduce((sum, { withheld }) => sum + withheld, 0);
  const first = files.find(({ withheld }) => withheld > 0);
  if (!first) return [];
  const rows = count === 1 ? `1 row is withheld from ${date}` : `${count} rows are withheld from ${date}. The first`;
  const message = `${rows}: ${first.findings[0]!.message}`;
  return [{ key: 'withheld', kind: 'withheld', message, business_date: date, file_id: first.id }];
}

/** All of a day's files are made, or none. Gives how many. */
export async function extractDay(engine: Engine, bound: Bound, asked: Day): Promise<number> {
  const { name, send } = bound.contract;
  const { date, whole } = asked;
  const { count, withheld } = await onSnapshot(engine, bound, async (transaction, reserve) => {
    // The partner already has a file for this day, which only another can take the place of.
    const [earlier] = await extractedDays(transaction, name, 'business_date = $2 and file_id is not null', date);
    const day = { ...asked, working: asked.working || earlier !== undefined };
    const files: (Account & { id: number })[] = [];
    const fingerprints: Record<string, Fingerprint> = {};
    for (const message of inForce(send!.messages, date)) {
      const reading = readingOf(engine, bound, transaction, { kind: message.name, date });
      if (message.date !== undefined && message.marks.length === 0)
        fingerprints[message.name] = await fingerprintOf(reading, message);
      files.push(...(await extractMessage(engine, bound, reading, message, day, reserve)));
    }
    const [made_at, file_id] = [storedTime(engine.now()), files[0]?.id ?? earlier?.file_id ?? null];
    await saveExtractedDay(transaction, {
      interface: name,
      business_date: date,
      made_at,
      whole,
      file_id,
      fingerprints,
    });
    const causes = withheldCauses(date, files);
    await reconcileAlerts(transaction, engine.now(), { interface: name, source: `send withheld ${date}` }, causes);
    await reconcileAlerts(transaction, engine.now(), { interface: name, source: changeSource(date) }, []);
    return { count: files.length, withheld: causes };
  });
  engine.unsent.push(...withheld.map(({ message }) => ({ interface: name, message, fresh: true })));
  return count;
}
