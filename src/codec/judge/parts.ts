import type { Finding } from '../../finding/finding.ts';

export type What = Pick<Finding, 'severity' | 'code' | 'record' | 'field' | 'ordinal'>;
export type Where = Pick<Finding, 'line' | 'column' | 'excerpt'>;
export type Words = Pick<Finding, 'message' | 'expected' | 'found' | 'cause'>;

/** Spreading the parts into one object was half the work of a file in which every record fails alone. */
export function findingOf(what: What, where: Where, words: Words): Finding {
  const { severity, code, record, field, ordinal } = what;
  const { line, column, excerpt } = where;
  const { message, expected, found, cause } = words;
  return { severity, code, line, column, excerpt, record, field, message, expected, found, cause, ordinal, count: 1 };
}
