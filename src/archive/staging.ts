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

export const stagedPath = (folder: string): string => join(folder, `${thisHost()}@${process.pid}@${randomUUID()}`);

export async function removeLeftovers(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    const [host, pid] = name.split('@');
    const stats = await stat(path).catch(() => null);
    if (!stats?.isFile()) continue;
    const orphaned = host === thisHost() && !isRunning(Number(pid));
    if (orphaned || Date.now() - stats.mtimeMs > ABANDONED_MILLISECONDS) await rm(path, { force: true });
  }
}
