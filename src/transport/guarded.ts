// Makes a transport of any back end, and so decides in one place which calls may be tried again.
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

function inBulk(line: Line<Session>): InBulk {
  const first = (files: readonly { name: string }[]): string => files.map(({ name }) => plain(name))[0]!;
  return {
    uploadMany: async (parcels) =>
      line.retried(`upload ${first(parcels)} to`, (session) => session.uploadMany!(parcels)),
    publishMany: async (drafts) => line.once(`publish ${first(drafts)} in`, (session) => session.publishMany!(drafts)),
  };
}

export function guarded(backend: Backend, patience: Patience, maxFiles: number): Transport {
  const line = new Line(backend, patience);
  const { place, pathOf } = backend;
  return {
    place,
    ...(pathOf && { pathOf: (name) => pathOf(plain(name)) }),
    ...(backend.inBulk && inBulk(line)),
    list: () => line.retried('list', (session) => listing(session, maxFiles)),
    stat: async (name) => line.retried(`look for ${plain(name)} in`, (session) => session.stat(name)),
    async *read(name) {
      yield* line.stream(`read ${plain(name)} from`, (session) => session.read(name));
    },
    // A partner may have taken the file already, so a second upload could be a second delivery.
    write: async (name, bytes) => line.once(`write ${plain(name)} to`, (session) => session.write(name, bytes())),
    upload: async (name, temporary, bytes) =>
      line.retried(`upload ${plain(name)} to`, (session) => session.upload(name, plain(temporary), bytes())),
    survives: async (draft) =>
      line.retried(`look for the upload of ${plain(draft.name)} in`, (session) => session.survives(draft)),
    publish: async (draft, options) =>
      line.once(`publish ${plain(draft.name)} in`, (session) => session.publish(draft, options?.replace ?? false)),
    discard: async (draft) =>
      line.retried(`discard the upload of ${plain(draft.name)} in`, (session) => session.discard(draft)),
    async move(name, to) {
      const folder = relativeFolder(to.folder);
      const target = folder === '.' ? plain(to.name) : `${folder}/${plain(to.name)}`;
      return line.once(`move ${plain(name)} to ${target} in`, (session) => session.move(name, folder, to.name));
    },
    // By the time of a retry, the name might hold a new file.
    remove: async (name) => line.once(`remove ${plain(name)} from`, (session) => session.remove(name)),
    sync: () => line.retried('sync', (session) => session.sync()),
    close: () => line.close(),
  };
}
