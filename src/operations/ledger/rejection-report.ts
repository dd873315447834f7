import * as z from 'zod';
import { requireFile } from '../../engine/repair/repair.ts';
import { rejectionReport } from '../../notify/report.ts';
import { audit } from '../../store/ledger/acts.ts';
import { fileId } from '../arguments.ts';
import type { Download } from '../download.ts';
import { operation } from '../operation.ts';
import { writeLedger } from '../premises/store.ts';
import { ledgerFiles } from '../results/ledger.ts';

export const reportOnFile = operation({
  summary: "Give a file's findings in words for whoever sent it.",
  role: 'viewer',
  input: z.strictObject({ id: fileId, to: z.enum(['html', 'txt']).default('html').describe('the format') }),

  async run({ id, to }, context): Promise<Download> {
    return writeLedger(context, async (transaction) => {
      const [file] = await ledgerFiles(transaction, [await requireFile(transaction, id)]);
      const { html, text } = rejectionReport(file!);
      const intent = context.intent('download');
      await audit(transaction, intent, `file ${id}`, 'the rejection report');
      return { name: `${file!.name}.report.${to}`, pieces: [to === 'html' ? html : text] };
    });
  },
});
