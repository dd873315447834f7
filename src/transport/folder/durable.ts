import { mkdir, open } from 'node:fs/promises';
import { dirname, isAbsolute, relative } from 'node:path';
import { codeOf } from '../fault.ts';

/** A new folder survives a power cut only once the one that holds it is synced. */
export async function makeFolder(folder: string): Promise<void> {
  const first = await mkdir(folder, { recursive: true });
  for (let made = folder; first !== undefined && made.length >= first.length; made = dirname(made))
    await syncFolder(dirname(made));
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
