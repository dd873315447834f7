// Deletes, moves or renames the sources whose files the ledger has. What fails is simply still owed on the next pass.
import { Failure } from '../../finding/failure.ts';
import type { Cause } from '../../store/ledger/alerts.ts';
import { type KnownSource, markGone, markRenamed, type Renaming, takenFrom } from '../../store/ledger/sources.ts';
import { hashesTheSame, isUnchanged, localStamp } from './bytes.ts';
import { type Destination, fateOf } from './fate.ts';
import { collectorsAt, type Inbox, isSame } from './inbox.ts';
import type { View } from './look.ts';
import { sparingly } from './memory.ts';
import { claimedBy } from './names.ts';
import { companionsIn } from './readiness.ts';

/** Clears a name, if every interface that wants the file there has taken it as it now is. */
async function vacate(inbox: Inbox, name: string): Promise<boolean> {
  const { engine, folder, transport } = inbox;
  const sources = await engine.transact((transaction) => takenFrom(transaction, folder.endpoint, [name]));
  const entry = await transport.stat(name);
  const current = sources.filter((source) => isSame(entry, source));
  const isWanted = collectorsAt(inbox).some(
    (contract) =>
      claimedBy(contract, inbox.endpoint)(name) && !current.some((source) => source.interface === contract.name),
  );
  if (current.length === 0 || isWanted || !(await isUnchanged(inbox, current[0]!))) return false;
  await transport.remove(name);
  // The next file under the name may have the same size and time.
  await inbox.write((transaction) => markGone(transaction, sources));
  return true;
}

async function move(inbox: Inbox, source: KnownSource, to: Destination): Promise<void> {
  const attempt = (): Promise<boolean> => inbox.transport.move(source.name, to);
  if ((await attempt()) || (to.replace && (await vacate(inbox, to.name)) && (await attempt()))) return;
  const advice = to.replace
    ? 'by a file that has not been collected'
    : 'already. Move that file, or put {id} in `rename`';
  throw new Failure('outside', `the name is taken ${advice}`);
}

/** False if the source has changed, and so is a new delivery. */
async function carryOut(inbox: Inbox, view: View, source: KnownSource, fate: 'delete' | Destination): Promise<boolean> {
  const { transport } = inbox;
  if (!(await isUnchanged(inbox, source))) return false;
  // These go first, since one that a crash left behind would vouch for the next file of that name.
  for (const { name } of source.former_name ? [] : companionsIn(inbox, view.listing, source.name))
    await transport.remove(name);
  await (fate === 'delete' ? transport.remove(source.name) : move(inbox, source, fate));
  return true;
}

/** Where a move is a copy, as on S3, the file has a new time. That is believed only once its bytes are seen to be the same. */
async function renamed(inbox: Inbox, source: KnownSource, name: string): Promise<Renaming> {
  const stamp = await localStamp(inbox, name);
  const entry = stamp === null ? await inbox.transport.stat(name) : null;
  const isCopy = entry !== null && !isSame(entry, source) && (await hashesTheSame(inbox, { ...source, name }));
  return { source: isCopy ? { ...source, modified: entry.modified } : source, name, stamp };
}

function wording(fate: 'delete' | Destination): string {
  if (fate === 'delete') return 'deleted';
  return fate.folder === undefined ? `renamed to ${fate.name}` : `moved to ${fate.folder}/${fate.name}`;
}

/** Gives the cause of each failure. */
export async function dispose(inbox: Inbox, view: View): Promise<Cause[]> {
  const { engine, folder, transport } = inbox;
  const [gone, renamings, causes]: [KnownSource[], Renaming[], Cause[]] = [[], [], []];
  for (const source of view.sources.values()) {
    const fate = fateOf(inbox, source);
    const { name } = source;
    if (fate === 'leave' || !isSame(view.listing.get(name), source)) continue;
    if (engine.dryRun) {
      inbox.leave(name, `but for the dry run, it would be ${wording(fate)}`);
      continue;
    }
    if (engine.signal.aborted) break;
    const result = await sparingly(inbox, `dispose ${source.version} ${name}`, () =>
      carryOut(inbox, view, source, fate).catch(async (error: unknown) => {
        // Only a fault of this one file lets the others go on.
        if (!(error instanceof Failure)) throw error;
        await transport.stat(name);
        return error;
      }),
    );
    if (result instanceof Failure) {
      const why = `cannot be ${wording(fate)}: ${result.message}`;
      inbox.leave(name, `it ${why}`);
      const message = `${name} in ${folder.endpoint} was collected, but ${why}`;
      causes.push({ key: `undisposed ${name}`, kind: 'stuck', message, file_id: source.file_id });
    } else if (result && fate !== 'delete' && fate.folder === undefined)
      renamings.push(await renamed(inbox, source, fate.name));
    else gone.push(source);
  }
  if (gone.length + renamings.length === 0) return causes;
  // A source that a power cut brought back, once the ledger said it had gone, would be loaded again.
  await transport.sync();
  await inbox.write(async (transaction) => {
    await markGone(transaction, gone);
    for (const renaming of renamings) await markRenamed(transaction, folder, renaming);
  });
  return causes;
}
