// Names the files that are being written, so that those which a dead process left can be told and removed.
import { randomUUID } from 'node:crypto';
import { readdir, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';

/** Whether another machine's process is alive cannot be told, so its temporary file is kept until this old. */
const ABANDONED_MILLISECONDS = 24 * 3600 * 1000;
const thisHost = (): string => encodeURIComponent(hostname());

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** The start of a name that says which process made it. */
export const makersMark = (): string => `${thisHost()}@${process.pid}@`;

export function isOrphan(name: string): boolean {
  const [host, pid] = name.split('@');
  return host === thisHost() && !isRunning(Number(pid));
}

export const stagedPath = (folder: string): string => join(folder, makersMark() + randomUUID());

export async function removeLeftovers(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    const stats = await stat(path).catch(() => null);
    if (!stats?.isFile()) continue;
    if (isOrphan(name) || Date.now() - stats.mtimeMs > ABANDONED_MILLISECONDS) await rm(path, { force: true });
  }
}
