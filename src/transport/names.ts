import { createHash } from 'node:crypto';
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

/** For a file of Waybill's own that lasts a moment. It is hidden, plainly temporary, and left out of listings. */
export const privateName = (about: string): string =>
  `.waybill-${createHash('sha256').update(about).digest('hex').slice(0, 16)}.tmp`;

export const isPrivateName = (name: string): boolean => /^\.waybill-[0-9a-f]{16}\.tmp$/.test(name);
