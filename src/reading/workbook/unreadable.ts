import { printable } from '../../codec/judge/wording.ts';
import { openingFault } from '../../codec/opening-fault.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Finding } from '../../finding/finding.ts';

/** Stops the reading of a workbook, and becomes a finding on the whole file. */
export class Unreadable extends Error {
  readonly finding: Finding;

  constructor(code: FindingCode, message: string, line: number | null = null) {
    super(message);
    this.finding = openingFault(code, message, line);
  }
}

/** Gives what was thrown as a fault of the workbook, unless the system is at fault. */
export function damaged(error: unknown, part?: string): Error {
  if (error instanceof Unreadable || (error instanceof Error && 'syscall' in error)) return error;
  const reason = error instanceof Error ? error.message.replace(/\.$/, '') : String(error);
  return new Unreadable(
    'malformed',
    printable(`The workbook is damaged or cut short${part ? `, in ${part}` : ''} (${reason}); save or send it again`),
  );
}
