import { lstatSync, type Stats } from 'node:fs';
import { lstat, opendir, statfs } from 'node:fs/promises';
import { sep } from 'node:path';
import { within } from '../fault.ts';
import type { Entry } from '../transport.ts';
import { unlessMissing } from './renaming.ts';

const PAGE = 1024;
/** Linux's numbers for ext4, XFS, Btrfs, ZFS, tmpfs and overlayfs. */
const LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0x01021994, 0x794c7630];

/** A symbolic link is no file: whoever can write to the folder could point it at any file of ours. */
export function entryOf(name: string, stats: Stats | null): Entry | null {
  return stats?.isFile() ? { name, size: stats.size, modified: String(stats.mtimeMs), precise: true } : null;
}

/** Blocking calls cost a fraction of the others, but on a share that hangs they could not be timed out. */
async function describe(folder: string, names: readonly string[], isLocal: boolean): Promise<(Entry | null)[]> {
  const paths = names.map((name) => folder + sep + name);
  const found = isLocal
    ? paths.map((path) => lstatSync(path, { throwIfNoEntry: false }))
    : await Promise.all(paths.map((path) => lstat(path).catch(unlessMissing)));
  return names.map((name, at) => {
    // A name that is not UTF-8 cannot be looked up again. It is listed all the same, so that it gets reported.
    if (!found[at] && name.includes('\ufffd')) return { name, size: 0, modified: null, precise: false };
    return entryOf(name, found[at] ?? null);
  });
}

export async function* entriesIn(folder: string, timeout: number): AsyncGenerator<(Entry | null)[]> {
  const isLocal = LOCAL_DISKS.includes((await within(timeout, statfs(folder))).type);
  const directory = await within(timeout, opendir(folder, { bufferSize: PAGE }));
  const nextPage = async (): Promise<(Entry | null)[]> => {
    const names: string[] = [];
    while (names.length < PAGE) {
      const entry = await directory.read();
      if (!entry) break;
      names.push(entry.name);
    }
    return describe(folder, names, isLocal);
  };
  try {
    for (let page = await within(timeout, nextPage()); page.length > 0; page = await within(timeout, nextPage()))
      yield page;
  } finally {
    await within(timeout, directory.close());
  }
}
