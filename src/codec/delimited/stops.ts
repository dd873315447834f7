/** For each byte, 1 if a run of plain text stops at it: outside quotes, and inside them. */
interface Stops {
  readonly bare: Uint8Array;
  readonly quoted: Uint8Array;
}

function table(highest: number, marks: readonly number[]): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(byte < 32 || byte > highest || marks.includes(byte)));
}

/** The tables by which compiled code finds the end of a text cell. */
export class TextStops {
  readonly ascii: Stops;
  /** For free text. They pass any character while the batch's encoding is known to be valid, and else only ASCII. */
  readonly free: Stops;
  private readonly foreign: Stops;

  constructor(quote: number, separator: number, terminator: number) {
    const upTo = (highest: number): Stops => ({
      bare: table(highest, [quote, separator, terminator]),
      quoted: table(highest, [quote]),
    });
    this.ascii = upTo(127);
    this.free = upTo(127);
    this.foreign = upTo(255);
  }

  allowForeign(allowed: boolean): void {
    const { bare, quoted } = allowed ? this.foreign : this.ascii;
    this.free.bare.set(bare);
    this.free.quoted.set(quoted);
  }
}
