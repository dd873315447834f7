// Many small contents are stored end to end as one, with a note that says where each lies. That is two syncs for all.
import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { Failure } from '../finding/failure.ts';
import type { Archive, Content, Range, Shelf } from './archive.ts';

const FOLDER = 'bundles';
const BUNDLE_BYTES = 4 << 20;
/** Fewer than this are stored apart, so that a trickle of files does not make a long list of bundles to search. */
const FEWEST = 16;
/** A hash and a size. */
const ENTRY_BYTES = 36;

export const contentOf = (bytes: Uint8Array): Content => ({
  hash: createHash('sha256').update(bytes).digest('hex'),
  size: bytes.length,
});

interface Bundle {
  readonly hash: string;
  readonly places: ReadonlyMap<string, Required<Range>>;
  bytes?: Promise<Buffer>;
}

const hashIn = (name: string): string => /[0-9a-f]{64}/.exec(name)![0];

function writeIndex(contents: readonly Content[]): Buffer {
  const index = Buffer.alloc(contents.length * ENTRY_BYTES);
  for (const [at, { hash, size }] of contents.entries()) {
    index.write(hash, at * ENTRY_BYTES, 'hex');
    index.writeUInt32LE(size, at * ENTRY_BYTES + 32);
  }
  return index;
}

function readIndex(index: Buffer): Bundle['places'] {
  const places = new Map<string, Required<Range>>();
  for (let [at, start] = [0, 0]; at + ENTRY_BYTES <= index.length; at += ENTRY_BYTES) {
    const end = start + index.readUInt32LE(at + 32);
    places.set(index.toString('hex', at, at + 32), { start, end });
    start = end;
  }
  return places;
}

function* inBundles(contents: readonly Uint8Array[]): Generator<Uint8Array[]> {
  let [bundle, size] = [[] as Uint8Array[], 0];
  for (const bytes of contents) {
    if (size + bytes.length > BUNDLE_BYTES) {
      yield bundle;
      [bundle, size] = [[], 0];
    }
    bundle.push(bytes);
    size += bytes.length;
  }
  yield bundle;
}

/** Gives a shelf, wherever it is kept, the rest of an archive. */
export function withBundles(shelf: Shelf): Archive {
  /** Files are read in the order that they were stored, so the next is nearly always in one of the last two bundles. */
  let recent: Bundle[] = [];
  /** One search at a time, since those that wait are likely to want the bundle that it finds. */
  let searching: Promise<unknown> = Promise.resolve();
  const atHand = (hash: string): Bundle | undefined => recent.find(({ places }) => places.has(hash));

  const putBytes = async (bytes: Uint8Array): Promise<Content> => {
    const { hash, size } = contentOf(bytes);
    const open = async function* () {
      yield bytes;
    };
    await shelf.put({ name: 'a file that is to be sent', open });
    return { hash, size };
  };

  async function putBundle(members: readonly Uint8Array[]): Promise<Content[]> {
    if (members.length < FEWEST) return Promise.all(members.map(putBytes));
    const contents = members.map(contentOf);
    const { hash } = await putBytes(Buffer.concat(members));
    await shelf.notes.write(`${FOLDER}/${Date.now()}-${hash}.index`, writeIndex(contents));
    return contents;
  }

  async function search(hash: string): Promise<Bundle | undefined> {
    const names = await shelf.notes.list(FOLDER);
    // Whoever reads through the whole archive wants the bundle after the last one, and anyone else a new one.
    const next = names.findIndex((name) => hashIn(name) === recent[0]?.hash) + 1;
    for (const name of new Set([...(next > 0 ? names.slice(next, next + 1) : []), ...names.toReversed()])) {
      const index = await shelf.notes.read(name);
      if (!index.includes(hash, 0, 'hex')) continue;
      recent = [{ hash: hashIn(name), places: readIndex(index) }, ...recent.slice(0, 1)];
      return recent[0];
    }
    return undefined;
  }

  /** Null for a content that is stored apart, and undefined for one that is nowhere. */
  async function bundleOf(hash: string): Promise<Bundle | null | undefined> {
    if (atHand(hash)) return atHand(hash);
    if (await shelf.has(hash)) return null;
    const found = searching.then(() => atHand(hash) ?? search(hash));
    searching = found.catch(() => {});
    return found;
  }

  async function memberOf(bundle: Bundle, hash: string): Promise<Buffer> {
    bundle.bytes ??= buffer(shelf.read(bundle.hash));
    const all = await bundle.bytes.catch((error: unknown) => {
      bundle.bytes = undefined;
      throw error;
    });
    const place = bundle.places.get(hash);
    const bytes = place && all.subarray(place.start, place.end);
    if (bytes && contentOf(bytes).hash === hash) return bytes;
    throw new Failure('outside', `The archive's index of the bundle ${bundle.hash} is damaged`);
  }

  return {
    notes: shelf.notes,
    put: (source, options) => shelf.put(source, options),
    has: async (hash) => (await bundleOf(hash)) !== undefined,
    remove: (hash) => shelf.remove(hash),
    tidy: () => shelf.tidy(),
    async removeBundles(isSpent) {
      recent = [];
      for (const name of await shelf.notes.list(FOLDER)) {
        if (!(await isSpent([...readIndex(await shelf.notes.read(name)).keys()]))) continue;
        // The index goes first, since it would vouch for bytes that are not there.
        await shelf.notes.remove(name);
        await shelf.remove(hashIn(name));
      }
    },
    async putMany(contents) {
      const stored: Content[][] = [];
      for (const members of inBundles(contents)) stored.push(await putBundle(members));
      return stored.flat();
    },
    async *read(hash, range) {
      const bundle = await bundleOf(hash);
      if (bundle) yield (await memberOf(bundle, hash)).subarray(range?.start, range?.end);
      else yield* shelf.read(hash, range);
    },
  };
}
