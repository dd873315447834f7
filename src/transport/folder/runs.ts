// Many small files at little more than the cost of their system calls. They share one note, as renaming.ts describes it.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { codeOf, within } from '../fault.ts';
import { plain, privateName } from '../names.ts';
import { severalAtOnce } from '../several.ts';
import type { Draft, Parcel } from '../transport.ts';
import { erase, finishOrUndo, look, unlessMissing, writeNote } from './renaming.ts';

// These cost less than the calls of node:fs/promises.
const [openFile, write, syncFile, closeFile] = [
  promisify(fs.open),
  promisify(fs.writeFile),
  promisify(fs.fsync),
  promisify(fs.close),
];
const [link, unlink] = [promisify(fs.link), promisify(fs.unlink)];

/** Each draft's temporary name and change time, in the order that they are published. */
type Note = readonly (readonly [string, string])[];

/** A draft of a run has the handle `TEMPORARY/RUN`. */
export const temporaryOf = ({ handle }: Draft): string => plain(handle.split('/')[0]!);

function noteOf(folder: string, { handle }: Draft): string | undefined {
  const run = handle.split('/')[1];
  return run && join(folder, privateName(run));
}

async function create(path: string, bytes: Uint8Array): Promise<void> {
  const file = await openFile(path, 'wx').catch(async (error: unknown) => {
    if (codeOf(error) !== 'EEXIST') throw error;
    await erase(path);
    return openFile(path, 'wx');
  });
  try {
    await write(file, bytes);
    await syncFile(file);
  } finally {
    await closeFile(file);
  }
}

export function uploadRun(folder: string, parcels: readonly Parcel[], timeout: number): Promise<Draft[]> {
  const run = randomUUID();
  return severalAtOnce(parcels, async ({ name, temporary, bytes }) => {
    await within(timeout, create(join(folder, plain(temporary)), bytes));
    return { name, handle: `${temporary}/${run}` };
  });
}

/** One draft at a time is between its two names, so after a crash only the first that is left can be in doubt. */
export async function publishRun(folder: string, drafts: readonly Draft[], timeout: number): Promise<number> {
  const note = noteOf(folder, drafts[0]!);
  if (!note || drafts.some((draft) => noteOf(folder, draft) !== note)) return 0;
  const names = drafts.map(temporaryOf);
  const times = await severalAtOnce(names, async (name) => (await within(timeout, look(join(folder, name))))?.ctimeNs);
  if (times.includes(undefined)) return 0;
  const [latest] = times.toSorted((a, b) => Number(b! - a!));
  const noted: Note = names.map((name, at) => [name, String(times[at])]);
  await within(timeout, writeNote(note, JSON.stringify(noted), latest!));
  let count = 0;
  try {
    for (; count < drafts.length; count++) {
      const draft = join(folder, names[count]!);
      await within(
        timeout,
        link(draft, join(folder, drafts[count]!.name)).then(() => unlink(draft)),
      );
    }
    await within(timeout, erase(note));
  } catch {
    // The note stays for the next call on the draft that stopped the run, which meets the same fault and words it.
  }
  return count;
}

export async function settleRun(folder: string, draft: Draft): Promise<void> {
  const note = noteOf(folder, draft);
  const text = note && (await readFile(note, 'utf8').catch(unlessMissing));
  if (!note || text === null) return;
  // A note that is not whole was cut short before any link.
  const noted: Note = text!.endsWith('\n') ? JSON.parse(text!) : [];
  const at = noted.findIndex(([name]) => name === temporaryOf(draft));
  if (at >= 0) {
    const path = join(folder, temporaryOf(draft));
    const isFirstLeft = at === 0 || !(await look(join(folder, plain(noted[at - 1]![0]))));
    if (!isFirstLeft || (at < noted.length - 1 && !(await look(path)))) return;
    await finishOrUndo(path, join(folder, plain(draft.name)), noted[at]![1]);
  } else if (noted.length > 0) return;
  await erase(note);
}
