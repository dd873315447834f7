// Fixed-width digits are read two bytes at a time through tables, with no branch for each byte.
// A loop over a padded number mispredicts once for each field, which costs more than all its loads.
import type { Charset } from '../../contract/charset.ts';
import { type Code, join, js } from '../../expression/code.ts';
import { byteOf } from '../dialect.ts';

/** In a shape, the low bits mark digits and these mark signs, the last byte lowest. Any other byte makes it negative. */
export const SIGN_SHIFT = 15;
export const MAX_RUN = 15;
/** Added to a pair's value unless both bytes are digits. */
const NOT_DIGITS = 128;

interface Tables {
  readonly shapes: Int32Array;
  readonly values: Uint8Array;
}

const made = new Map<Charset, Tables>();

function tablesFor(charset: Charset): Tables {
  const known = made.get(charset);
  if (known) return known;
  const tables = { shapes: new Int32Array(65_536).fill(-1), values: new Uint8Array(65_536).fill(NOT_DIGITS) };
  const symbols = [...'0123456789 +-'].map((character, i) => ({
    byte: byteOf(charset, character),
    value: i < 10 ? i : 0,
    shape: i < 10 ? 1 : i > 10 ? 1 << SIGN_SHIFT : 0,
  }));
  for (const first of symbols) {
    for (const second of symbols) {
      const pair = first.byte | (second.byte << 8);
      tables.shapes[pair] = (first.shape << 1) | second.shape;
      tables.values[pair] = first.value * 10 + second.value + (tables.shapes[pair] === 3 ? 0 : NOT_DIGITS);
    }
  }
  made.set(charset, tables);
  return tables;
}

export interface Run {
  /** Declares the variables that the other two read. */
  readonly load: Code;
  readonly shape: Code;
  /** The digits' value, with blanks and signs as zeros. */
  readonly value: Code;
}

/** Code for `length` bytes at `offset` from `from`. `name` keeps its variables apart from another run's. */
export function digitRun(name: Code, from: Code, offset: number, length: number, charset: Charset): Run {
  const { shapes, values } = tablesFor(charset);
  const loads: Code[] = [];
  const pairs: Code[] = [];
  for (let at = offset; at < offset + length; ) {
    const left = offset + length - at;
    const size = left % 2 ? 1 : left >= 4 ? 4 : 2;
    const word = js`${name}${loads.length}`;
    if (size === 1) loads.push(js`const ${word} = view.getUint8(${from} + ${at}) << 8 | ${byteOf(charset, ' ')};`);
    else loads.push(js`const ${word} = view.${size === 4 ? js`getInt32` : js`getUint16`}(${from} + ${at}, true);`);
    pairs.push(...(size === 4 ? [js`${word} & 65535`, js`${word} >>> 16`] : [word]));
    at += size;
  }
  const after = (i: number): number => pairs.length - 1 - i;
  return {
    load: js`${loads}`,
    shape: js`(${join(
      pairs.map((pair, i) => js`${shapes}[${pair}] << ${2 * after(i)}`),
      js` | `,
    )})`,
    value: js`(${join(
      pairs.map((pair, i) => js`(${values}[${pair}] & 127) * ${100 ** after(i)}`),
      js` + `,
    )})`,
  };
}

/** Two digits' value, or `NOT_DIGITS` or more. */
export function twoDigits(from: Code, offset: number, charset: Charset): Code {
  return js`${tablesFor(charset).values}[view.getUint16(${from} + ${offset}, true)]`;
}

/** A test that these bytes stand at `offset` from `from`. */
export function holds(from: Code, offset: number, bytes: Buffer): Code {
  const tests: Code[] = [];
  for (let at = 0; at < bytes.length; ) {
    const size = bytes.length >= 4 ? 4 : bytes.length - at >= 2 ? 2 : 1;
    const start = Math.min(at, bytes.length - size);
    const where = js`${from} + ${offset + start}`;
    if (size === 1) tests.push(js`view.getUint8(${where}) === ${bytes[start]}`);
    else if (size === 2) tests.push(js`view.getUint16(${where}, true) === ${bytes.readUInt16LE(start)}`);
    else tests.push(js`view.getInt32(${where}, true) === ${bytes.readInt32LE(start)}`);
    at += size;
  }
  return tests.length ? js`(${join(tests, js` && `)})` : js`true`;
}
