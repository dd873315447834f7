import { resolve } from 'node:path';
import * as z from 'zod';
import { backUp } from '../../engine/backup/backup.ts';
import type { Manifest } from '../../engine/backup/manifest.ts';
import { blameFiles } from '../../engine/verify/archive.ts';
import { audit } from '../../store/ledger/acts.ts';
import { packageVersion } from '../../workspace/package.ts';
import { operation } from '../operation.ts';
import { vaultOf } from '../premises/archive.ts';
import { withEngine } from '../premises/engine.ts';
import { openLedger } from '../premises/store.ts';

/** The ledger's tables count too. */
export const figuresOf = ({ taken_at, store, tables }: Manifest) => ({
  taken_at,
  store,
  tables: tables.length,
  rows: tables.reduce((sum, { rows }) => sum + rows, 0),
  bytes: tables.reduce((sum, { bytes }) => sum + bytes, 0),
});

export const backup = operation({
  summary:
    'Save one snapshot of every table and the ledger, and copy what is new in the archive. `serve` may be running.',
  role: 'admin',
  input: z.strictObject({
    folder: z.string().min(1).describe('where backups are kept; use the same one each time'),
    withoutArchive: z.boolean().default(false).describe('leave out the archive, where that is safe by other means'),
  }),

  async run({ folder, withoutArchive }, context) {
    return withEngine(context, await openLedger(context), { kind: 'backup', dryRun: false }, async (engine) => {
      const { path, manifest, copied } = await backUp(engine, {
        folder: resolve(folder),
        vault: await vaultOf(context.workspace),
        withArchive: !withoutArchive,
        version: packageVersion(),
        meter: (label) => context.meter(label, 0),
      });
      const { lacking, ...archive } = manifest.archive;
      const problems = new Map(lacking.map((hash) => [hash, 'missing from the archive, or damaged there']));
      const blamed = await engine.transact(async (transaction) => {
        await audit(transaction, engine.intent, `backup of ${manifest.taken_at}`, `saved in ${path}`);
        return blameFiles(transaction, problems, 'true');
      });
      return {
        path,
        ...figuresOf(manifest),
        archive: { ...archive, copied: copied.files },
        problems: [...copied.problems, ...blamed.map(({ file_id, message }) => `file ${file_id}: ${message}`)],
      };
    });
  },
  outcome: ({ problems }) => (problems.length > 0 ? 'refused' : 'well'),
});
