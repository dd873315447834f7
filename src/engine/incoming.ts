import type { Archive, Content } from '../archive/archive.ts';
import type { Report } from '../codec/report.ts';
import type { Source } from '../reading/source.ts';
import type { FileEntry, Judged, Standing } from '../store/ledger/files.ts';
import type { Transaction } from '../store/store.ts';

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
  /** Where `source` can be read only after `fetch`, and takes up disk until `drop`. */
  readonly copy?: { fetch(): Promise<void>; drop(): Promise<void> };
  /** Runs in the transaction that enters it in the ledger, and undoes that by throwing. */
  onEntry?(transaction: Transaction, entry: Judged, report: Report | undefined): Promise<void>;
  /** Hears why it got no entry. With this, the rest of its batch goes on. */
  onFailure?(error: unknown): Promise<void>;
  readonly part?: Pick<Standing, 'part_of' | 'part' | 'parts'>;
  /** Its entry as last seen. Nothing is recorded if another act has changed that since. */
  readonly entry?: FileEntry;
}

export const archived = (archive: Archive, name: string, hash: string): Source => ({
  name,
  open: () => archive.read(hash),
});

export function fromLedger(archive: Archive, entry: FileEntry): Incoming {
  const { id, size, content: hash, part_of, part, parts } = entry;
  return {
    id,
    batchId: entry.batch_id,
    source: archived(archive, entry.name, hash),
    size,
    content: async () => ({ hash, size }),
    assertUnchanged: async () => {},
    part: { part_of, part, parts },
    entry,
  };
}
