/** Some text as UTF-8, held so that it is compared and written four bytes at a time. */
export class Words {
  readonly length: number;
  private readonly words: Int32Array;
  private readonly lastBits: number;

  constructor(text: string) {
    const bytes = Buffer.from(`${text}\0\0\0`);
    this.length = bytes.length - 3;
    this.words = Int32Array.from({ length: bytes.length >> 2 }, (_, at) => bytes.readInt32LE(4 * at));
    this.lastBits = (-1 >>> (8 * (4 * this.words.length - this.length))) | 0;
  }

  /** For text that is not empty. It reads no further than the first four bytes that differ. */
  isAt(view: DataView, at: number): boolean {
    const { words } = this;
    const last = words.length - 1;
    for (let word = 0; word < last; word++) if (view.getInt32(at + 4 * word, true) !== words[word]) return false;
    return (view.getInt32(at + 4 * last, true) & this.lastBits) === words[last];
  }

  /** It may write up to three zeros past its end. */
  putAt(view: DataView, at: number): void {
    const { words } = this;
    for (let word = 0; word < words.length; word++) view.setInt32(at + 4 * word, words[word]!, true);
  }
}
