import { pipeline } from 'node:stream/promises';
import { ReadableStream, TransformStream } from 'node:stream/web';
import { createInflate, createInflateRaw } from 'node:zlib';

const OPTIONS = { chunkSize: 1 << 18 };
const Native = globalThis.DecompressionStream;

/** Reads only as far as its reader has got. */
class PacedDecompressionStream {
  readonly writable;
  readonly readable;

  constructor(format: string) {
    const inflate = format === 'deflate-raw' ? createInflateRaw(OPTIONS) : createInflate(OPTIONS);
    const { readable, writable } = new TransformStream<Uint8Array>();
    const fed = pipeline(readable, inflate);
    fed.catch(() => {});
    async function* inflated(): AsyncGenerator<Uint8Array> {
      yield* inflate;
      // The check of an encrypted file comes after its last byte.
      await fed;
    }
    this.writable = writable;
    this.readable = ReadableStream.from(inflated());
  }
}

/**
 * openpgp inflates with the global `DecompressionStream`. Node 20's counts its queues in chunks where it means bytes,
 * so it reads up to a gigabyte ahead, and a bomb is in memory before any limit has seen it. A program that embeds
 * Waybill shares the global, so the formats that OpenPGP lacks are left to Node.
 */
export function paceInflating(): void {
  const construct = (_: unknown, [format]: ['gzip']) =>
    /^deflate(-raw)?$/.test(format) ? new PacedDecompressionStream(format) : new Native(format);
  Object.assign(globalThis, { DecompressionStream: new Proxy(Native, { construct }) });
}
