import { send } from '../../operations/exchange/send.ts';
import { command } from '../command.ts';
import { DRY_RUN, drawActed } from '../terminal/ledger.ts';
import { drawFault, drawUnsent } from '../terminal/pass.ts';

export const sendCommand = command({
  operation: send,
  positional: ['interface'],
  examples: ['waybill send payments', 'waybill send payments --date 2027-03-01 --dry-run'],
  draw: ({ files, unsent, waiting, faults, dry_run }, screen) => [
    ...drawActed({ files, affected: [], dry_run: false }, screen),
    ...(files.length + unsent.length + waiting.length + faults.length === 0 ? ['No file was due.'] : []),
    ...unsent.map(drawUnsent),
    ...waiting.map((date) => `${date} waits until its source is ready.`),
    ...faults.flatMap(drawFault),
    ...(dry_run ? [DRY_RUN] : []),
  ],
});
