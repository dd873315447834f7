import { audit } from '../../store/ledger/acts.ts';
import { operation } from '../operation.ts';
import { openLedger } from '../premises/store.ts';
import { load } from './load.ts';

/** A file that a person sent through the server did not come by its interface's usual way, so the audit trail notes it. */
export const loadUploaded = operation({
  ...load,
  summary: 'Check the uploaded files and load them as one batch.',

  async run(input, context) {
    const result = await load.run(input, context);
    if (input.dryRun) return result;
    const intent = { kind: 'upload', actor: context.caller.actor, reason: null };
    await (await openLedger(context)).transaction(async (transaction) => {
      for (const { id, status } of result.files) await audit(transaction, intent, `file ${id}`, status);
    });
    return result;
  },
});
