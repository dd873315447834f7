// Keeps compiled contracts from one command to the next. Compiling one takes longer than checking a small file.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { layoutNamedBy } from './contract-files.ts';
import { isFile } from './folders.ts';
import type { Environment } from './secrets.ts';

/** A hash of the command's bundle, which the build declares. Nothing else can tell that its compiler has changed. */
declare const BUILD: string | undefined;

/** An entry takes the place of any other in its slot, so the folder never needs tidying. */
const SLOTS = 512;
const DIGEST_BYTES = 32;

/** All that a compiler may ask of the disk. */
export const disk = {
  text: (path: string): string | undefined => (isFile(path) ? readFileSync(path, 'utf8') : undefined),
  layoutNamedBy,
};

export type Disk = typeof disk;
/** Only an answer's hash is kept, since a file that was given as a contract by mistake may hold secrets. */
type Answered = readonly [question: keyof Disk, given: [string, string], hash: string | undefined];

interface Entry<T> {
  readonly key: string;
  readonly answered: readonly Answered[];
  readonly value: T;
}

const hashOf = (answer?: string): string | undefined => answer && hash('sha256', answer);

/** Never in the workspace, where a stranger could put an entry that differs from the contract beside it. */
function folderFor({ WAYBILL_CACHE, XDG_CACHE_HOME, HOME, LOCALAPPDATA }: Environment): string | undefined {
  const caches = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, '.cache'));
  const folder = WAYBILL_CACHE ?? (caches && join(caches, 'waybill'));
  return typeof BUILD === 'string' && folder && isAbsolute(folder) ? folder : undefined;
}

/** Makes the folder if need be. Whoever else could write to it could change what a contract says. */
function isPrivate(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = statSync(folder);
    return !process.geteuid || (uid === process.geteuid() && (mode & 0o022) === 0);
  } catch {
    return false;
  }
}

function soundEntry<T>(file: string, key: string): Entry<T> | undefined {
  try {
    const stored = readFileSync(file);
    const body = stored.subarray(DIGEST_BYTES);
    if (!hash('sha256', body, 'buffer').equals(stored.subarray(0, DIGEST_BYTES))) return undefined;
    const entry: Entry<T> = deserialize(body);
    const holds = ([question, given, answer]: Answered): boolean => hashOf(disk[question](...given)) === answer;
    return entry.key === key && entry.answered.every(holds) ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** Its digest shows up an entry that is half written, as well as a damaged one. */
function save(file: string, entry: Entry<unknown>): void {
  try {
    const body = serialize(entry);
    writeFileSync(file, Buffer.concat([hash('sha256', body, 'buffer'), body]), { mode: 0o600 });
  } catch {
    // A home that cannot be written costs only time.
  }
}

export class ContractCache {
  readonly #folder?: string;

  constructor(environment: Environment) {
    this.#folder = folderFor(environment);
  }

  /**
   * What `compile` gave before for this aspect of a file, if the disk still answers all that it asked as it did then.
   * A result is kept only if it is `plain` data.
   */
  remember<T>(
    aspect: string,
    path: string,
    compile: (watched: Disk) => T,
    plain: (value: T) => boolean = () => true,
  ): T {
    if (this.#folder === undefined || !isFile(path) || !isPrivate(this.#folder)) return compile(disk);
    const key = `${BUILD} ${process.version} ${aspect} ${resolve(path)}`;
    const file = join(this.#folder, String(crc32(key) % SLOTS));
    const known = soundEntry<T>(file, key);
    if (known) return known.value;
    const answered: Answered[] = [];
    const asking = (question: keyof Disk, given: [string, string]): string | undefined => {
      const answer = disk[question](...given);
      answered.push([question, given, hashOf(answer)]);
      return answer;
    };
    const value = compile({
      text: (each) => asking('text', [resolve(each), '']),
      layoutNamedBy: (name, from) => asking('layoutNamedBy', [name, resolve(from)]),
    });
    if (plain(value)) save(file, { key, answered, value });
    return value;
  }
}
