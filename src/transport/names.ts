import { Failure } from '../finding/failure.ts';

/** Whether it can only mean a file in the folder itself, in a path or in a command, on any system. */
export const isPlainName = (name: string): boolean => !/^\.{0,2}$|[/\\\p{Cc}]/u.test(name);

export function plain(name: string): string {
  if (isPlainName(name)) return name;
  const rule = 'it may hold no slash, backslash or control character';
  throw new Failure('refused', `${JSON.stringify(name)} cannot be a file's name: ${rule}`);
}

/** A folder comes from a contract, so it may lie beside this one. */
export function relativeFolder(folder = '.'): string {
  if (!/^\/|[\\\p{Cc}]/u.test(folder)) return folder || '.';
  throw new Failure('usage', `${JSON.stringify(folder)} is not a folder relative to the endpoint's, such as done`);
}
