// Loads the files that are due, as one batch. Each source is recorded in the transaction that enters its file.

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { kindFor } from '../../codec/kind.ts';
import type { Report } from '../../codec/report.ts';
import type { FileStatus } from '../../store/ledger/files.ts';
import { nextSerial, storedTime } from '../../store/ledger/rows.ts';
import { type SourceRow, saveSource, takenAs, versionOf } from '../../store/ledger/sources.ts';
import type { Transaction } from '../../store/store.ts';
import { needsUnwrapping, sidecarNames } from '../../wrapping/names.ts';
import { readSidecars } from '../../wrapping/sidecars.ts';
import { loadsSideBySide } from '../judge/side-by-side.ts';
import { type Arriving, receive } from '../receive/receive.ts';
import { unwrapArriving } from '../receive/unwrap.ts';
import type { Bound } from '../tables/bind.ts';
import { readyInterface } from '../tables/ready.ts';
import { Copy } from './copy.ts';
import { isCutShort, waitsForEnd } from './cut-short.ts';
import type { Due } from './due.ts';
import { withdrawHalf } from './grown.ts';
import { type Inbox, isSame, stampsOf } from './inbox.ts';
import { itsEnd } from './readiness.ts';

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

/** Files that have been unwrapped wait in scratch for the rest of their batch, which therefore ends at this many bytes. */
const UNWRAPPED_AT_ONCE = 2 ** 31;

class Taking {
  /** What kept files out. */
  readonly faults: unknown[] = [];
  readonly #inbox: Inbox;
  readonly #bound: Bound;
  #scratch?: string;
  #paths = 0;

  constructor(inbox: Inbox, bound: Bound) {
    this.#inbox = inbox;
    this.#bound = bound;
  }

  /** The files that a source gives: itself, or those that it is wrapped around. */
  async arrivals(due: Due): Promise<Arriving[]> {
    const copy = new Copy(this.#inbox, due, () => this.#spare());
    const file = this.#arriving(due, copy);
    const isWrapped = needsUnwrapping(due.entry.name, this.#inbox.contract.unwrap);
    if (!isWrapped && !due.shorter) return [file];
    try {
      await copy.content();
      if (isWrapped) return await this.#unwrapped(due, file);
      await withdrawHalf(this.#inbox, this.#bound, copy.source, due.shorter!);
      return [file];
    } catch (error) {
      await file.onFailure!(error);
      return [];
    } finally {
      await copy.drop();
    }
  }

  async #unwrapped({ entry, companions, done }: Due, file: Arriving): Promise<Arriving[]> {
    const { engine, contract, transport } = this.#inbox;
    const sidecars = await readSidecars(sidecarNames(entry.name, contract.unwrap), (sidecar) =>
      companions.some(({ name }) => name === sidecar) ? transport.read(sidecar) : undefined,
    );
    const files = await unwrapArriving(engine, contract, file, sidecars, this.#spare());
    return files.filter(({ wrapping }) => !done.includes(wrapping!.member));
  }

  async clear(): Promise<void> {
    if (this.#scratch) await rm(this.#scratch, { recursive: true, force: true });
    this.#scratch = undefined;
  }

  #spare(): string {
    this.#scratch ??= this.#inbox.engine.scratch();
    return join(this.#scratch, String(this.#paths++));
  }

  #arriving(due: Due, copy: Copy): Arriving {
    const inbox = this.#inbox;
    const record = recorder(inbox, due);
    return {
      source: copy.source,
      size: due.entry.size,
      content: () => copy.content(),
      assertUnchanged: () => copy.assertUnchanged(),
      copy,
      async onEntry(transaction, entry, report) {
        // A wrapping has an end of its own, so what it holds will never grow.
        if (!due.overdue && !entry.wrapping && (await isIncomplete(inbox, copy, entry.status, report)))
          throw new CutShort();
        await record(transaction, { ...takenAs(entry), stamp: copy.stamp });
      },
      onFailure: async (error) => {
        if (error instanceof TakenByAnother || inbox.engine.signal.aborted) return;
        if (!(error instanceof CutShort)) return this.#blame(due, error);
        inbox.leave(due.entry.name, `it waits for ${itsEnd(inbox)}`);
        await inbox.write((transaction) => record(transaction, { state: 'cut-short' }));
      },
    };
  }

  /**
   * A file that has gone or is growing is nobody's fault. If that cannot even be asked, the whole batch stops.
   * So it does where order matters, since this file would otherwise be loaded over the newer ones after it.
   */
  async #blame({ entry }: Due, error: unknown): Promise<void> {
    const now = await this.#inbox.transport.stat(entry.name).catch(() => Promise.reject(error));
    if (isSame(now, entry)) {
      if (!loadsSideBySide(this.#bound)) throw error;
      this.faults.push(error);
    } else if (now) this.#inbox.leave(entry.name, 'it may still be being written');
  }
}

/** Throws, at the end, the first fault that kept a file out. */
export async function take(inbox: Inbox, due: readonly Due[]): Promise<void> {
  const { engine, contract } = inbox;
  const bound = await readyInterface(engine, contract);
  const taking = new Taking(inbox, bound);
  let [batch, unwrapped]: [Arriving[], number] = [[], 0];
  try {
    for (const file of due) {
      if (engine.signal.aborted) break;
      const arrivals = await taking.arrivals(file).catch(async (error: unknown) => {
        await receive(engine, bound, batch);
        throw error;
      });
      for (const arriving of arrivals) {
        batch.push(arriving);
        unwrapped += arriving.wrapping?.plain?.size ?? 0;
      }
      if (unwrapped < UNWRAPPED_AT_ONCE && file !== due.at(-1)) continue;
      await receive(engine, bound, batch);
      await taking.clear();
      [batch, unwrapped] = [[], 0];
    }
  } finally {
    await taking.clear();
  }
  if (taking.faults.length > 0) throw taking.faults[0];
}
