// A file that `load` is given from the interface's own folder is recorded as collected, so that no pass loads it again.
import { realpath } from 'node:fs/promises';
import { nameFrom } from '../../contract/companion.ts';
import type { Interface } from '../../contract/interface/model.ts';
import { nextSerial, storedTime } from '../../store/ledger/rows.ts';
import { saveSource, takenAs } from '../../store/ledger/sources.ts';
import type { Entry } from '../../transport/transport.ts';
import type { Engine } from '../engine.ts';
import type { Arriving } from '../receive/receive.ts';
import { localStamp } from './bytes.ts';
import { type Inbox, openInbox, stampsOf } from './inbox.ts';
import { companionsOf } from './names.ts';

async function entryAt({ transport }: Inbox, { source }: Arriving): Promise<Entry | null> {
  if (!('path' in source) || !transport.pathOf) return null;
  const [given, ours] = await Promise.all([realpath(source.path), realpath(transport.pathOf(source.name))]);
  return given === ours ? transport.stat(source.name) : null;
}

async function noted(inbox: Inbox, file: Arriving): Promise<Arriving> {
  const entry = await entryAt(inbox, file).catch(() => null);
  if (!entry || !inbox.claims(entry.name)) return file;
  const { name, size, modified } = entry;
  const beside = companionsOf(inbox.contract).map((template) => inbox.transport.stat(nameFrom(template, name)));
  const companions = stampsOf((await Promise.all(beside)).flatMap((companion) => companion ?? []));
  const seen = { name, size, modified, companions, stamp: await localStamp(inbox, name) };
  let version: number | undefined;
  return {
    ...file,
    async onEntry(transaction, entered) {
      version ??= await nextSerial(transaction);
      const row = { ...seen, ...takenAs(entered), version, seen_at: storedTime(inbox.engine.now()) };
      await saveSource(transaction, inbox.folder, row);
    },
  };
}

export async function withSources(engine: Engine, contract: Interface, files: Arriving[]): Promise<Arriving[]> {
  // Loading by hand is the way round an endpoint that is broken, so it must not need one.
  const inbox = contract.receive && (await openInbox(engine, contract).catch(() => undefined));
  return inbox ? Promise.all(files.map((file) => noted(inbox, file))) : files;
}
