// Compresses, and then encrypts and signs, as the bytes pass.
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import type { Wrap } from '../contract/wrapping.ts';
import type { Secret } from './keys.ts';
import type { Layer } from './names.ts';

type Pieces = AsyncIterable<Uint8Array>;

export interface Unwrapped {
  readonly name: string;
  readonly size: number;
  readonly made: Date;
  open(): Pieces;
}

export interface Wrapped {
  readonly name: string;
  /** Outermost first. */
  readonly layers: readonly Layer[];
  open(): Pieces;
}

/** An error destroys the last stream, and so reaches whoever reads that. */
const gzipped = ({ open }: Unwrapped): Pieces => pipeline(open(), createGzip({ chunkSize: 1 << 18 }), () => {});

async function* zipped({ name, size, made, open }: Unwrapped): AsyncGenerator<Uint8Array> {
  const zip = new (await import('yazl')).ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error): void => void output.destroy(error);
  zip.on('error', fail);
  const input = Readable.from(open()).on('error', fail);
  try {
    zip.addReadStream(input, name, { size, mtime: made });
    zip.end();
    yield* output;
  } finally {
    // yazl joins its streams with `pipe`, which leaves the source open when the reader goes.
    input.destroy();
  }
}

function compressed(file: Unwrapped, { compress }: Wrap): Wrapped {
  if (compress === undefined) return { ...file, layers: [] };
  const [ending, pack] = compress === 'gzip' ? ['gz', gzipped] : ['zip', zipped];
  return { name: `${file.name}.${ending}`, layers: [compress], open: () => pack(file) };
}

export function wrapped(file: Unwrapped, wrap: Wrap, secret: Secret): Wrapped {
  const inner = compressed(file, wrap);
  if (!wrap.encrypt_to && (!wrap.sign || wrap.signature)) return inner;
  return {
    name: `${inner.name}.${wrap.armour ? 'asc' : 'pgp'}`,
    layers: ['openpgp', ...inner.layers],
    async *open() {
      yield* (await import('./openpgp-out.ts')).sealed(inner.name, inner.open(), wrap, secret);
    },
  };
}
