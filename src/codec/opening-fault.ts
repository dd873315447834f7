import type { FindingCode } from '../finding/codes.ts';
import type { Finding } from '../finding/finding.ts';

/** An error that stops a file before its first record. */
export function openingFault(code: FindingCode, message: string, line: number | null = 1): Finding {
  return { severity: 'error', code, line, column: line && 1, record: null, field: null, message, count: 1 };
}
