import { type Paused, pause, resume } from '../../operations/exchange/pause.ts';
import { command } from '../command.ts';
import { DRY_RUN } from '../terminal/ledger.ts';
import type { Line } from '../terminal/line.ts';

function draw({ interface: name, paused, acted, dry_run }: Paused): Line[] {
  if (!acted) return [`${name} is ${paused ? 'paused already' : 'not paused'}, so there is nothing to do.`];
  const text = paused ? `${name} is paused, until: waybill resume ${name}` : `${name} is running again.`;
  return [text, ...(dry_run ? [DRY_RUN] : [])];
}

export const pauseCommand = command({
  operation: pause,
  positional: ['interface'],
  examples: ["waybill pause payments --reason 'the bank is moving its server'"],
  draw,
});

export const resumeCommand = command({
  operation: resume,
  positional: ['interface'],
  examples: ['waybill resume payments'],
  draw,
});
