// Takes a file's rows out of its tables and puts back what they replaced.
import { Failure } from '../finding/failure.ts';
import type { TableDescription } from '../store/description.ts';
import type { Effect, Fingerprint } from '../store/ledger/effects.ts';
import { parseTableName, quoteName } from '../store/names.ts';
import type { Transaction } from '../store/store.ts';
import { rowText, sameOn } from './conditions.ts';
import { edited, guardReliance, type Later, laterEffects, refuseIfEdited, refuseIfOverwritten } from './dependents.ts';
import { identicalTo, matchedBy, shadowRows } from './shadow.ts';
import { UPSERT_ROLES } from './upsert.ts';

export interface Undoing {
  readonly transaction: Transaction;
  /** The file, or its parts. */
  readonly fileIds: readonly number[];
  /** What an append straight from the file wrote, if the file can still tell. */
  recall(effect: Effect): Promise<Fingerprint | undefined>;
  /** `owns` is true of a row `t` that the effect wrote. */
  refuseIfSent(effect: Effect, table: TableDescription, owns: string): Promise<void>;
}

async function reinsert(transaction: Transaction, effect: Effect, table: TableDescription): Promise<void> {
  const shadow = effect.undo.shadow!;
  const kept = (await transaction.describe(parseTableName(shadow)))!.columns.map(({ name }) => name);
  const columns = table.columns.filter(({ name, generated }) => kept.includes(name) && !generated);
  const names = columns.map(({ name }) => quoteName(name)).join(', ');
  await transaction.run(
    `insert into ${effect.target} (${names}) ${columns.some(({ identity }) => identity) ? 'overriding system value' : ''}
     select ${names} from ${shadowRows(shadow, effect.id, ['removed'])} u`,
  );
}

async function undoMatched(
  { transaction, refuseIfSent }: Undoing,
  effect: Effect,
  table: TableDescription,
  laters: readonly Later[],
): Promise<void> {
  const { target, id, mode } = effect;
  const { shadow, match, written, fingerprint } = effect.undo as Required<Effect['undo']>;
  const owns = matchedBy(shadowRows(shadow, id, mode === 'replace' ? ['set'] : UPSERT_ROLES), match);
  await refuseIfOverwritten(transaction, effect, owns, laters);
  await refuseIfSent(effect, table, owns);
  await refuseIfEdited(transaction, effect, `${target} t where ${owns}`, fingerprint);
  await transaction.run(`delete from ${target} t where ${matchedBy(shadowRows(shadow, id, ['set', 'added']), match)}`);
  if (effect.updated > 0) {
    const restored = written.filter((column) => !match.includes(column)).map(quoteName);
    await transaction.run(
      `update ${target} t set ${restored.map((column) => `${column} = u.${column}`).join(', ')}
       from ${shadowRows(shadow, id, ['changed'])} u where ${sameOn(match.map(quoteName), 't', 'u')}`,
    );
  }
  if (effect.removed > 0 || mode === 'replace') await reinsert(transaction, effect, table);
}

/** In a table with no `_file_id`, rows are known by their values. Of several that are alike, as many go as came. */
async function undoCopied(
  { transaction, refuseIfSent }: Undoing,
  effect: Effect,
  table: TableDescription,
): Promise<void> {
  const { target, undo } = effect;
  const { rowId } = transaction.dialect;
  const added = shadowRows(undo.shadow!, effect.id, ['added']);
  const text = rowText(undo.match.map((column) => `t.${quoteName(column)}`));
  const ours = identicalTo(added, undo.match);
  await refuseIfSent(effect, table, ours);
  const removed = await transaction.run(
    `delete from ${target} t where ${ours} and t.${rowId} in (
       select f.place from (select t.${rowId} as place, ${text} as whole, row_number() over (partition by ${text}) as nth from ${target} t where ${ours}) f
       join (select ${text} as whole, count(*) as total from ${added} t group by 1) c on c.whole = f.whole and f.nth <= c.total)`,
  );
  if (removed !== effect.added) throw edited(effect, effect.added, removed);
}

/** All of a file's appends to one table go together, since `_file_id` does not tell them apart. */
async function undoAppends(
  undoing: Undoing,
  appends: readonly Effect[],
  table: TableDescription,
  laters: readonly Later[],
): Promise<void> {
  const { transaction, fileIds } = undoing;
  const effect = appends[0]!;
  const owns = `t._file_id in (${fileIds.join(', ')})`;
  await refuseIfOverwritten(transaction, effect, owns, laters);
  await undoing.refuseIfSent(effect, table, owns);
  const prints: (Fingerprint | undefined)[] = [];
  for (const append of appends) prints.push(append.undo.fingerprint ?? (await undoing.recall(append)));
  const [first] = prints;
  const rows = appends.reduce((sum, { added }) => sum + added, 0);
  const alike =
    first && prints.every((print) => print?.method === first.method && print.columns.join() === first.columns.join());
  const was = alike
    ? { ...first, rows, sum: String(prints.reduce((sum, print) => sum + BigInt(print!.sum), 0n)) }
    : { rows };
  await refuseIfEdited(transaction, effect, `${effect.target} t where ${owns}`, was);
  await transaction.run(`delete from ${effect.target} t where ${owns}`);
}

const isByFile = ({ mode, undo }: Effect): boolean => mode === 'append' && !undo.shadow;

async function undoOne(undoing: Undoing, effect: Effect, all: readonly Effect[]): Promise<void> {
  const { transaction } = undoing;
  const appends = all.filter((other) => isByFile(other) && other.target === effect.target);
  const idle = isByFile(effect)
    ? effect !== appends[0]
    : effect.added + effect.updated + effect.removed === 0 && effect.mode !== 'replace';
  if (idle) return;
  const table = await transaction.describe(parseTableName(effect.target));
  const needed = [...effect.undo.written, ...(effect.undo.fingerprint?.columns ?? [])];
  const lost = needed.find((column) => !table?.columns.some(({ name }) => name === column));
  if (!table || lost)
    throw new Failure('refused', `${effect.target} ${table ? `has lost its column ${lost}` : 'is no longer there'}`);
  const laters = await laterEffects(transaction, effect);
  await guardReliance(transaction, effect.target, laters, () => {
    if (isByFile(effect)) return undoAppends(undoing, appends, table, laters);
    return effect.mode === 'append' ? undoCopied(undoing, effect, table) : undoMatched(undoing, effect, table, laters);
  });
}

/** Undoes a file's effects, last first. Throws a `Failure('refused')` that names what has built on them. */
export async function undoEffects(undoing: Undoing, effects: readonly Effect[], act: number): Promise<void> {
  const { transaction } = undoing;
  for (const effect of effects.toReversed()) {
    await undoOne(undoing, effect, effects);
    if (effect.undo.shadow) await transaction.run(`delete from ${effect.undo.shadow} where _effect = ${effect.id}`);
    if (effect.undo.traced) await transaction.run(`delete from waybill.origin where effect_id = ${effect.id}`);
    await transaction.run(`update waybill.effect set undone_by = ${act} where id = ${effect.id}`);
    await transaction.run(`delete from waybill.claim where file_id = ${effect.file_id} and effect_id = ${effect.id}`);
    await transaction.run(`update waybill.claim set replaced_by = null where replaced_by = ${effect.id}`);
  }
}
