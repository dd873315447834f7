import type { Input } from '../codec/input.ts';

/** An XSD validator holds the whole document, at about ten times its size. */
export const MAX_COPY_BYTES = 100 << 20;

/** The bytes of a document, kept as they pass for a check that needs them all at once. */
export class DocumentCopy {
  private pieces: Buffer[] = [];
  private size = 0;

  static async of(input: Input): Promise<DocumentCopy> {
    const copy = new DocumentCopy();
    const [next, piece] = [copy.through(input), Buffer.alloc(1 << 20)];
    while (copy.size <= MAX_COPY_BYTES && (await next(piece, 0, piece.length)) > 0);
    return copy;
  }

  through(input: Input): Input {
    return async (into, from, to) => {
      const count = await input(into, from, to);
      this.size += count;
      if (this.size > MAX_COPY_BYTES) this.pieces = [];
      else this.pieces.push(Buffer.from(into.subarray(from, from + count)));
      return count;
    };
  }

  /** Undefined if the document was too long to keep. */
  bytes(): Buffer | undefined {
    return this.size > MAX_COPY_BYTES ? undefined : Buffer.concat(this.pieces);
  }
}
