// The sender's side: reads the answers to its files, and says which are late or make no sense.

import type { Interface } from '../../contract/interface/model.ts';
import { type Cause, reconcileAlerts } from '../../store/ledger/alerts.ts';
import { instantOf } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import { Calendar } from '../calendar/calendar.ts';
import { lockQueues } from '../deliver/moves.ts';
import type { Engine } from '../engine.ts';
import { type Awaited, awaitedFiles, giveKeys } from './awaited.ts';
import { listen, lockAnswers } from './listen.ts';
import { applyVerdicts, type Matched, matchVerdicts } from './match.ts';

function deadlineOf({ answers, expect }: Interface, calendar: Calendar, file: Awaited): Date | undefined {
  const { withinMilliseconds, by = expect?.by } = answers!;
  if (withinMilliseconds !== undefined) return new Date(instantOf(file.since).getTime() + withinMilliseconds);
  return by && calendar.instant(file.business_date ?? calendar.dateAt(instantOf(file.received_at)), by);
}

function fileCauses(engine: Engine, contract: Interface, matched: readonly Matched[]): Cause[] {
  const calendar = new Calendar(engine, contract, contract.expect ?? contract.send!.daily);
  const causes: Cause[] = [];
  for (const { file, stranger } of matched.toReversed().filter(({ verdict }) => !verdict)) {
    const about = { file_id: file.id, business_date: file.business_date };
    if (stranger) {
      const message = `The answer ${stranger.name} settles nothing: its SHA-256 is not that of file ${file.id}, ${file.name}. The receiver may have had other bytes.`;
      causes.push({ ...about, key: `hash ${file.id}`, kind: 'bad-answer', message });
    }
    const deadline = file.status === 'delivered' ? deadlineOf(contract, calendar, file) : undefined;
    if (!deadline || engine.now() < deadline) continue;
    const message = `File ${file.id}, ${file.name}, was delivered, but had no acknowledgement by ${calendar.describe(deadline)}.`;
    causes.push({ ...about, key: `late ${file.id}`, kind: 'unacknowledged', message });
  }
  return causes;
}

/** Once nothing is awaited, nobody looks at an unreadable answer again, and it no longer matters. */
async function answerCauses(transaction: Transaction, name: string, matter: boolean): Promise<Cause[]> {
  const condition = 'interface = $1 and problem is not null';
  const rows = await transaction.query<{ name: string; problem: string }>(
    `select name, problem from waybill.heard where ${condition}`,
    [name],
  );
  if (!matter && rows.length > 0)
    await transaction.run(`update waybill.heard set problem = null where ${condition}`, [name]);
  return (matter ? rows : []).map((row) => ({
    key: `answer ${row.name}`,
    kind: 'bad-answer',
    message: `The answer ${row.name} cannot be read, and settles nothing: ${row.problem}`,
  }));
}

async function settle(transaction: Transaction, engine: Engine, contract: Interface): Promise<void> {
  await lockQueues(transaction, contract.name);
  await lockAnswers(transaction, contract.name);
  const matched = await matchVerdicts(transaction, contract.name);
  await applyVerdicts(transaction, engine, matched);
  const isAwaited = matched.some(({ verdict }) => verdict?.status !== 'acknowledged');
  const causes = [
    ...fileCauses(engine, contract, matched),
    ...(await answerCauses(transaction, contract.name, isAwaited)),
  ];
  await reconcileAlerts(transaction, engine.now(), { interface: contract.name, source: 'answers' }, causes);
}

export async function hearAnswers(engine: Engine, contract: Interface): Promise<void> {
  const awaited = await engine.transact((transaction) => awaitedFiles(transaction, contract.name));
  try {
    if (awaited.length === 0) return;
    await giveKeys(engine, contract, awaited);
    await listen(engine, contract.name, contract.answers!, new Set(awaited.flatMap(({ answer }) => answer ?? [])));
  } finally {
    // A deadline passes whether or not the endpoint can be reached.
    await engine.transact((transaction) => settle(transaction, engine, contract));
  }
}
