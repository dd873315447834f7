import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, isAbsolute, join, relative, resolve } from 'node:path';

export const SETTINGS_FILE = 'waybill.yaml';
export const CONTRACT_EXTENSIONS = ['.yaml', '.yml'];

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();
export const stemOf = (path: string): string => basename(path, extname(path));

/** A folder's files of these kinds, in name order with numbers by their value. Editors' hidden copies are left out. */
export function filesIn(folder: string, extensions: readonly string[]): string[] {
  if (!existsSync(folder)) return [];
  const sortKey = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return readdirSync(folder)
    .filter((name) => !name.startsWith('.') && extensions.includes(extname(name).toLowerCase()))
    .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))
    .map((name) => join(folder, name));
}

/** The workspace that a folder is in, if any. */
export function enclosingWorkspace(folder: string): string | undefined {
  const here = resolve(folder);
  if (isFile(join(here, SETTINGS_FILE))) return here;
  return dirname(here) === here ? undefined : enclosingWorkspace(dirname(here));
}

/** A relative path starts from the current folder, or from the workspace if only that has it. */
export function locate(path: string, workspace: string): string {
  if (isAbsolute(path) || existsSync(path)) return path;
  return existsSync(join(workspace, path)) ? join(workspace, path) : path;
}

/** A path as a message gives it: from the current folder if it is inside that, so that an editor can open it. */
export function shownPath(path: string): string {
  const inside = relative('.', path);
  return inside.startsWith('..') ? resolve(path) : inside || '.';
}
