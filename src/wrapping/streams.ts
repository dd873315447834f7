import { ReadableStream } from 'node:stream/web';

/** openpgp takes only web streams, and its types name the browser's. */
export const webStream = <T>(pieces: AsyncIterable<T>) => ReadableStream.from(pieces) as globalThis.ReadableStream<T>;

/** Text where it is armoured. The library locks a stream and patches its `getReader`, so nothing else can read it. */
export async function* piecesOf(stream: unknown): AsyncGenerator<Uint8Array> {
  const reader = (stream as ReadableStream<Uint8Array | string>).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read())
      yield typeof next.value === 'string' ? Buffer.from(next.value) : next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** A signature is worked out only as its message is read. */
export async function drain(stream: unknown): Promise<void> {
  for await (const _ of piecesOf(stream));
}
