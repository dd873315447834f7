const QUOTE = 34;
const BACKSLASH = 92;

/** What a value's bytes are. */
export const NULL = 0;
export const ASCII = 1;
export const FOREIGN = 2;
const ESCAPED = 3;

const PLAIN = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte >= 32 && byte < 128 && byte !== QUOTE && byte !== BACKSLASH),
);
const BARE = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w.+-]/.test(String.fromCharCode(byte))));
const PARTS = 5;

/**
 * Finds the keys and values of one flat JSON object, as spans. `JSON.parse` would pass every number through a float,
 * and make a string of every value.
 */
export class JsonObject {
  count = 0;
  /** Where the object stopped making sense, and why. */
  faultAt = 0;
  fault = '';
  private pairs = new Int32Array(64 * PARTS);
  private kind = ASCII;

  keyFrom = (pair: number): number => this.pairs[pair * PARTS]!;
  keyTo = (pair: number): number => this.pairs[pair * PARTS + 1]!;
  valueFrom = (pair: number): number => this.pairs[pair * PARTS + 2]!;
  valueTo = (pair: number): number => this.pairs[pair * PARTS + 3]!;
  valueKind = (pair: number): number => this.pairs[pair * PARTS + 4]!;

  private fail(at: number, fault: string): number {
    Object.assign(this, { faultAt: at, fault });
    return -1;
  }

  /** From inside a string to its closing quote, or -1. */
  private string(b: Buffer, from: number): number {
    this.kind = ASCII;
    for (let at = from; ; at++) {
      while (PLAIN[b[at]!] === 1) at++;
      if (b[at] === QUOTE) return at;
      if (b[at]! < 32 || (b[at] === BACKSLASH && b[at + 1]! < 32))
        return this.fail(at, 'this string is not closed, or holds a raw control character');
      this.kind = Math.max(this.kind, b[at] === BACKSLASH ? ESCAPED : FOREIGN);
      if (b[at] === BACKSLASH) at++;
    }
  }

  /** Reads the line that starts at `start`, and gives the place of its line end; or -1 with `fault` set. */
  read(b: Buffer, start: number): number {
    const skip = (from: number): number => {
      let at = from;
      while (b[at] === 32 || b[at] === 9 || b[at] === 13) at++;
      return at;
    };
    this.count = 0;
    let at = skip(start);
    if (b[at] !== 123) return this.fail(at, 'a row is one JSON object on one line');
    for (at = skip(at + 1); b[at] !== 125 || this.count > 0; at = skip(at + 1)) {
      if (b[at] !== QUOTE) return this.fail(at, 'a key in double quotes should start here');
      const keyFrom = at + 1;
      const keyTo = this.string(b, keyFrom);
      if (keyTo < 0) return -1;
      at = skip(keyTo + 1);
      if (b[at] !== 58) return this.fail(at, 'a colon should follow the key');
      const first = skip(at + 1);
      const from = b[first] === QUOTE ? first + 1 : first;
      let to = from > first ? this.string(b, from) : from;
      if (to < 0) return -1;
      if (from === first) {
        while (BARE[b[to]!] === 1) to++;
        const word = b[from]! > 57 ? b.toString('latin1', from, Math.min(to, from + 6)) : '';
        if (to === from || (word && word !== 'null' && word !== 'true' && word !== 'false'))
          return this.fail(from, 'a value is a string, a number, true, false or null');
        this.kind = word === 'null' ? NULL : ASCII;
      }
      this.keep(keyFrom, keyTo, from, to);
      at = skip(to + from - first);
      if (b[at] === 125) break;
      if (b[at] !== 44) return this.fail(at, 'a comma or } should come here');
    }
    at = skip(at + 1);
    return b[at] === 10 ? at : this.fail(at, 'the line goes on after its object');
  }

  private keep(keyFrom: number, keyTo: number, from: number, to: number): void {
    const at = this.count++ * PARTS;
    if (at === this.pairs.length) this.pairs = Int32Array.from([...this.pairs, ...this.pairs]);
    const { pairs } = this;
    pairs[at] = keyFrom;
    pairs[at + 1] = keyTo;
    pairs[at + 2] = from;
    pairs[at + 3] = to;
    pairs[at + 4] = this.kind;
  }
}

/** The text between a string's quotes, or undefined if an escape in it is not JSON's or not a whole character. */
export function unescaped(text: string): string | undefined {
  try {
    const value: string = JSON.parse(`"${text}"`);
    return value.isWellFormed() ? value : undefined;
  } catch {
    return undefined;
  }
}
