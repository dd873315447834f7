import type { Chunks } from './session.ts';

/** The same bytes in pieces of exactly `size`, but for the last. Each is a copy, which may be kept. */
export async function* inPieces(chunks: Chunks, size: number): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const part = Buffer.from(chunk.subarray(at, at + size - length));
      held.push(part);
      length += part.length;
      at += part.length;
      if (length < size) continue;
      yield held.length === 1 ? part : Buffer.concat(held);
      held = [];
      length = 0;
    }
  }
  if (length > 0) yield Buffer.concat(held);
}

/** Its failure is not an unhandled one: it is met when the promise is awaited in its turn. */
export function awaitedLater<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
