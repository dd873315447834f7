import type { Content } from '../../archive/archive.ts';
import type { Report } from '../../codec/report.ts';
import type { Finding } from '../../finding/finding.ts';
import type { Source } from '../../reading/source.ts';
import type { FileEntry, Judged, Standing } from '../../store/ledger/files.ts';
import type { Wrapping } from '../../store/ledger/wrapping.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { plainSize, plainSource } from './plain.ts';

/** A file to be judged: one that has just arrived, or one that the ledger already has. */
export interface Incoming {
  readonly id: number;
  readonly batchId: number;
  readonly source: Source;
  readonly size: number;
  /** Resolves once its bytes are safe in the archive, which may be while it is being loaded. */
  content(): Promise<Content>;
  /** Throws if what was read may differ from what was archived. */
  assertUnchanged(): Promise<void>;
  /** With this, `source` and `size` are of the plain bytes, and `content` is of the wrapped ones. */
  readonly wrapping?: Wrapping;
  /** Why it could not be unwrapped. */
  readonly refusal?: Finding;
  /** Where `source` can be read only after `fetch`, and takes up disk until `drop`. */
  readonly copy?: { fetch(): Promise<void>; drop(): Promise<void> };
  /** Runs in the transaction that enters it in the ledger, and undoes that by throwing. */
  onEntry?(transaction: Transaction, entry: Judged, report: Report | undefined): Promise<void>;
  /** Hears why it got no entry. Unless this throws, the rest of its batch goes on. */
  onFailure?(error: unknown): Promise<void>;
  readonly part?: Pick<Standing, 'part_of' | 'part' | 'parts'>;
  /** Its entry as last seen. Nothing is recorded if another act has changed that since. */
  readonly entry?: FileEntry;
}

/** Wrapping the same file twice gives other bytes, so it is by these that a file is known again. */
export const plainHash = async (file: Incoming): Promise<string> =>
  (file.wrapping?.plain ?? (await file.content())).hash;

export function fromLedger(engine: Engine, entry: FileEntry): Incoming {
  const { id, size, content: hash, part_of, part, parts } = entry;
  return {
    id,
    batchId: entry.batch_id,
    source: plainSource(engine, entry),
    size: plainSize(entry),
    wrapping: entry.wrapping,
    content: async () => ({ hash, size }),
    assertUnchanged: async () => {},
    part: { part_of, part, parts },
    entry,
  };
}
