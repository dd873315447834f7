import { mkdir, open } from 'node:fs/promises';
import { dirname, isAbsolute, relative } from 'node:path';
import { codeOf } from '../fault.ts';

/** The mode of what holds users' data, less the umask. */
export const NOT_FOR_OTHERS = 0o770;

const durable = new Set<string>();

/**
 * A new folder survives a power cut only once the one that holds it is synced. Whoever made it may have been killed
 * before that, so no folder below `base` is trusted until this process has done so.
 */
export async function makeFolder(folder: string, base: string, mode?: number): Promise<void> {
  const first = await mkdir(folder, { recursive: true, mode });
  const isNew = (path: string): boolean => first !== undefined && path.length >= first.length;
  for (let path = folder; isNew(path) || (liesInside(path, base) && !liesInside(base, path)); path = dirname(path)) {
    if (durable.has(path) && !isNew(path)) continue;
    await syncFolder(dirname(path));
    durable.add(path);
  }
}

export async function syncFolder(folder: string): Promise<void> {
  // Windows cannot sync a folder.
  if (process.platform === 'win32') return;
  try {
    const handle = await open(folder);
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    // Nor can some network file systems, nor anyone who may write to a drop box but not read it.
    if (!['EINVAL', 'ENOTSUP', 'EACCES'].includes(codeOf(error)!)) throw error;
  }
}

export function liesInside(folder: string, outer: string): boolean {
  const path = relative(outer, folder);
  return !/^\.\.($|[/\\])/.test(path) && !isAbsolute(path);
}
