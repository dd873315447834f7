import type { Mismatch } from './compare.ts';

export interface CaseFailure extends Mismatch {
  /** Where the expectation, or the step that went wrong, is written. */
  readonly line: number;
}

export interface CaseResult {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly passed: boolean;
  readonly seconds: number;
  /** Those of the first step that failed. The steps after it were not run. */
  readonly failures: readonly CaseFailure[];
}

/** Expected above found, with their values in one column. */
export const sideBySide = ({ expected, found }: Mismatch): string[] => [
  ...expected.map((line, at) => `${(at === 0 ? 'expected' : '').padEnd(10)}${line}`),
  ...found.map((line, at) => `${(at === 0 ? 'found' : '').padEnd(10)}${line}`),
];
