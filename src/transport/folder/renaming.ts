// Renames that never overwrite. Node has no such call, so each takes two steps, and a crash may fall between them.
import type { BigIntStats } from 'node:fs';
import { link, lstat, readFile, rename, unlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../fault.ts';
import { privateName } from '../names.ts';

/** The file system has no links, or Linux forbids linking to another user's file. */
const NO_LINKS = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EMLINK'];

export function unlessMissing(error: unknown): null {
  if (codeOf(error) === 'ENOENT') return null;
  throw error;
}

export const erase = (path: string): Promise<unknown> => unlink(path).catch(unlessMissing);
export const look = (path: string): Promise<BigIntStats | null> => lstat(path, { bigint: true }).catch(unlessMissing);
const isSameFile = (a: BigIntStats | null, b: BigIntStats | null): boolean =>
  a !== null && b !== null && a.nlink > 1 && a.ino === b.ino && a.dev === b.dev;

/** Takes the name with an empty file, which only one claimant can make, and renames over that. */
async function renameOverClaim(from: string, to: string): Promise<boolean> {
  try {
    await writeFile(to, '', { flag: 'wx', mode: 0 });
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
  try {
    await rename(from, to);
    return true;
  } catch (error) {
    await erase(to);
    throw error;
  }
}

/** False if the name is taken. After a crash both names may hold the file, and calling this again finishes the work. */
export async function renameUnlessTaken(from: string, to: string): Promise<boolean> {
  if (from === to) return false;
  const source = await lstat(from, { bigint: true });
  try {
    await link(from, to);
  } catch (error) {
    if (NO_LINKS.includes(codeOf(error)!)) return renameOverClaim(from, to);
    if (codeOf(error) !== 'EEXIST') throw error;
    if (!isSameFile(source, await look(to))) return false;
  }
  // Another file may have been put under the old name meanwhile.
  if ((await look(from))?.ino === source.ino) await erase(from);
  return true;
}

const noteOf = (draft: string): string => join(dirname(draft), privateName(basename(draft)));

/**
 * If a crash falls between link and unlink, and the partner then takes the file, the draft looks unpublished and
 * would go twice. But linking moves a file's change time, so a note of that time, kept for just this moment, tells.
 */
export async function publishUnlessTaken(draft: string, final: string): Promise<boolean> {
  await settle(draft, final);
  const note = noteOf(draft);
  const { ctimeNs } = await lstat(draft, { bigint: true });
  await writeNote(note, String(ctimeNs), ctimeNs);
  const published = await renameUnlessTaken(draft, final);
  await erase(note);
  return published;
}

/** Leaves an interrupted publication as one atomic rename would have: done, or not begun. */
export async function settle(draft: string, final: string): Promise<void> {
  const note = noteOf(draft);
  const noted = await readFile(note, 'latin1').catch(unlessMissing);
  if (noted === null) return;
  if (noted.endsWith('\n')) await finishOrUndo(draft, final, noted.trimEnd());
  await erase(note);
}

/** The file system's clock is coarse, and must tick past the draft's change time before the link. */
export async function writeNote(note: string, text: string, changed: bigint): Promise<void> {
  await writeFile(note, `${text}\n`, { flag: 'wx' });
  while ((await look(note))?.ctimeNs === changed) {
    await sleep(1);
    await writeFile(note, `${text}\n`, { flag: 'r+' });
  }
}

/** `changed` is the draft's change time, as its note has it. */
export async function finishOrUndo(draft: string, final: string, changed: string): Promise<void> {
  const [stats, claim] = await Promise.all([look(draft), look(final)]);
  if (!stats) return;
  if (changed !== String(stats.ctimeNs) || isSameFile(stats, claim)) await erase(draft);
  else if (claim?.size === 0n && (claim.mode & 0o222n) === 0n) await erase(final);
}
