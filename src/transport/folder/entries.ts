import { lstat, type Stats } from 'node:fs';
import { opendir } from 'node:fs/promises';
import { sep } from 'node:path';
import { within } from '../fault.ts';
import type { Entry } from '../transport.ts';

const PAGE = 1024;

/** A symbolic link is no file: whoever can write to the folder could point it at any file of ours. */
export function entryOf(name: string, stats: Stats | null): Entry | null {
  if (!stats?.isFile()) return null;
  return { name, size: stats.size, modified: String(stats.mtimeMs), precise: true };
}

/** With callbacks, since a promise for each file costs more than the system call does. */
function describe(folder: string, names: readonly string[]): Promise<(Entry | null)[]> {
  const entries: (Entry | null)[] = [];
  return new Promise((resolve, reject) => {
    if (names.length === 0) resolve(entries);
    for (const name of names) {
      lstat(folder + sep + name, (error, stats) => {
        if (error && error.code !== 'ENOENT') return reject(error);
        // A name that is not UTF-8 cannot be looked up again. It is listed all the same, so that it gets reported.
        if (error && name.includes('\ufffd')) entries.push({ name, size: 0, modified: null, precise: false });
        else entries.push(error ? null : entryOf(name, stats));
        if (entries.length === names.length) resolve(entries);
      });
    }
  });
}

export async function* entriesIn(folder: string, timeout: number): AsyncGenerator<(Entry | null)[]> {
  const directory = await within(timeout, opendir(folder, { bufferSize: PAGE }));
  const nextPage = async (): Promise<(Entry | null)[]> => {
    const names: string[] = [];
    while (names.length < PAGE) {
      const entry = await directory.read();
      if (!entry) break;
      names.push(entry.name);
    }
    return describe(folder, names);
  };
  try {
    for (let page = await within(timeout, nextPage()); page.length > 0; page = await within(timeout, nextPage()))
      yield page;
  } finally {
    await within(timeout, directory.close());
  }
}
