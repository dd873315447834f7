import { type Outline, Outliner } from '../../codec/inspect/outline.ts';
import type { Layout } from '../../contract/model.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import { outlinesOfFiles, type StoredOutline, saveOutlines } from '../../store/ledger/outlines.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { plainSource } from '../receive/plain.ts';
import { contractHash } from '../tables/bind.ts';

/** A smaller file is outlined when first asked about, which takes no time that anyone would notice. */
const OUTLINED_FROM = 2 << 20;

/** For a file that is being read in any case. */
export const outlinerFor = (layout: Layout, size: number): Outliner | undefined =>
  size >= OUTLINED_FROM ? new Outliner(layout) : undefined;

const storedOutline = (content: string, layout: Layout, outline: Outline): StoredOutline => ({
  content,
  layout: contractHash(layout),
  outline: JSON.stringify(outline),
});

export async function keepOutline(
  transaction: Transaction,
  content: string,
  layout: Layout,
  outline: Outline,
): Promise<void> {
  await saveOutlines(transaction, [storedOutline(content, layout, outline)]);
}

/** By file id. Those that the ledger lacks, as after a layout has changed, are made and kept, if the bytes are. */
export async function outlinesOf(
  engine: Engine,
  files: readonly (readonly [FileEntry, Layout])[],
): Promise<Map<number, Outline>> {
  const ids = files.map(([{ id }]) => id);
  const stored = await engine.transact((transaction) => outlinesOfFiles(transaction, ids));
  const known = new Map(stored.map((row) => [row.content + row.layout, row]));
  const made: StoredOutline[] = [];
  const outlines = new Map<number, Outline>();
  for (const [file, layout] of files) {
    const { id, content } = file;
    const key = content + contractHash(layout);
    if (!known.has(key) && file.pruned_at) continue;
    if (!known.has(key)) {
      const outliner = new Outliner(layout);
      for await (const batch of engine.read(layout, plainSource(engine, file), false)) outliner.take(batch);
      made.push(storedOutline(content, layout, outliner.outline()));
      known.set(key, made.at(-1)!);
    }
    outlines.set(id, JSON.parse(known.get(key)!.outline));
  }
  if (made.length > 0) await engine.transact((transaction) => saveOutlines(transaction, made));
  return outlines;
}
