/** Bytes that are expected at some place, such as `<Amt>`, which are compared eight or four at a time. */
export class Tag {
  readonly length: number;
  /** No NaN and no zero is spelt in the bytes of UTF-8 text, so these are equal only if their bytes are. */
  private readonly eights: Float64Array;
  private readonly head: number;
  private readonly tail: number;
  private readonly mask: number;

  constructor(text: string) {
    const length = Buffer.byteLength(text);
    const bytes = Buffer.alloc(Math.max(length, 4));
    bytes.write(text);
    this.length = length;
    this.eights = Float64Array.from({ length: length < 8 ? 0 : Math.ceil(length / 8) }, (_, i) =>
      bytes.readDoubleLE(Math.min(8 * i, length - 8)),
    );
    this.head = bytes.readInt32LE(0);
    this.tail = bytes.readInt32LE(bytes.length - 4);
    this.mask = length < 4 ? 2 ** (8 * length) - 1 : -1;
  }

  isAt(view: DataView, at: number, end: number): boolean {
    const { length, eights } = this;
    if (at + length > end) return false;
    if (length < 8) {
      const starts = (view.getInt32(at, true) & this.mask) === this.head;
      return starts && (length <= 4 || view.getInt32(at + length - 4, true) === this.tail);
    }
    const last = eights.length - 1;
    for (let i = 0; i < last; i++) if (view.getFloat64(at + 8 * i, true) !== eights[i]) return false;
    return view.getFloat64(at + length - 8, true) === eights[last];
  }
}
