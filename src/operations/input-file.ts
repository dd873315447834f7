import { accessSync, constants, createReadStream, existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { Failure } from '../finding/failure.ts';
import type { Source } from '../reading/source.ts';

export interface InputFile {
  readonly path: string;
  /** 0 for a pipe, whose size is not known. */
  readonly size: number;
  readonly source: Source;
}

/** A relative path starts from the current folder, or from the workspace if only that has it. */
export function locate(path: string, workspace: string): string {
  if (isAbsolute(path) || existsSync(path)) return path;
  return existsSync(join(workspace, path)) ? join(workspace, path) : path;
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
