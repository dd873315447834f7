import { type Seen, seen } from '../../operations/exchange/seen.ts';
import { command } from '../command.ts';
import { DRY_RUN } from '../terminal/ledger.ts';
import type { Line } from '../terminal/line.ts';

function draw({ interface: name, endpoint, seen: files, dry_run }: Seen): Line[] {
  if (files.length === 0) return [`${endpoint} holds nothing new for ${name}, so there is nothing to do.`];
  const these = files.length === 1 ? 'this file' : `these ${files.length} files`;
  const summary = `${name} will pass over ${these} in ${endpoint}. One that changes is a new delivery.`;
  return [...files.map((file) => file.name), '', summary, ...(dry_run ? [DRY_RUN] : [])];
}

export const seenCommand = command({
  operation: seen,
  positional: ['interface', 'names'],
  examples: ["waybill seen payments --reason 'loaded by the old system'", "waybill seen payments 'pf2026*' --dry-run"],
  draw,
});
