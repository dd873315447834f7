import type { FindingCode } from '../finding/codes.ts';
import { Failure } from '../finding/failure.ts';

/** The file is at fault, and is rejected. Any other error is ours or the machine's, and the file is tried again. */
export class BadWrapping extends Error {
  readonly code: FindingCode;

  constructor(code: FindingCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** Blames the file for what a library threw while reading it. */
export function blame(error: unknown, code: FindingCode, what: string): unknown {
  const isOurs = error instanceof Failure || 'syscall' in Object(error) || (error as Error).name === 'AbortError';
  return isOurs || error instanceof BadWrapping ? error : new BadWrapping(code, `${what}: ${(error as Error).message}`);
}
