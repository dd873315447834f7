// Makes a transport of any back end, and so decides in one place which calls may be tried again.
import { addAbortListener } from 'node:events';
import { Failure } from '../finding/failure.ts';
import { Fault } from './fault.ts';
import { Line, type Patience } from './line.ts';
import { isPlainName, isPrivateName, plain, relativeFolder } from './names.ts';
import type { Backend, Session } from './session.ts';
import type { Entry, InBulk, Transport } from './transport.ts';

async function listing(session: Session, limit: number): Promise<Entry[]> {
  const files = new Map<string, Entry>();
  let count = 0;
  for await (const page of session.list()) {
    count += page.length;
    if (count > limit) {
      const advice = "Move old files away, or raise the endpoint's `max_files` in waybill.yaml.";
      throw new Fault(`it has more entries than \`max_files\`, which is ${limit}`, { advice });
    }
    for (const entry of page) {
      if (entry && isPlainName(entry.name) && !isPrivateName(entry.name)) files.set(entry.name, entry);
    }
  }
  return [...files.values()];
}

/** A listing changes nothing, so nobody need wait for its end. */
function untilStopped<T>(work: Promise<T>, place: string, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(new Failure('outside', `Cannot list ${place}: Waybill is stopping`));
    const listener = addAbortListener(signal, stop);
    work.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

function transportOn(line: Line, backend: Backend, maxFiles: number, signal?: AbortSignal): Transport {
  const retried: Line['retried'] = (attempt, call) => line.retried(attempt, call, signal);
  const once: Line['once'] = (attempt, call) => line.once(attempt, call, signal);
  const first = (files: readonly { name: string }[]): string => files.map(({ name }) => plain(name))[0]!;
  const inBulk: InBulk = {
    uploadMany: async (parcels) => retried(`upload ${first(parcels)} to`, (session) => session.uploadMany!(parcels)),
    publishMany: async (drafts) => once(`publish ${first(drafts)} in`, (session) => session.publishMany!(drafts)),
  };
  const { place, pathOf } = backend;
  return {
    place,
    ...(pathOf && { pathOf: (name) => pathOf(plain(name)) }),
    ...(backend.inBulk && inBulk),
    heeding: (stop) => transportOn(line, backend, maxFiles, stop),
    list: () =>
      untilStopped(
        retried('list', (session) => listing(session, maxFiles)),
        place,
        signal,
      ),
    stat: async (name) => retried(`look for ${plain(name)} in`, (session) => session.stat(name)),
    async *read(name) {
      yield* line.stream(`read ${plain(name)} from`, (session) => session.read(name), signal);
    },
    // A partner may have taken the file already, so a second upload could be a second delivery.
    write: async (name, bytes) => once(`write ${plain(name)} to`, (session) => session.write(name, bytes())),
    upload: async (name, temporary, bytes) =>
      retried(`upload ${plain(name)} to`, (session) => session.upload(name, plain(temporary), bytes())),
    survives: async (draft) =>
      retried(`look for the upload of ${plain(draft.name)} in`, (session) => session.survives(draft)),
    publish: async (draft, options) =>
      once(`publish ${plain(draft.name)} in`, (session) => session.publish(draft, options?.replace ?? false)),
    discard: async (draft) =>
      retried(`discard the upload of ${plain(draft.name)} in`, (session) => session.discard(draft)),
    async move(name, to) {
      const folder = relativeFolder(to.folder);
      const target = folder === '.' ? plain(to.name) : `${folder}/${plain(to.name)}`;
      return once(`move ${plain(name)} to ${target} in`, (session) => session.move(name, folder, to.name));
    },
    // By the time of a retry, the name might hold a new file.
    remove: async (name) => once(`remove ${plain(name)} from`, (session) => session.remove(name)),
    sync: () => retried('sync', (session) => session.sync()),
    close: () => line.close(),
  };
}

export const guarded = (backend: Backend, patience: Patience, maxFiles: number): Transport =>
  transportOn(new Line(backend, patience), backend, maxFiles);
