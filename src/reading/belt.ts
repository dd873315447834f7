// Carries a stream's bytes to another thread through shared memory, so that neither waits for the other's every step.
import { on } from 'node:events';
import { MessageChannel, type MessagePort } from 'node:worker_threads';

/** The far thread's end. Its port must be transferred. */
export interface Belt {
  readonly port: MessagePort;
  readonly memory: SharedArrayBuffer;
}

/** The part of the memory that holds the next bytes, or why there are no more. */
type Span = { readonly start: number; readonly length: number } | 'ended' | 'given up';

/** Waking a thread costs as much as copying half of one. */
const SPAN_BYTES = 1 << 20;
/** Enough to go on while a thread starts. */
const SPANS = 16;

/** Whether a stream has at least `bytes`, and the whole of it again. */
export async function measured(
  pieces: AsyncIterable<Uint8Array>,
  bytes: number,
): Promise<{ large: boolean; whole: AsyncIterable<Uint8Array> }> {
  const iterator = pieces[Symbol.asyncIterator]();
  const first: Buffer[] = [];
  let size = 0;
  while (size < bytes) {
    const { done, value } = await iterator.next();
    if (done) break;
    first.push(Buffer.from(value));
    size += value.length;
  }
  async function* whole(): AsyncGenerator<Uint8Array> {
    try {
      yield* first.splice(0);
      if (size >= bytes) yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { large: size >= bytes, whole: whole() };
}

/** Feeds the belt until the stream ends or `use` settles, and gives what that does. A piece is copied before the next is asked for. */
export async function convey<T>(pieces: AsyncIterable<Uint8Array>, use: (belt: Belt) => Promise<T>): Promise<T> {
  const { port1: near, port2: port } = new MessageChannel();
  const memory = new SharedArrayBuffer(SPANS * SPAN_BYTES);
  const bytes = Buffer.from(memory);
  let [free, start, length, settled] = [SPANS, 0, 0, false];
  let wake = (): void => {};
  near.on('message', () => {
    free++;
    wake();
  });
  const result = use({ port, memory });
  const over = Promise.allSettled([result]).then(() => {
    settled = true;
    wake();
  });
  const send = (): void => {
    near.postMessage({ start, length } satisfies Span);
    [free, start, length] = [free - 1, (start + SPAN_BYTES) % bytes.length, 0];
  };
  try {
    for await (const piece of pieces) {
      for (let from = 0; from < piece.length; ) {
        if (free === 0 && !settled) await new Promise<void>((resolve) => (wake = resolve));
        if (settled) return await result;
        const part = piece.subarray(from, from + SPAN_BYTES - length);
        // `set` would copy into shared memory a byte at a time.
        bytes.fill(part, start + length, start + length + part.length);
        from += part.length;
        length += part.length;
        if (length === SPAN_BYTES) send();
      }
    }
    if (length > 0) send();
    near.postMessage('ended' satisfies Span);
    return await result;
  } finally {
    // A reader that starts late would miss the port's closing, but not a message.
    near.postMessage('given up' satisfies Span);
    near.close();
    await over;
  }
}

/** On the far thread. Each piece is valid until the next is asked for. */
export async function* conveyed({ port, memory }: Belt): AsyncGenerator<Buffer> {
  for await (const [span] of on(port, 'message') as AsyncIterable<[Span]>) {
    if (span === 'ended') return;
    if (span === 'given up') throw new Error('The stream was given up');
    yield Buffer.from(memory, span.start, span.length);
    port.postMessage(null);
  }
}
