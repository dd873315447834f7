import * as z from 'zod';
import { kindFor } from '../../codec/kind.ts';
import { plainBytes } from '../../engine/receive/plain.ts';
import { failedRecords } from '../../engine/repair/export.ts';
import { lookUp } from '../../engine/repair/repair.ts';
import { Failure } from '../../finding/failure.ts';
import { audit } from '../../store/ledger/acts.ts';
import { failedNumbers } from '../../store/ledger/findings.ts';
import { fileId, outFile, reason } from '../arguments.ts';
import { openOutput } from '../files/output-file.ts';
import { operation } from '../operation.ts';
import { withEngine } from '../premises/engine.ts';
import { openLedger } from '../premises/store.ts';

export const exportFailed = operation({
  summary:
    "Write a file's failed records in its own format, for the sender to mend. Of a file rejected whole, that is all of it.",
  role: 'operator',
  input: z.strictObject({
    id: fileId,
    out: outFile,
    reason,
  }),

  async run({ id, out, reason }, context) {
    return withEngine(context, await openLedger(context), { kind: 'export', reason, dryRun: false }, async (engine) => {
      const [file] = await lookUp(engine, id);
      if (file.status !== 'partial' && file.status !== 'rejected') {
        throw new Failure('refused', `file ${id} is ${file.status}, so it has no failed records`);
      }
      const failed = await engine.transact((transaction) => failedNumbers(transaction, id));
      const kind =
        failed.size === 0 ? undefined : kindFor(context.workspace.contracts.interface(file.interface), file.name);
      if (kind?.unit === null)
        throw new Failure('refused', `the contract of file ${id} no longer lets records fail alone`);
      const output = await openOutput(out, context);
      const pieces = kind ? failedRecords(engine, kind, file, failed) : plainBytes(engine, file);
      const records = kind ? failed.size : null;
      // They hold sensitive values, so the trail has it before any leaves: a pipe that closes early has still had some.
      await engine.transact((transaction) =>
        audit(transaction, engine.intent, `file ${id}`, kind ? `${records} failed records` : 'the whole file'),
      );
      for await (const piece of pieces) await output.write(piece);
      await output.keep();
      return { id, name: file.name, path: output.path, records };
    });
  },
});
