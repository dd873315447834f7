// A restored ledger knows nothing of what went out after its backup. The archive may.
import { addPause, pausesOf } from '../../store/ledger/pauses.ts';
import type { Transaction } from '../../store/store.ts';
import { doubt } from '../deliver/doubt.ts';
import { type Dispatch, dispatchesSince, type Origin } from '../deliver/manifest.ts';
import { beginAct, type Engine } from '../engine.ts';
import { noteLost, noteOwed } from './lost.ts';
import { type Manifest, witnessOf } from './manifest.ts';

/** By which the clock of the machine that sent a file may have been behind that of the one that took the backup. */
const SKEW_MILLISECONDS = 300_000;

export interface Sending {
  readonly paused: readonly string[];
  /** Whether the archive is the one that was backed up. A copy cannot show what was sent after it was made. */
  readonly witnessed: boolean;
  /** `known` files were pending at the backup, and the ledger has nothing of the others. */
  readonly sent_since: readonly (Dispatch & { readonly known: boolean })[];
  /** The files that were pending, and are now `unknown`. */
  readonly doubted: readonly number[];
}

interface Known {
  readonly file_id: number;
  readonly content: string;
  readonly state: string;
}

const isOpen = ({ state }: Known): boolean => ['queued', 'uploading', 'publishing'].includes(state);

async function pauseSenders(transaction: Transaction, engine: Engine, sent: readonly Dispatch[], reason: string) {
  const inLedger = await transaction.query<{ interface: string }>(
    `select distinct interface from waybill.delivery where purpose = 'file'`,
  );
  const senders = engine.interfaces().flatMap(({ name, send }) => (send ? name : []));
  const names = new Set([...senders, ...[...inLedger, ...sent].map((one) => one.interface)]);
  const paused = await pausesOf(transaction);
  for (const name of names)
    if (!paused.has(name)) await addPause(transaction, name, { ...engine.intent, reason }, engine.now());
  return [...names].sort();
}

export async function guardSending(transaction: Transaction, engine: Engine, { taken_at }: Manifest): Promise<Sending> {
  const witnessed = (await engine.archive.notes.list('backups')).includes(witnessOf(taken_at));
  const noted = new Map<string, Dispatch & Origin>();
  for await (const one of dispatchesSince(engine.archive, new Date(Date.parse(taken_at) - SKEW_MILLISECONDS)))
    noted.set(`${one.file} ${one.sha256}`, one);
  const ids = [0, ...[...noted.values()].map(({ file }) => file)];
  const deliveries = await transaction.query<Known>(
    `select file_id, content, state from waybill.delivery where purpose = 'file'
     and (state in ('queued', 'uploading', 'publishing') or file_id in (${ids.join(', ')})) order by id`,
  );
  const latest = new Map(deliveries.map((one) => [`${one.file_id} ${one.content}`, one]));
  const sent_since = [...noted].flatMap(([key, { kind, date, keys, ...one }]) => {
    const known = latest.get(key);
    return known && one.at < taken_at ? [] : { ...one, known: known !== undefined };
  });

  const doubted = [...latest]
    .filter(([key, one]) => isOpen(one) && (!witnessed || noted.has(key) || one.state !== 'queued'))
    .map(([, { file_id }]) => file_id);
  const why = `it was pending in the backup of ${taken_at}, and may have gone since; ask the receiver whether it came`;
  if (doubted.length > 0) await doubt(transaction, await beginAct(transaction, engine, null), doubted, why);

  const lost = [...noted].flatMap(([key, one]) => (latest.has(key) ? [] : one));
  await noteLost(transaction, lost);
  if (!witnessed) await noteOwed(transaction, engine);
  // A receiver may quote a file's id, so none is given out a second time.
  const lastId = ids.reduce((most, id) => Math.max(most, id));
  await transaction.run(`update waybill.counter set value = greatest(value, ${lastId}) where name = 'file'`);
  const paused = await pauseSenders(transaction, engine, sent_since, `restored from the backup of ${taken_at}`);
  return { paused, witnessed, sent_since, doubted };
}
