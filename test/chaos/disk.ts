// A small disk that can be filled: a tmpfs in a mount namespace of its own, which goes when its holder does.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';

const MOUNT = 'for folder; do mount -t tmpfs -o size=96m chaos "$folder" || exit; done; echo mounted; read end';
/** The second needs no privilege, where the kernel allows it, but would keep root from reading other users' files. */
const WAYS = [
  { unshare: ['--mount'], nsenter: ['--mount'] },
  { unshare: ['--user', '--map-root-user', '--mount'], nsenter: ['--user', '--preserve-credentials', '--mount'] },
];

export interface Disks {
  /** False if no tmpfs could be mounted. The folders are then ordinary ones. */
  readonly canFill: boolean;
  /** What to put before a command, for it to see the disks. */
  readonly enter: readonly string[];
  /** Where this process finds a path. */
  reach(path: string): string;
  /** Leaves that many bytes free, and gives the function that frees the rest. */
  fill(folder: string, spare: number): () => void;
  close(): void;
}

export async function mountDisks(folders: readonly string[]): Promise<Disks> {
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  for (const { unshare, nsenter } of WAYS) {
    const holder = spawn('unshare', [...unshare, 'sh', '-c', MOUNT, 'sh', ...folders]);
    const [said] = await Promise.race([once(holder.stdout, 'data'), once(holder, 'close')]).catch(() => []);
    if (!String(said).includes('mounted')) continue;
    const reach = (path: string): string => join(`/proc/${holder.pid}/root`, path);
    const enter = ['nsenter', '--target', String(holder.pid), ...nsenter];
    return {
      canFill: true,
      enter,
      reach,
      fill: (folder, spare) => fill(reach(folder), spare),
      close: () => holder.kill(),
    };
  }
  return { canFill: false, enter: [], reach: (path) => path, fill: () => () => {}, close() {} };
}

function fill(folder: string, spare: number): () => void {
  const ballast = join(folder, 'ballast');
  const free = (): number => statfsSync(folder).bavail * statfsSync(folder).bsize;
  // Another node may take some of the room meanwhile.
  for (let tries = 0; spawnSync('fallocate', ['-l', String(free() - spare), ballast]).status !== 0; tries++)
    if (tries === 5) throw new Error(`fallocate could not fill ${folder}`);
  return () => rmSync(ballast);
}
