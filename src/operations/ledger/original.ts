import * as z from 'zod';
import { maskedCopy } from '../../engine/inspect/masked-copy.ts';
import { audit } from '../../store/ledger/acts.ts';
import { fileId, outFile, reason } from '../arguments.ts';
import type { Download } from '../download.ts';
import { openOutput } from '../files/output-file.ts';
import { operation } from '../operation.ts';
import { withArchivedFile } from './archived-file.ts';

export const original = operation({
  summary: 'Give a file as it came or went. A viewer gets a copy with its sensitive values masked.',
  role: 'viewer',
  input: z.strictObject({ id: fileId, reason }),

  run: ({ id, reason = null }, context) =>
    withArchivedFile(context, 'download', id, async (engine, { file, layout, masked }): Promise<Download> => {
      const download = masked
        ? {
            name: `masked-${file.wrapping?.inner ?? file.name}`,
            pieces: await maskedCopy(engine, file, layout, (release) => context.defer(release)),
          }
        : { name: file.wrapping?.outer ?? file.name, size: file.size, pieces: engine.archive.read(file.content) };
      const result = masked ? 'a masked copy' : 'the original';
      await engine.transact((transaction) => audit(transaction, { ...engine.intent, reason }, `file ${id}`, result));
      return download;
    }),
});

export const saveOriginal = operation({
  summary: 'Write a file from the archive, byte for byte as it came or went.',
  role: 'operator',
  input: original.input.extend({
    out: outFile,
  }),

  async run({ out, ...input }, context) {
    const output = await openOutput(out, context);
    const { name, pieces } = await original.run(input, context);
    for await (const piece of pieces) await output.write(Buffer.from(piece));
    await output.keep();
    return { id: input.id, name, path: output.path };
  },
});
