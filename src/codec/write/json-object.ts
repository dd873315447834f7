// Finds the values of one flat JSON object, as spans. `JSON.parse` would pass every number through a float, and make a
// string of every value.
import type { Layout } from '../../contract/model.ts';
import { JsonKeys, OTHER_KEY, RECORD_KEY } from './json-keys.ts';
import { Words } from './words.ts';

const [NEWLINE, QUOTE, COMMA, COLON, BACKSLASH, OPEN, CLOSE] = [10, 34, 44, 58, 92, 123, 125];

/** What a value's bytes are. */
export const NULL = 0;
export const ASCII = 1;
export const FOREIGN = 2;
const ESCAPED = 3;

/** The entries of one key in `values`: the value's kind and span, and where the key starts. */
export const VALUE_ENTRY = 4;
export const KIND = 0;
export const FROM = 1;
export const TO = 2;
const KEY_FROM = 3;

const HIGH_BITS = 0x80808080 | 0;
const BARE = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w.+-]/.test(String.fromCharCode(byte))));
const [NULL_WORD, TRUE_WORD, FALSE_WORD] = ['null', 'true', 'false'].map((word) => new Words(word)) as [
  Words,
  Words,
  Words,
];

function skip(b: Buffer, from: number): number {
  let at = from;
  while (b[at]! <= 32 && (b[at] === 32 || b[at] === 9 || b[at] === 13)) at++;
  return at;
}

const spells = (word: Words, view: DataView, from: number, to: number): boolean =>
  to - from === word.length && word.isAt(view, from);

export class JsonObject {
  readonly keys: JsonKeys;
  /** By key. They are this object's only where `values[… + FROM]` lies past its start. */
  readonly values: Int32Array;
  /** What `typeUnder` gives for `_record`. */
  type = -1;
  /** How many of its keys are some record's fields. */
  fieldCount = 0;
  /** Where each key starts that is no record's field, or that came before. */
  readonly strays: number[] = [];
  /** Where the object stopped making sense, and why. */
  faultAt = 0;
  fault = '';
  private readonly types: readonly Words[];
  /** By key: 0 for one that starts with `_`, which is never a field. */
  private readonly isField: Uint8Array;
  private kind = ASCII;

  constructor(layout: Layout) {
    this.keys = new JsonKeys(layout);
    this.values = new Int32Array(this.keys.names.length * VALUE_ENTRY);
    this.types = layout.records.map(({ name }) => new Words(name));
    this.isField = Uint8Array.from(this.keys.names, (name) => Number(!name.startsWith('_')));
  }

  /** Call it whenever the places start again. */
  forget(): void {
    this.values.fill(0);
  }

  /** Where a key starts in the object that was read from `start`, or -1. */
  placeOf(key: number, start: number): number {
    const from = this.values[key * VALUE_ENTRY + KEY_FROM]!;
    return from > start ? from : -1;
  }

  /** The type that a key's value names: -1 if the object lacks it, and -2 if there is no such type. */
  typeUnder(key: number, view: DataView, start: number): number {
    const { values, types } = this;
    const at = key * VALUE_ENTRY;
    if (values[at + FROM]! <= start || values[at + KIND] === NULL) return -1;
    for (let type = 0; type < types.length; type++)
      if (spells(types[type]!, view, values[at + FROM]!, values[at + TO]!)) return type;
    return -2;
  }

  /** Reads the line that starts at `start`, and gives the place of its line end; or -1 with `fault` set. */
  read(b: Buffer, view: DataView, start: number): number {
    const { keys } = this;
    let type = -1;
    this.type = -1;
    let before = keys.start;
    this.fieldCount = 0;
    if (this.strays.length > 0) this.strays.length = 0;
    let at = skip(b, start);
    if (b[at] !== OPEN) return this.fail(at, 'a row is one JSON object on one line');
    at = skip(b, at + 1);
    for (let more = b[at] !== CLOSE; more; ) {
      if (b[at] !== QUOTE) return this.fail(at, 'a key in double quotes should start here');
      const keyFrom = at + 1;
      let key = keys.guess(type, before);
      const guessed = keys.words[key]!;
      at = keyFrom + guessed.length - 1;
      if (!guessed.isAt(view, keyFrom)) {
        at = this.string(b, view, keyFrom);
        if (at < 0) return -1;
        key = keys.learn(type, before, b.toString('utf8', keyFrom, at));
      }
      at = skip(b, at + 1);
      if (b[at] !== COLON) return this.fail(at, 'a colon should follow the key');
      at = skip(b, at + 1);
      const quotes = Number(b[at] === QUOTE);
      const to = quotes ? this.string(b, view, at + 1) : this.bare(b, view, at);
      if (to < 0) return -1;
      if (key !== OTHER_KEY && this.placeOf(key, start) < 0) this.keep(key, keyFrom, at + quotes, to);
      else if (b[keyFrom] !== 95) this.strays.push(keyFrom);
      if (key === RECORD_KEY) {
        this.type = this.typeUnder(key, view, start);
        type = Math.max(this.type, -1);
      }
      if (key !== OTHER_KEY) before = key;
      at = skip(b, to + quotes);
      more = b[at] === COMMA;
      if (more) at = skip(b, at + 1);
      else if (b[at] !== CLOSE) return this.fail(at, 'a comma or } should come here');
    }
    at = skip(b, at + 1);
    return b[at] === NEWLINE ? at : this.fail(at, 'the line goes on after its object');
  }

  /** From inside a string to its closing quote, or -1. */
  string(b: Buffer, view: DataView, from: number): number {
    let high = 0;
    let escaped = false;
    for (let at = from; ; at += 2) {
      // The lowest bit of `marks` is in the first byte that is a quote, a backslash or a control.
      for (; ; at += 4) {
        const word = view.getInt32(at, true);
        const marks = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & HIGH_BITS;
        const first = marks & -marks;
        high |= word & (first - 1);
        if (marks === 0) continue;
        at += (31 - Math.clz32(first)) >> 3;
        break;
      }
      this.kind = escaped ? ESCAPED : high & HIGH_BITS ? FOREIGN : ASCII;
      if (b[at] === QUOTE) return at;
      if (b[at] !== BACKSLASH || b[at + 1]! < 32)
        return this.fail(at, 'this string is not closed, or holds a raw control character');
      escaped = true;
    }
  }

  /** To the end of a value that has no quotes, or -1. */
  private bare(b: Buffer, view: DataView, from: number): number {
    let to = from;
    while (BARE[b[to]!] === 1) to++;
    this.kind = ASCII;
    if (to > from && b[from]! <= 57) return to;
    if (spells(NULL_WORD, view, from, to)) this.kind = NULL;
    else if (!spells(TRUE_WORD, view, from, to) && !spells(FALSE_WORD, view, from, to))
      return this.fail(from, 'a value is a string, a number, true, false or null');
    return to;
  }

  private keep(key: number, keyFrom: number, from: number, to: number): void {
    const { values } = this;
    const at = key * VALUE_ENTRY;
    values[at + KIND] = this.kind;
    values[at + FROM] = from;
    values[at + TO] = to;
    values[at + KEY_FROM] = keyFrom;
    this.fieldCount += this.isField[key]!;
  }

  private fail(at: number, fault: string): number {
    this.faultAt = at;
    this.fault = fault;
    return -1;
  }
}
