import { backout, type Repaired, redeliver, replay, resolve } from '../../operations/exchange/repairs.ts';
import { command } from '../command.ts';
import { drawAlert } from '../terminal/alerts.ts';
import { drawStatus } from '../terminal/files.ts';
import { changeText, DRY_RUN, drawActed } from '../terminal/ledger.ts';
import type { Line } from '../terminal/line.ts';
import type { Screen } from '../terminal/screen.ts';

function draw(result: Repaired, screen: Screen): Line[] {
  if (result.alert)
    return [
      ...drawAlert(result.alert),
      ...(result.acted ? [] : ['It was closed already.']),
      ...(result.dry_run ? [DRY_RUN] : []),
    ];
  const { id, name, status } = result.files[0]!;
  return result.acted
    ? drawActed(result, screen)
    : [[`File ${id}, ${name}, is `, drawStatus(status), ', so there is nothing to do.']];
}

export const replayCommand = command({
  operation: replay,
  positional: ['id'],
  examples: ["waybill replay 12 --reason 'branch 004926 added'"],
  draw,
});

export const redeliverCommand = command({
  operation: redeliver,
  positional: ['id'],
  examples: ["waybill redeliver 12 --reason 'the partner lost it'"],
  draw: (result, screen) => [
    ...draw(result, screen),
    ...(result.acted || result.files[0]!.status === 'pending' ? [] : ['To send it once more, give another --reason.']),
  ],
});

export const resolveCommand = command({
  operation: resolve,
  positional: ['id'],
  examples: [
    "waybill resolve 12 --as accepted --reason 'the sender confirms an empty day'",
    'waybill resolve 13 --as ignored',
    "waybill resolve 14 --as delivered --reason 'the partner has it'",
    "waybill resolve A7 --as ignored --reason 'the branches were shut'",
  ],
  draw,
});

export const backoutCommand = command({
  operation: backout,
  positional: ['id'],
  examples: ["waybill backout 12 --reason 'sent in error' --dry-run"],
  draw: (result, screen) => [
    ...result.undone.map((change) => `Undone in ${change.table}: ${changeText(change)}`),
    ...draw({ ...result, files: result.files.map((file) => ({ ...file, findings: [] })) }, screen),
  ],
});
