// The proof of a file that is being written: it is read as its receiver would read it.
import type { Layout } from '../../contract/model.ts';
import type { Finding } from '../../finding/finding.ts';
import { readStream } from '../read.ts';

/** Gives a reader's findings. Each piece is valid until the next is asked for. It may stop before the last. */
export type ReadBack = (layout: Layout, name: string, pieces: AsyncIterable<Uint8Array>) => Promise<readonly Finding[]>;

export const readBackHere: ReadBack = async (layout, name, pieces) => {
  const reading = readStream(layout, name, pieces);
  for await (const _ of reading);
  return reading.report.findings;
};

/** A reader doubts these, but in a file that was just written they are what the rows and the caller asked for. */
const MEANT: readonly Finding['code'][] = ['file-name', 'spreadsheet-damage', 'formula'];

/** A reader's findings as the writer's errors, which are of no row's line. */
export function unreadable(findings: readonly Finding[]): Finding[] {
  const errors = findings.filter(({ severity, code }) => severity === 'error' && !MEANT.includes(code));
  return errors.map(({ message, line, excerpt: _, ...finding }) => ({
    ...finding,
    line: null,
    column: null,
    message: `The file would not read back${line ? `, at its line ${line}` : ''}: ${message}`,
  }));
}
