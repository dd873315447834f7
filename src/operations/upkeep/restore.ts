import { createWriteStream } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { findSnapshot, readManifest, snapshotName } from '../../engine/backup/manifest.ts';
import { restore as restoreInto } from '../../engine/backup/restore.ts';
import type { Sending } from '../../engine/backup/sending.ts';
import type { Engine } from '../../engine/engine.ts';
import { Failure } from '../../finding/failure.ts';
import { reason } from '../arguments.ts';
import { operation } from '../operation.ts';
import { vaultOf } from '../premises/archive.ts';
import { withEngine } from '../premises/engine.ts';
import { openBareStore } from '../premises/store.ts';
import { figuresOf } from './backup.ts';

/** The ledger has no entry by which to download these, and the operator must see which rows they held. */
async function writeSent({ archive }: Engine, folder: string, sent: Sending['sent_since']): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, 'list.json'), JSON.stringify(sent, null, 2));
  for (const { file, name, sha256 } of sent) {
    const path = join(folder, `${file}-${name.replace(/[/\\]/g, '_')}`);
    if (await archive.has(sha256)) await pipeline(archive.read(sha256), createWriteStream(path));
  }
}

export const restore = operation({
  summary: 'Bring a backup into an empty store of either kind, with sending paused.',
  role: 'admin',
  input: z.strictObject({
    backup: z.string().min(1).describe('a folder of backups, for its newest, or one snapshot in it'),
    skipUnfit: z
      .boolean()
      .default(false)
      .describe('leave out the views, triggers and the like that this store cannot make'),
    reason,
  }),

  async run(input, context) {
    const { workspace } = context;
    const folder = await findSnapshot(resolve(input.backup));
    const manifest = await readManifest(folder);
    const store = await openBareStore(context);
    if (store.borrowed) throw new Failure('refused', `A service holds the store ${store.place}. Stop it first.`);
    return withEngine(context, store, { kind: 'restore', reason: input.reason, dryRun: false }, async (engine) => {
      const restored = await restoreInto(engine, {
        ...{ store, folder, manifest, skipUnfit: input.skipUnfit },
        vault: await vaultOf(workspace),
        migrations: workspace.migrations(),
        meter: (label, total) => context.meter(label, total),
      });
      const copies =
        restored.sent_since.length > 0 ? workspace.statePath(`sent-since-${snapshotName(manifest.taken_at)}`) : null;
      // The restore has committed, and its list must reach the operator whatever becomes of these.
      if (copies)
        await writeSent(engine, copies, restored.sent_since).catch((error: Error) =>
          engine.notice(`Cannot copy all that was sent into ${copies}: ${error.message}`),
        );
      return {
        path: folder,
        into: store.place,
        ...figuresOf(manifest),
        archived_in: manifest.archive.place,
        ...restored,
        copies,
      };
    });
  },
  outcome: ({ archive }) => (archive.lacking > 0 ? 'refused' : 'well'),
});
