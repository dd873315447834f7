// The keys of JSON rows, each under a number. Rows repeat their order of keys, so the next one is guessed and not sought.
import type { Layout } from '../../contract/model.ts';
import { Words } from './words.ts';

/** The keys that name a row's type and its parent's. `_line` is known only so that it can be guessed. */
export const [RECORD_KEY, PARENT_KEY] = [0, 1];
const OWN_KEYS = ['_record', '_in', '_line'];
export const OTHER_KEY = -1;

export class JsonKeys {
  readonly names: readonly string[];
  /** Each with its closing quote. */
  readonly words: readonly Words[];
  /** The number that stands for the start of a row, in `guess`. */
  readonly start: number;
  private readonly numbers: ReadonlyMap<string, number>;
  /** By record type, from -1 for none yet, and by key: the one that followed it last. */
  private readonly followers: Int32Array;

  constructor({ records }: Layout) {
    this.names = [...new Set([...OWN_KEYS, ...records.flatMap(({ fields }) => fields.map(({ name }) => name!))])];
    this.words = this.names.map((name) => new Words(`${name}"`));
    this.numbers = new Map(this.names.map((name, key) => [name, key]));
    this.start = this.names.length;
    this.followers = new Int32Array((records.length + 1) * (this.start + 1));
  }

  numberOf(name: string): number {
    return this.numbers.get(name) ?? OTHER_KEY;
  }

  guess(type: number, before: number): number {
    return this.followers[(type + 1) * (this.start + 1) + before]!;
  }

  /** Gives the number of a key that was not the guess, and guesses it next time. */
  learn(type: number, before: number, name: string): number {
    const key = this.numberOf(name);
    if (key !== OTHER_KEY) this.followers[(type + 1) * (this.start + 1) + before] = key;
    return key;
  }
}
