// Loads the files that are due, as one batch. Each source is recorded in the transaction that enters its file.
import { join } from 'node:path';
import type { Report } from '../../codec/report.ts';
import { kindFor } from '../../contract/interface/compile.ts';
import type { FileStatus } from '../../store/ledger/files.ts';
import { nextSerial, storedTime } from '../../store/ledger/rows.ts';
import { type SourceRow, saveSource, versionOf } from '../../store/ledger/sources.ts';
import type { Transaction } from '../../store/store.ts';
import { readyInterface } from '../ready.ts';
import { type Arriving, receive } from '../receive.ts';
import { Copy } from './copy.ts';
import { isCutShort, waitsForEnd } from './cut-short.ts';
import type { Due } from './due.ts';
import { type Inbox, isSame, stampsOf } from './inbox.ts';

class CutShort extends Error {}
class TakenByAnother extends Error {}

type Sighting = Omit<SourceRow, 'name' | 'version' | 'size' | 'modified' | 'companions' | 'seen_at'>;

/** Records a source, unless the ledger has learnt more of it since it was found due. */
function recorder({ engine, folder }: Inbox, { entry, companions, after, done }: Due) {
  const { name, size, modified } = entry;
  let version = done.length > 0 ? after : null;
  return async (transaction: Transaction, sighting: Sighting): Promise<void> => {
    version ??= await nextSerial(transaction);
    if (![after, version].includes(await versionOf(transaction, folder, name))) throw new TakenByAnother();
    const seen = { companions: stampsOf(companions), seen_at: storedTime(engine.now()) };
    await saveSource(transaction, folder, { name, version, size, modified, ...seen, ...sighting });
  };
}

async function isIncomplete(inbox: Inbox, copy: Copy, status: FileStatus, judged?: Report): Promise<boolean> {
  const layout = kindFor(inbox.contract, copy.source.name)?.layout;
  if (!layout || !waitsForEnd(inbox.receive, layout)) return false;
  // A part is set waiting unread, and so is half of a file that is being sent again held.
  if (judged ? judged.errors === 0 : status !== 'waiting' && status !== 'held') return false;
  await copy.fetch();
  const reading = judged ? undefined : inbox.engine.read(layout, copy.source, false);
  for await (const _ of reading ?? []);
  return isCutShort(layout, judged ?? reading!.report, copy.source.path);
}

/** Throws, at the end, the first fault that kept a file out. A fault of the whole endpoint stops it at once. */
export async function take(inbox: Inbox, due: readonly Due[]): Promise<void> {
  const { engine, contract, transport } = inbox;
  const bound = await readyInterface(engine, contract);
  const faults: unknown[] = [];
  let [scratch, count] = ['', 0];
  const spare = (): string => {
    scratch ||= engine.scratch();
    return join(scratch, String(count++));
  };

  async function passOver({ entry }: Due, record: ReturnType<typeof recorder>, error: unknown): Promise<void> {
    if (error instanceof TakenByAnother || engine.signal.aborted) return;
    if (error instanceof CutShort) {
      inbox.leave(entry.name, 'it waits for the rest of it');
      return inbox.write((transaction) => record(transaction, { state: 'cut-short' }));
    }
    const now = await transport.stat(entry.name).catch(() => Promise.reject(error));
    if (isSame(now, entry)) faults.push(error);
    else if (now) inbox.leave(entry.name, 'it may still be being written');
  }

  const copies = due.map((file) => new Copy(inbox, file, spare));
  const arriving = due.map((file, at): Arriving => {
    const [copy, record] = [copies[at]!, recorder(inbox, file)];
    return {
      source: copy.source,
      size: file.entry.size,
      content: () => copy.content(),
      assertUnchanged: () => copy.assertUnchanged(),
      copy,
      async onEntry(transaction, { id, status, content }, report) {
        if (!file.overdue && (await isIncomplete(inbox, copy, status, report))) throw new CutShort();
        await record(transaction, { state: 'taken', content, stamp: copy.stamp, file_id: id, member: '', members: 1 });
      },
      onFailure: (error) => passOver(file, record, error),
    };
  });
  try {
    await receive(engine, bound, arriving);
  } finally {
    await Promise.all(copies.map((copy) => copy.drop()));
  }
  if (faults.length > 0) throw faults[0];
}
