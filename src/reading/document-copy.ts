import type { Input } from '../codec/input.ts';

/** The bytes of a document, kept as they pass for a check that needs them all at once. */
export class DocumentCopy {
  private pieces: Buffer[] = [];
  private size = 0;
  private readonly most: number;

  constructor(most: number) {
    this.most = most;
  }

  static async of(input: Input, most: number): Promise<DocumentCopy> {
    const copy = new DocumentCopy(most);
    const [next, piece] = [copy.through(input), Buffer.alloc(1 << 20)];
    while (copy.size <= most && (await next(piece, 0, piece.length)) > 0);
    return copy;
  }

  through(input: Input): Input {
    return async (into, from, to) => {
      const count = await input(into, from, to);
      this.size += count;
      if (this.size > this.most) this.pieces = [];
      else this.pieces.push(Buffer.from(into.subarray(from, from + count)));
      return count;
    };
  }

  /** Undefined if the document was too long to keep. */
  bytes(): Buffer | undefined {
    return this.size > this.most ? undefined : Buffer.concat(this.pieces);
  }
}
