import * as z from 'zod';
import { prunedParts } from '../../engine/prune/pruned.ts';
import { requireFile } from '../../engine/repair/repair.ts';
import { historyOf } from '../../store/ledger/acts.ts';
import { outcomesOf } from '../../store/ledger/findings.ts';
import { followUpsOf } from '../../store/ledger/follow-ups.ts';
import { zonedTime } from '../../store/ledger/rows.ts';
import { withShownSums } from '../access/sums.ts';
import { fileId } from '../arguments.ts';
import { operation } from '../operation.ts';
import { readLedger } from '../premises/store.ts';
import { journeyOf } from '../results/delivery.ts';
import { ledgerFiles } from '../results/ledger.ts';

export const show = operation({
  summary: 'Show one file: its history, what became of its records, its findings, and its delivery or acknowledgement.',
  role: 'viewer',
  input: z.strictObject({
    id: fileId,
    outcomes: z
      .int()
      .min(0)
      .default(100)
      .describe('how many failed or ignored records to list')
      .meta({ placeholder: 'count' }),
  }),

  run: ({ id, outcomes }, context) =>
    readLedger(context, async (transaction) => {
      const entry = await requireFile(transaction, id);
      const [file] = await ledgerFiles(transaction, withShownSums(context, [entry]));
      const history = (await historyOf(transaction, id)).map((line) => ({ ...line, at: zonedTime(line.at) }));
      return {
        ...file!,
        tally: entry.tally,
        totals: entry.totals,
        history,
        pruned: await prunedParts(transaction, entry),
        ...(await journeyOf(transaction, entry)),
        follow_ups: await followUpsOf(transaction, id),
        outcomes: await outcomesOf(transaction, id, outcomes),
      };
    }),
});
