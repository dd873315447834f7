// Turns a wrapped file into the files that it holds, which share its archived bytes.
import { rm } from 'node:fs/promises';
import type { Interface } from '../../contract/interface/model.ts';
import { usualUnwrap } from '../../contract/wrapping.ts';
import { fileFinding } from '../../finding/finding.ts';
import { audit } from '../../store/ledger/acts.ts';
import { type FileEntry, findFile, selectFiles, setStatus } from '../../store/ledger/files.ts';
import { BadWrapping } from '../../wrapping/fault.ts';
import type { Sidecars } from '../../wrapping/sidecars.ts';
import { beginAct, type Engine } from '../engine.ts';
import { type Bound, lockAll } from '../tables/bind.ts';
import { fromLedger } from './incoming.ts';
import { restore } from './plain.ts';
import { type Arriving, receive } from './receive.ts';

/** `file` has a path. What comes of it lies in `folder`. One that cannot be unwrapped is given back with its refusal. */
export async function unwrapArriving(
  engine: Engine,
  contract: Interface,
  file: Arriving,
  sidecars: Sidecars,
  folder: string,
): Promise<Arriving[]> {
  const { unwrap } = await import('../../wrapping/unwrap.ts');
  const source = file.source as { name: string; path: string };
  const job = { unwrap: contract.unwrap ?? usualUnwrap(), secret: engine.secret, folder, signal: engine.signal };
  const whole = { outer: source.name, sidecars };
  try {
    const plains = await unwrap(source, sidecars, job);
    return plains.map(({ name, path, member, layers, content }) => ({
      ...file,
      source: { name, path },
      size: content?.size ?? file.size,
      copy: content ? undefined : file.copy,
      wrapping: { ...whole, inner: name, layers, member, members: plains.length, plain: content },
    }));
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    if (!(error instanceof BadWrapping)) throw error;
    const wrapping = { ...whole, inner: source.name, layers: [], member: '', members: 1, refused: true };
    return [{ ...file, copy: undefined, wrapping, refusal: fileFinding(error.code, error.message) }];
  }
}

/** The files of a zip become entries of their own. Those that a stopped replay entered are not entered again. */
async function enterMembers(engine: Engine, bound: Bound, entry: FileEntry, files: readonly Arriving[]): Promise<void> {
  const since = 'f.content = $1 and f.interface = $2 and f.id > $3';
  const later = await engine.transact((transaction) =>
    selectFiles(transaction, since, [entry.content, entry.interface, entry.id]),
  );
  const entered = new Set(later.map(({ wrapping }) => wrapping?.member));
  const rest = files.filter(({ wrapping }) => !entered.has(wrapping!.member));
  await receive(
    engine,
    bound,
    rest.map((file) => ({ ...file, entry: undefined })),
  );
  engine.signal.throwIfAborted();
  await engine.transact(async (transaction) => {
    await lockAll(transaction, entry.interface, []);
    const act = await beginAct(transaction, engine, null);
    await setStatus(transaction, [entry.id], act, 'superseded', `its ${files.length} files have entries of their own`);
    await audit(transaction, engine.intent, `file ${entry.id}`, 'superseded', act);
  });
}

/** Replays a file whose wrapping was refused, with today's keys and limits. False if another command got to it first. */
export function unwrapAfresh(engine: Engine, bound: Bound, entry: FileEntry): Promise<boolean> {
  return engine.exclusive(`unwrap ${entry.id}`, async () => {
    if ((await engine.transact((transaction) => findFile(transaction, entry.id)))?.act_id !== entry.act_id)
      return false;
    const file = { ...fromLedger(engine, entry), source: await restore(engine, entry, engine.scratch()) };
    const files = await unwrapArriving(engine, bound.contract, file, entry.wrapping!.sidecars, engine.scratch());
    await (files.length > 1 ? enterMembers(engine, bound, entry, files) : receive(engine, bound, files));
    return true;
  });
}
