// What a file's page says of its way out, or of the acknowledgement that it was given.

import { answerTo, type Verdict } from '../../store/ledger/answers.ts';
import { type Attempt, attemptsOf, OPEN, selectDeliveries } from '../../store/ledger/deliveries.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import { zonedTime } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';

const MOST_ATTEMPTS = 100;

export interface Acknowledgement {
  readonly name: string;
  readonly sha256: string;
  readonly size: number;
  readonly status: 'pending' | 'delivered';
  /** Why its latest attempt failed. */
  readonly error: string | null;
}

export interface Answer extends Pick<Verdict, 'name' | 'status' | 'reasons'> {
  readonly sha256: string;
  readonly at: string;
}

export interface Journey {
  /** The newest hundred attempts to deliver the file, or its acknowledgement. */
  readonly attempts: readonly Attempt[];
  /** For a pending file, the earlier one that must go first. */
  readonly waits_for: number | null;
  /** What the receiver of an outbound file said. */
  readonly answer: Answer | null;
  /** The latest that was made for an inbound file. */
  readonly acknowledgement: Acknowledgement | null;
}

async function acknowledgementOf(transaction: Transaction, id: number): Promise<Acknowledgement | null> {
  const condition = `d.file_id = $1 and d.purpose = 'answer' and d.state not in ('cancelling', 'cancelled')`;
  const [latest] = await selectDeliveries(transaction, condition, [id], 'order by d.id desc limit 1');
  if (!latest) return null;
  const { name, content, size, state, error } = latest;
  return { name, sha256: content, size, status: state === 'delivered' ? state : 'pending', error };
}

async function waitsFor(transaction: Transaction, file: FileEntry): Promise<number | null> {
  if (file.status !== 'pending') return null;
  const condition = `d.interface = $1 and d.purpose = 'file' and d.state in ${OPEN}`;
  const [head] = await selectDeliveries(transaction, condition, [file.interface], 'order by d.id limit 1');
  return head && head.file_id !== file.id ? head.file_id : null;
}

export async function journeyOf(transaction: Transaction, file: FileEntry): Promise<Journey> {
  const attempts = await attemptsOf(transaction, file.id, MOST_ATTEMPTS);
  const verdict = file.direction === 'outbound' ? await answerTo(transaction, file.id) : undefined;
  return {
    attempts: attempts.map((attempt) => ({ ...attempt, at: zonedTime(attempt.at) })),
    waits_for: await waitsFor(transaction, file),
    answer: verdict
      ? {
          name: verdict.name,
          status: verdict.status,
          reasons: verdict.reasons,
          sha256: verdict.content,
          at: zonedTime(verdict.heard_at),
        }
      : null,
    acknowledgement: await acknowledgementOf(transaction, file.id),
  };
}
