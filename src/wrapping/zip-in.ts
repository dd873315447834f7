import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { globs } from '../contract/glob.ts';
import type { Unwrap } from '../contract/wrapping.ts';
import { raise } from '../finding/limit.ts';
import { entryBytes } from '../reading/zip-entry.ts';
import { BadWrapping, blame } from './fault.ts';

export interface Zipped {
  /** Without its folders. It is only ever a label, and no path is made from it. */
  readonly name: string;
  readonly index: number;
  readonly size: number;
  read(): AsyncIterable<Uint8Array>;
}

function zipped(zipName: string, file: ZipFile, entry: Entry, index: number): Zipped {
  const name = entry.fileName.replace(/^.*\//s, '').replace(/\p{Cc}/gu, '\ufffd');
  async function* read(): AsyncGenerator<Uint8Array> {
    if (entry.isEncrypted())
      throw new BadWrapping('encryption', `${name} in ${zipName} has a zip password; ask for OpenPGP instead`);
    try {
      yield* entryBytes(file, entry);
    } catch (error) {
      throw blame(error, 'wrapping', `${name} in ${zipName} is damaged`);
    }
  }
  return { name, index, size: entry.uncompressedSize, read };
}

/** Hands over the files that a zip holds, less folders and what a Mac adds, in the order of their names. */
export async function withZip<T>(
  name: string,
  path: string,
  unwrap: Unwrap,
  use: (files: Zipped[]) => Promise<T>,
): Promise<T> {
  const damaged = (error: unknown): never => {
    throw blame(error, 'wrapping', `${name} is not a sound zip file`);
  };
  const file = await openPromise(path, { autoClose: false }).catch(damaged);
  try {
    if (file.entryCount > unwrap.max_files) {
      const excess = `${name} has ${file.entryCount} entries, more than ${unwrap.max_files}`;
      throw new BadWrapping('too-long', `${excess}; ${raise('unwrap.max_files')}`);
    }
    const all: Zipped[] = [];
    try {
      for await (const entry of file.eachEntry()) all.push(zipped(name, file, entry, all.length));
    } catch (error) {
      damaged(error);
    }
    const ignored = globs(['', '.*', 'Thumbs.db', ...(unwrap.ignore ?? [])]);
    const files = all.filter((each) => !ignored.test(each.name));
    if (files.length === 0) throw new BadWrapping('empty-file', `${name} holds no files`);
    return await use(files.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name)));
  } finally {
    file.close();
  }
}
