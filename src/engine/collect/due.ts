// Finds the files that are new and whole. It loads none, and what it gives is plain data.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cause } from '../../store/ledger/alerts.ts';
import { nextSerial, storedTime } from '../../store/ledger/rows.ts';
import { saveSource, sourcesIn, takenFrom } from '../../store/ledger/sources.ts';
import { isPlainlyUnchanged } from './bytes.ts';
import { isTaken } from './fate.ts';
import { type Shorter, shorterThan } from './grown.ts';
import { type Inbox, isSame } from './inbox.ts';
import { look, type View } from './look.ts';
import { isService, Memory } from './memory.ts';
import { type Awaited, type Delivered, readinessOf } from './readiness.ts';

export interface Due extends Delivered {
  /** The version that the ledger had under its name. If it has another by the end, someone else took the file. */
  readonly after: number | null;
  /** Those of a zip's files that were entered before a stop. */
  readonly done: readonly string[];
  /** Set where another interface has archived these very bytes. */
  readonly archived?: Archived;
  readonly shorter?: Shorter;
}

interface Archived {
  readonly hash: string;
  readonly stamp: string | null;
}

export interface Found {
  /** In the order of their names. */
  readonly due: readonly Due[];
  /** The files whose marker is overdue. */
  readonly causes: readonly Cause[];
  readonly view: View;
}

/** A service waits this long for files to settle. For any longer, it looks again on a later pass. */
const SERVICE_WAIT = 2000;

function newsIn(inbox: Inbox, view: View): { delivered: Delivered[]; awaited: Awaited[] } {
  const news = [...view.listing.values()].flatMap((entry) => readinessOf(inbox, view, entry) ?? []);
  news.sort((a, b) => (a.entry.name < b.entry.name ? -1 : 1));
  return {
    delivered: news.filter((file) => !('lacks' in file)),
    awaited: news.filter((file): file is Awaited => 'lacks' in file),
  };
}

/** Such a file was whole when the other took it, and need not settle, or be fetched, hashed or compressed again. */
async function archivedAlready(inbox: Inbox, files: readonly Delivered[]): Promise<Map<string, Archived>> {
  const entries = new Map(files.map(({ entry }) => [entry.name, entry]));
  const archived = new Map<string, Archived>();
  if (entries.size === 0) return archived;
  const { engine, folder } = inbox;
  for (const source of await engine.transact((transaction) =>
    takenFrom(transaction, folder.endpoint, [...entries.keys()]),
  )) {
    if (
      (await isPlainlyUnchanged(inbox, source, entries.get(source.name)!)) &&
      (engine.dryRun || (await engine.archive.has(source.content!)))
    )
      archived.set(source.name, { hash: source.content!, stamp: source.stamp ?? null });
  }
  return archived;
}

/** The ledger keeps when each was first seen as it is, so that its wait outlasts this process. */
async function noteAwaited(inbox: Inbox, { sources }: View, awaited: readonly Awaited[]): Promise<void> {
  const unnoted = awaited.filter(({ entry }) => !isSame(sources.get(entry.name), entry));
  if (unnoted.length === 0) return;
  await inbox.write(async (transaction) => {
    for (const { name, size, modified } of unnoted.map(({ entry }) => entry)) {
      const last = sources.get(name);
      const now = (await sourcesIn(transaction, inbox.folder, [name])).get(name);
      if (now && now.state !== 'gone' && now.version !== last?.version) continue;
      await saveSource(transaction, inbox.folder, {
        name,
        size,
        modified,
        version: await nextSerial(transaction),
        state: 'unmarked',
        companions: last?.companions ?? '',
        seen_at: storedTime(inbox.engine.now()),
      });
    }
  });
}

async function asDue(inbox: Inbox, view: View, files: readonly Delivered[], archived: Map<string, Archived>) {
  if (files.length === 0) return [];
  const names = files.map(({ entry }) => entry.name);
  const latest = await inbox.engine.transact((transaction) => sourcesIn(transaction, inbox.folder, names));
  return files.map((file): Due => {
    const { name } = file.entry;
    const [source, gone] = [view.sources.get(name), latest.get(name)];
    const begun = source?.state === 'taken' && !isTaken(source) && isSame(source, file.entry);
    return {
      ...file,
      after: source?.version ?? (gone?.state === 'gone' ? gone.version : null),
      done: begun ? source.files.map(({ member }) => member) : [],
      archived: archived.get(name),
      shorter: shorterThan(inbox, file.entry, source),
    };
  });
}

export async function findDue(inbox: Inbox): Promise<Found> {
  const { engine, receive } = inbox;
  const memory = Memory.of(inbox);
  let view = await look(inbox);
  let news = newsIn(inbox, view);
  let archived = await archivedAlready(inbox, news.delivered);
  const settledAt = ({ entry, companions }: Delivered): number =>
    receive.settleMilliseconds === 0 || archived.has(entry.name)
      ? 0
      : Math.max(...[entry, ...companions].map((file) => memory.stillSince(file))) + receive.settleMilliseconds;

  if (news.delivered.length > 0) memory.sight(view.listing);
  const last = news.delivered.reduce((latest, file) => Math.max(latest, settledAt(file)), 0);
  const waits = last > view.at && (!isService(inbox) || last - view.at <= SERVICE_WAIT);
  // A dry run that starts again must make the same calls to the store, although the files have settled by then.
  if (waits || (engine.dryRun && last > 0)) {
    // A timer may fire a fraction early.
    await sleep(Math.max(0, last + 2 - performance.now()), undefined, { signal: engine.signal }).catch(() => {});
    view = await look(inbox, true);
    news = newsIn(inbox, view);
    archived = await archivedAlready(inbox, news.delivered);
    memory.sight(view.listing);
  }

  await noteAwaited(inbox, view, news.awaited);
  const causes: Cause[] = [];
  for (const { entry, lacks, overdue } of news.awaited) {
    inbox.leave(entry.name, `it waits for ${lacks}`);
    const message = `${entry.name} has waited ${receive.wait} in ${receive.from} for ${lacks}`;
    if (overdue) causes.push({ key: `unmarked ${entry.name}`, kind: 'stuck', message });
  }
  const isSettled = (file: Delivered): boolean => settledAt(file) <= view.at;
  for (const { entry } of news.delivered.filter((file) => !isSettled(file)))
    inbox.leave(entry.name, 'it may still be being written');
  return { due: await asDue(inbox, view, news.delivered.filter(isSettled), archived), causes, view };
}
