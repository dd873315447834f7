// Gives each awaited file the newest verdict that is about it.
import { selectVerdicts, type Verdict } from '../../store/ledger/answers.ts';
import { setStatus } from '../../store/ledger/files.ts';
import { tableOf } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import { beginAct, type Engine } from '../engine.ts';
import { AWAITED, type Awaited, awaitedFiles } from './awaited.ts';

export interface Matched {
  readonly file: Awaited;
  readonly verdict?: Verdict;
  /** The newest answer that has its key, where none has its hash too. */
  readonly stranger?: Verdict;
}

const AWAITED_KEYS = `select w.key from waybill.awaited w join waybill.file f on f.id = w.file_id where ${AWAITED}`;

/** A verdict with no hash settles one file only, so that yesterday's answer never passes for today's under the same key. */
export async function matchVerdicts(transaction: Transaction, name: string): Promise<Matched[]> {
  const files = await awaitedFiles(transaction, name);
  if (files.length === 0) return [];
  const byKey = new Map<string | null, Verdict[]>();
  for (const verdict of await selectVerdicts(transaction, `v.interface = $1 and v.key in (${AWAITED_KEYS})`, [name])) {
    if (!byKey.has(verdict.key)) byKey.set(verdict.key, []);
    byKey.get(verdict.key)!.push(verdict);
  }
  const given = await transaction.query<{ verdict_id: number }>(
    `select verdict_id from waybill.awaited where verdict_id in
       (select id from waybill.verdict where interface = $1 and key in (${AWAITED_KEYS}))`,
    [name],
  );
  const spent = new Set(given.map(({ verdict_id }) => verdict_id));
  return files.toReversed().map((file) => {
    const candidates = byKey.get(file.key) ?? [];
    const lastSpent = candidates.find(({ id }) => spent.has(id))?.id ?? 0;
    const verdict = candidates.find(({ id, hash }) =>
      hash === null ? id > lastSpent || id === file.verdict_id : hash === file.content,
    );
    if (verdict) spent.add(verdict.id);
    return verdict ? { file, verdict } : { file, stranger: candidates.find(({ id }) => id > lastSpent) };
  });
}

function reasonOf({ status, name, reasons }: Verdict): string | null {
  if (status === 'acknowledged') return null;
  const more = reasons.length > 1 ? ` (and ${reasons.length - 1} more)` : '';
  return reasons.length === 0 ? `${name} gives no reason` : `${reasons[0]}${more}`;
}

const isNews = ({ file, verdict }: Matched): boolean =>
  verdict !== undefined && (verdict.id !== file.verdict_id || verdict.status !== file.status);

export async function applyVerdicts(
  transaction: Transaction,
  engine: Engine,
  matched: readonly Matched[],
): Promise<void> {
  const news = matched.filter(isNews);
  if (news.length === 0) return;
  const act = await beginAct(transaction, engine, null);
  const links = await tableOf(
    transaction,
    news.map(({ file, verdict }) => ({ file_id: file.id, verdict_id: verdict!.id })),
  );
  await transaction.run(
    `update waybill.awaited w set verdict_id = t.verdict_id from ${links} t where t.file_id = w.file_id`,
  );
  const alike = new Map<string | null, number[]>();
  for (const { file, verdict } of news) {
    const reason = reasonOf(verdict!);
    if (!alike.has(reason)) alike.set(reason, []);
    alike.get(reason)!.push(file.id);
  }
  for (const [reason, ids] of alike)
    await setStatus(transaction, ids, act, reason === null ? 'acknowledged' : 'refused', reason);
}
