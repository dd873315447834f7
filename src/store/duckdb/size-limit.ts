import { existsSync, readFileSync, statSync } from 'node:fs';
import { Failure } from '../../finding/failure.ts';

const LIMITS = '/proc/self/limits';

/**
 * A limit on file size also refuses writes inside a file that is already longer. DuckDB rewrites blocks in place at a
 * checkpoint, and one that stops halfway through a block leaves a store that never opens.
 */
export function requireWritable(path: string): void {
  const limit = existsSync(LIMITS) && /^Max file size +(\d+)/m.exec(readFileSync(LIMITS, 'latin1'))?.[1];
  if (!limit || (statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= Number(limit)) return;
  throw new Failure(
    'outside',
    `The store ${path} is larger than the ${limit} bytes to which this process may write a file. Raise \`ulimit -f\``,
  );
}
