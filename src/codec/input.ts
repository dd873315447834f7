import { charsetNamed } from '../contract/charset.ts';

/** Puts a file's next bytes into a buffer, from `from` and before `to`, and gives how many. None means the end. */
export type Input = (into: Buffer, from: number, to: number) => number | Promise<number>;

const PIECE_BYTES = 1 << 16;

export function inputOf(pieces: AsyncIterator<Uint8Array> | Iterator<Uint8Array>): Input {
  let piece: Uint8Array = new Uint8Array(0);
  return async (into, from, to) => {
    while (piece.length === 0) {
      const next = await pieces.next();
      if (next.done) return 0;
      piece = next.value;
    }
    const taken = piece.subarray(0, to - from);
    // `set` and `copy` go a byte at a time into shared memory, unless both ends happen to be aligned alike.
    if (taken.length > 0) into.fill(taken, from, from + taken.length);
    piece = piece.subarray(taken.length);
    return taken.length;
  };
}

/** Reads until `to` or the end, and gives the place after the last byte. */
export async function fill(input: Input, into: Buffer, from: number, to: number): Promise<number> {
  let at = from;
  for (let count = 1; at < to && count > 0; at += count) count = await input(into, at, to);
  return at;
}

/** An input that gives `first`, and then the rest. */
export function prefixed(first: Buffer, rest: Input): Input {
  let at = 0;
  return (into, from, to) => {
    if (at === first.length) return rest(into, from, to);
    const count = first.copy(into, from, at, Math.min(first.length, at + to - from));
    at += count;
    return count;
  };
}

/** The same text as UTF-8, with U+FFFD for bytes that are not valid. */
export function asUtf8(input: Input, encoding: string): Input {
  async function* pieces(): AsyncGenerator<Buffer> {
    const decode = charsetNamed(encoding)!.decoder();
    const piece = Buffer.alloc(PIECE_BYTES);
    let held = '';
    for (
      let count = await fill(input, piece, 0, PIECE_BYTES);
      count > 0;
      count = await fill(input, piece, 0, PIECE_BYTES)
    ) {
      const text = held + decode(piece.subarray(0, count));
      // A piece may end between the halves of a surrogate pair.
      held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
      yield Buffer.from(text.slice(0, text.length - held.length));
    }
    yield Buffer.from(held + decode());
  }
  return inputOf(pieces());
}
