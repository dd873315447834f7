import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type Entry, getFileNameLowLevel, openPromise, type ZipFile } from 'yauzl';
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

const UTF8_FLAG = 0x800;
/** The records that may follow a zip's directory, by signature: how many bytes lie between each and the comment. */
const ENDINGS: Readonly<Record<string, number>> = { '504b0506': 22, '504b0606': 56 + 20 + 22 };

/** Some programs write UTF-8 and do not say so. yauzl then reads code page 437. */
const pathOf = ({ fileName, fileNameRaw, extraFields }: Entry): string =>
  isUtf8(fileNameRaw) ? getFileNameLowLevel(UTF8_FLAG, fileNameRaw, extraFields, false) : fileName;

/** yauzl reads as many entries as the last record counts, and no checksum covers that count. */
async function checkNoneLeft(file: ZipFile, path: string): Promise<void> {
  const start = Number(file.readEntryCursor);
  const next = await buffer(createReadStream(path, { start, end: start + 3 }));
  if (ENDINGS[next.toString('hex')] !== file.fileSize - start - file.comment.length)
    throw new Error(`its directory goes on after the ${file.entryCount} entries that it counts`);
}

function zipped(zipName: string, file: ZipFile, entry: Entry, index: number): Zipped {
  const name = pathOf(entry)
    .replace(/^.*\//s, '')
    .replace(/\p{Cc}/gu, '\ufffd');
  async function* read(): AsyncGenerator<Uint8Array> {
    if (entry.isEncrypted())
      throw new BadWrapping('encryption', `${name} in ${zipName} has a zip password; ask for OpenPGP instead`);
    if (!entry.canDecodeFileData()) {
      const method = `is compressed by method ${entry.compressionMethod}`;
      throw new BadWrapping('wrapping', `${name} in ${zipName} ${method}; ask for plain deflate, or for gzip`);
    }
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
      await checkNoneLeft(file, path);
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
