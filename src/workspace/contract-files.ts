// Where a contract's name leads. A name is a file's stem, in a workspace or among the built-in formats.
import { basename, dirname, extname, join, resolve } from 'node:path';
import { CONTRACT_EXTENSIONS, enclosingWorkspace, filesIn, isFile, stemOf } from './folders.ts';
import { packagePath } from './package.ts';

export const looksLikePath = (reference: string): boolean =>
  /[/\\]/.test(reference) || CONTRACT_EXTENSIONS.includes(extname(reference).toLowerCase());

export const contractsIn = (folder: string): string[] => filesIn(folder, CONTRACT_EXTENSIONS);

export const builtInFormats = (): string[] => contractsIn(packagePath('formats'));

/** The first contract of this name in these folders, other than `except`. */
export function contractNamed(name: string, folders: readonly string[], except?: string): string | undefined {
  return folders.flatMap(contractsIn).find((path) => stemOf(path) === name && resolve(path) !== except);
}

/**
 * The layout that one contract names. It is looked for from that contract's own place, so that a contract given by
 * its path works from any folder. A contract never finds itself, so a layout can extend a built-in one of its name.
 */
export function layoutNamedBy(reference: string, from: string): string | undefined {
  const folder = dirname(resolve(from));
  if (looksLikePath(reference)) return [resolve(folder, reference)].find(isFile);
  const inInterfaces = basename(folder) === 'interfaces';
  const home = inInterfaces ? dirname(folder) : enclosingWorkspace(folder);
  const folders = [...(inInterfaces ? [] : [folder]), ...(home ? [join(home, 'layouts')] : []), packagePath('formats')];
  return contractNamed(reference, folders, resolve(from));
}
