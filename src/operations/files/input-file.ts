import { accessSync, constants, createReadStream, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Failure } from '../../finding/failure.ts';
import type { Source } from '../../reading/source.ts';
import { locate } from '../../workspace/folders.ts';

export interface InputFile {
  readonly path: string;
  /** 0 for a pipe, whose size is not known. */
  readonly size: number;
  readonly source: Source;
}

/** Finds a file that the caller named, so that a wrong path is reported before any work starts. */
export function inputFile(given: string, workspace: string): InputFile {
  const path = locate(given, workspace);
  const stats = statSync(path);
  if (stats.isDirectory()) throw new Failure('usage', `${path} is a folder; name its files, as in ${join(path, '*')}`);
  accessSync(path, constants.R_OK);
  const name = basename(path);
  const source = stats.isFile() ? { name, path } : { name, open: () => createReadStream(path) };
  return { path, size: stats.isFile() ? stats.size : 0, source };
}

export const sizeOf = (files: readonly { readonly size: number }[]): number =>
  files.reduce((bytes, file) => bytes + file.size, 0);
