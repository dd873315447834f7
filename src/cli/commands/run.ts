import { type Pass, run } from '../../operations/exchange/run.ts';
import { command } from '../command.ts';
import { drawAlert } from '../terminal/alerts.ts';
import { DRY_RUN, drawActed } from '../terminal/ledger.ts';
import type { Line } from '../terminal/line.ts';
import { drawFault, drawUnsent } from '../terminal/pass.ts';

const LISTED = 20;

function drawLeft(left: Pass['left']): Line[] {
  const lines = left.slice(0, LISTED).map(({ name, endpoint, why }) => `${name} stays in ${endpoint}: ${why}`);
  return left.length > LISTED ? [...lines, `So do ${left.length - LISTED} more, which --json lists.`] : lines;
}

export const runCommand = command({
  operation: run,
  positional: ['interface'],
  examples: ['waybill run', 'waybill run payments --dry-run'],
  draw: ({ files, left, unsent, faults, deadlines, paused, dry_run }, screen) => [
    ...(files.length > 0 ? drawActed({ files, affected: [], dry_run: false }, screen) : []),
    ...(files.length + faults.length + deadlines.length === 0 ? ['No file was due.'] : []),
    ...drawLeft(left),
    ...unsent.map(drawUnsent),
    ...deadlines.slice(-LISTED).flatMap(drawAlert),
    ...paused.map((name) => `${name} is paused.`),
    ...faults.flatMap(drawFault),
    ...(dry_run ? [DRY_RUN] : []),
  ],
});
