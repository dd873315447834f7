// Takes a file's layers off one at a time, each into a scratch file, so that nothing is used before all is verified.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, type ReadStream } from 'node:fs';
import { mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { Allowance } from './allowance.ts';
import { BadWrapping, blame } from './fault.ts';
import { type Layer, outerLayer } from './names.ts';
import type { Keyring, Proof } from './openpgp-in.ts';
import { type Sidecars, verifySidecars } from './sidecars.ts';
import { withZip } from './zip-in.ts';

export interface Plain {
  readonly name: string;
  readonly path: string;
  /** Its place in each zip that it lay in, such as `2` or `2/0`. */
  readonly member: string;
  /** Outermost first. */
  readonly layers: readonly Layer[];
  /** Undefined where it had no layers, and so is the file itself. */
  readonly content?: { readonly hash: string; readonly size: number };
}

export interface Job extends Keyring {
  /** Takes the scratch files. It is made if need be, and the caller removes it. */
  readonly folder: string;
  readonly signal?: AbortSignal;
}

type Packed = Pick<Plain, 'name' | 'path'>;

async function* gunzipped(name: string, input: ReadStream): AsyncGenerator<Uint8Array> {
  const gunzip = createGunzip({ chunkSize: 1 << 20 });
  // Any error reaches the loop below, since it destroys `gunzip`.
  pipeline(input, gunzip).catch(() => {});
  try {
    yield* gunzip;
  } catch (error) {
    throw blame(error, 'wrapping', `${name} is not a sound gzip file`);
  }
  // zlib takes a zero after a member for padding, and drops whatever follows without a word.
  for await (const rest of createReadStream(input.path, { start: gunzip.bytesWritten }))
    if ((rest as Buffer).some(Boolean))
      throw new BadWrapping('wrapping', `${name} is not a sound gzip file: it goes on after its end`);
}

class Unwrapping {
  readonly #job: Job;
  readonly #allowance: Allowance;
  /** Set where one member is wanted again. Its layers are then those that it was found to have. */
  readonly #only?: Pick<Plain, 'member' | 'layers'>;
  #files = 0;

  constructor(allowance: Allowance, job: Job, only?: Pick<Plain, 'member' | 'layers'>) {
    this.#allowance = allowance;
    this.#job = job;
    this.#only = only;
  }

  async open(file: Plain, proof: Proof): Promise<Plain[]> {
    const outer = await this.#layerOf(file, proof);
    if (!outer) return [this.#proven(file, proof)];
    this.#allowance.layers(file.layers.length + 1);
    const inner = { name: outer.inner, member: file.member, layers: [...file.layers, outer.layer] };
    const plains = await (outer.layer === 'zip' ? this.#unzip(file, inner, proof) : this.#peel(file, inner, proof));
    if (file.content) await rm(file.path);
    return plains;
  }

  async #layerOf({ name, path, layers }: Plain, proof: Proof): Promise<ReturnType<typeof outerLayer>> {
    if (this.#only) {
      const layer = this.#only.layers[layers.length];
      return layer && { layer, inner: name };
    }
    const outer = outerLayer(name, this.#job.unwrap);
    if (outer?.layer === 'openpgp' || !this.#lacks(proof)) return outer;
    // Some senders encrypt a file and leave its name as it was.
    return (await (await import('./openpgp-in.ts')).formOf(path)) ? { layer: 'openpgp', inner: name } : outer;
  }

  #lacks({ encrypted, signed }: Proof): 'encryption' | 'signature' | undefined {
    const { decrypt, signed_by } = this.#job.unwrap;
    if (decrypt && !encrypted) return 'encryption';
    return signed_by && !signed ? 'signature' : undefined;
  }

  #proven(file: Plain, proof: Proof): Plain {
    const lack = this.#only ? undefined : this.#lacks(proof);
    if (!lack) return file;
    const [state, setting] = lack === 'encryption' ? ['encrypted', 'decrypt'] : ['signed', 'signed_by'];
    throw new BadWrapping(lack, `${file.name} is not ${state}, and \`unwrap.${setting}\` says that it must be`);
  }

  async #peel(file: Plain, inner: Omit<Plain, 'path'>, outside: Proof): Promise<Plain[]> {
    const proof = { ...outside };
    const pgp = inner.layers.at(-1) === 'gzip' ? undefined : await import('./openpgp-in.ts');
    // Whoever reads it hears of its errors.
    const input = createReadStream(file.path).on('error', () => {});
    const pieces = pgp ? pgp.openMessage(file.name, input, this.#job, proof) : gunzipped(file.name, input);
    const staged = await this.#stage(inner, pieces, input).finally(() => input.destroy());
    return this.open(staged, proof);
  }

  #unzip(file: Plain, { layers }: Pick<Plain, 'layers'>, proof: Proof): Promise<Plain[]> {
    return withZip(file.name, file.path, this.#job.unwrap, async (all) => {
      const memberOf = (index: number): string => (file.member === '' ? String(index) : `${file.member}/${index}`);
      const wanted = all.filter(
        ({ index }) => !this.#only || `${this.#only.member}/`.startsWith(`${memberOf(index)}/`),
      );
      this.#allowance.size(wanted.reduce((sum, { size }) => sum + size, 0));
      const plains: Plain[] = [];
      for (const { name, index, read } of wanted)
        plains.push(...(await this.open(await this.#stage({ name, member: memberOf(index), layers }, read()), proof)));
      return plains;
    });
  }

  async #stage(file: Omit<Plain, 'path'>, pieces: AsyncIterable<Uint8Array>, input?: ReadStream): Promise<Plain> {
    const { folder, signal } = this.#job;
    const allowance = this.#allowance;
    allowance.file();
    await mkdir(folder, { recursive: true });
    const [path, hash, depth] = [join(folder, String(this.#files++)), createHash('sha256'), file.layers.length];
    async function* counted(): AsyncGenerator<Uint8Array> {
      let size = 0;
      for await (const piece of pieces) {
        size += piece.length;
        allowance.spend(depth, piece.length);
        if (input) allowance.ratio(size, input.bytesRead);
        hash.update(piece);
        yield piece;
      }
    }
    const output = createWriteStream(path, { mode: 0o600, highWaterMark: 1 << 20 });
    await pipeline(counted(), output, { signal });
    return { ...file, path, content: { hash: hash.digest('hex'), size: output.bytesWritten } };
  }
}

async function allowanceFor({ name, path }: Packed, { unwrap }: Job): Promise<Allowance> {
  return new Allowance(name, (await stat(path)).size, unwrap);
}

/** The files inside, or else a `BadWrapping`: one damaged file of a zip refuses them all. */
export async function unwrap(file: Packed, sidecars: Sidecars, job: Job): Promise<Plain[]> {
  const signed = await verifySidecars(file.name, file.path, sidecars, job);
  return new Unwrapping(await allowanceFor(file, job), job).open(
    { ...file, member: '', layers: [] },
    { encrypted: false, signed },
  );
}

/** One file that `unwrap` gave before. Its signature was judged then, and the signer's key may since have been retired. */
export async function unwrapAgain(
  file: Packed,
  only: Pick<Plain, 'member' | 'layers'>,
  job: Job,
): Promise<Plain | undefined> {
  const lenient = { ...job, unwrap: { ...job.unwrap, signed_by: undefined, ignore: undefined } };
  const proof = { encrypted: false, signed: false };
  const unwrapping = new Unwrapping(await allowanceFor(file, job), lenient, only);
  return (await unwrapping.open({ ...file, member: '', layers: [] }, proof))[0];
}
