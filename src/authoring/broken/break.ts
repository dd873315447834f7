import type { Finding } from '../../finding/finding.ts';

export interface Made {
  readonly name: string;
  readonly bytes: Buffer;
}

/** One rule, and ways to break it. */
export interface Break {
  /** Names its folder, as `payment-amount-bad-number` does. */
  readonly label: string;
  /** The rule, in words. */
  readonly rule: string;
  /** Whether a finding is this rule's own. */
  owns(finding: Finding): boolean;
  /** Files that may break it and nothing else. */
  candidates(): AsyncIterable<Made> | Iterable<Made>;
}

export const marking =
  (code: Finding['code'], record?: string, field?: string) =>
  (finding: Finding): boolean =>
    finding.code === code &&
    (record === undefined || finding.record === record) &&
    (field === undefined || finding.field === field);
