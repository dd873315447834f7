// Whether anything has built on an effect's rows since, so that undoing it would do harm.
import { Failure } from '../finding/failure.ts';
import { type Effect, type Fingerprint, standingEffects } from '../store/ledger/effects.ts';
import { findFile } from '../store/ledger/files.ts';
import type { Transaction } from '../store/store.ts';
import { fingerprint, matchedBy, type Role, shadowRows } from './shadow.ts';
import { countRows } from './work.ts';

/** Later effects on one table that share a shadow and the columns that they match by. */
export interface Later {
  readonly shadow: string;
  readonly match: readonly string[];
  readonly effects: readonly Effect[];
}

export async function laterEffects(transaction: Transaction, effect: Effect): Promise<Later[]> {
  const effects = await standingEffects(transaction, 'target = $1 and id > $2 and file_id is distinct from $3', [
    effect.target,
    effect.id,
    effect.file_id,
  ]);
  const groups = new Map<string, Later & { effects: Effect[] }>();
  for (const later of effects) {
    const { shadow, match } = later.undo;
    const key = JSON.stringify([shadow, match]);
    if (shadow && !groups.has(key)) groups.set(key, { shadow, match, effects: [] });
    groups.get(key)?.effects.push(later);
  }
  return [...groups.values()];
}

function laterRows({ shadow, effects }: Later, roles: readonly Role[]): string {
  return shadowRows(
    shadow,
    effects.map(({ id }) => id),
    roles,
  );
}

export const shown = (target: string): string => target.replaceAll('"', '').replace(/^(main|public)\./, '');

/** What wrote an effect that has no file. */
async function actorOf(transaction: Transaction, { act_id }: Effect): Promise<string> {
  const [act] = await transaction.query<{ kind: string; subject: string | null }>(
    'select kind, (select min(subject) from waybill.audit where act_id = a.id) as subject from waybill.act a where id = $1',
    [act_id],
  );
  if (act!.kind === 'do') return `the action ${act!.subject}`;
  return { import: 'an import', edit: 'an edit' }[act!.kind] ?? 'a send';
}

async function blame(transaction: Transaction, later: Later, from: string, did: string): Promise<void> {
  const [row] = await transaction.query<{ id: number | null }>(`select max(t._effect) as id from ${from}`);
  const effect = later.effects.find(({ id }) => id === row!.id);
  if (!effect) return;
  const file = effect.file_id === null ? undefined : await findFile(transaction, effect.file_id);
  const [who, advice] = file
    ? [`file ${file.id} (${file.name})`, '; back that file out first']
    : [await actorOf(transaction, effect), ''];
  throw new Failure('refused', `${who} ${did} in ${shown(effect.target)}${advice}`);
}

/** `owns` is true of a row `t` that the effect wrote. A later effect that matches by other columns is known by its old rows. */
export async function refuseIfOverwritten(
  transaction: Transaction,
  effect: Effect,
  owns: string,
  laters: readonly Later[],
): Promise<void> {
  for (const later of laters) {
    const alike = effect.mode !== 'append' && later.match.toSorted().join() === effect.undo.match.toSorted().join();
    const rows = laterRows(later, alike ? ['added', 'changed', 'removed', 'set', 'kept'] : ['changed', 'removed']);
    await blame(transaction, later, `${rows} t where ${owns}`, 'has since loaded over its rows');
  }
}

export function edited(effect: Effect, before: number, now: number): Failure {
  const count = before === now ? '' : ` (it left ${before}, and ${now} match now)`;
  return new Failure('refused', `its rows in ${shown(effect.target)} have been changed since it was loaded${count}`);
}

/** `from` calls the rows `t`. With no `sum` to go by, they are only counted. */
export async function refuseIfEdited(
  transaction: Transaction,
  effect: Effect,
  from: string,
  was: Fingerprint | { rows: number },
): Promise<void> {
  const now =
    'sum' in was ? await fingerprint(transaction, was.columns, from) : { rows: await countRows(transaction, from) };
  const differs = 'sum' in was && 'sum' in now && was.method === now.method && was.sum !== now.sum;
  if (differs || now.rows !== was.rows) throw edited(effect, was.rows, now.rows);
}

/** Runs `undo`, and refuses if that took away a row which a later file found in place and relied on. */
export async function guardReliance(
  transaction: Transaction,
  target: string,
  laters: readonly Later[],
  undo: () => Promise<void>,
): Promise<void> {
  const lacking = (later: Later): string =>
    `${laterRows(later, ['used', 'kept'])} t where not ${matchedBy(target, later.match)}`;
  const before: number[] = [];
  for (const later of laters) before.push(await countRows(transaction, lacking(later)));
  await undo();
  for (const [at, later] of laters.entries()) {
    if ((await countRows(transaction, lacking(later))) > before[at]!)
      await blame(transaction, later, lacking(later), 'relies on its rows');
  }
}
