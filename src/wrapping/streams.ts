import { ReadableStream } from 'node:stream/web';

/** openpgp takes only web streams, and its types name the browser's. */
export const webStream = <T>(pieces: AsyncIterable<T>) => ReadableStream.from(pieces) as globalThis.ReadableStream<T>;

/** What it gives is text where it is armoured. */
export async function* piecesOf(stream: unknown): AsyncGenerator<Uint8Array> {
  for await (const piece of stream as AsyncIterable<Uint8Array | string>)
    yield typeof piece === 'string' ? Buffer.from(piece) : piece;
}
