// The fast paths of text, which leave the value in `b` from `from` up to `to`.
import type { Field } from '../../contract/model.ts';
import { all, any, type Code, join, js, nothing, variable } from '../../expression/code.ts';
import { mayBeDamage } from './damage.ts';
import type { Setting } from './field-type.ts';
import { holds } from './pairs.ts';
import { patternOf } from './text.ts';

const MAX_INLINE_CODES = 40;
const ATOM = /(\\[dw]|\\[^A-Za-z0-9]|\[(?:[^\\\]]|\\.)+\]|[^\\()[\]{}|?*+^$])(?:\{(\d+)\})?/gy;

export function isPrintable(b: Buffer, view: DataView, from: number, to: number): boolean {
  let at = from;
  for (; at + 4 <= to; at += 4) {
    const word = view.getInt32(at, true);
    if (((word | (word - 0x20202020)) & 0x80808080) !== 0) return false;
  }
  for (; at < to; at++) if ((b[at]! - 32) >>> 0 > 95) return false;
  return true;
}

/** The widest text that is read with no loop. */
const MAX_INLINE_WIDTH = 64;
const BLANKS = 0x20202020;

/** Where the words start that cover this many bytes. The last may overlap the one before. */
const wordStarts = (width: number): number[] =>
  Array.from({ length: Math.ceil(width / 4) }, (_, i) => Math.max(Math.min(4 * i, width - 4), 0));

/** Breaks unless `width` bytes at `p` are printable ASCII, and declares them as words, in which a blank is 0. */
function printableWords(width: number): { load: Code; words: Code[] } {
  const own = width < 4 ? js`& ${256 ** width - 1}` : nothing;
  const words = wordStarts(width).map((_, i) => variable(js`word`, i));
  const loads = wordStarts(width).map(
    (start, i) =>
      js`const ${words[i]} = (v = view.getInt32(p + ${start}, true)) - ${BLANKS} ${own} | 0; q |= v ${own};`,
  );
  return { load: js`q = 0; ${loads} if (((q | ${join(words, js` | `)}) & 0x80808080) !== 0) break fast;`, words };
}

/** Moves `to` back over blanks, in text that is not all blank. No path here is first taken late, so V8 compiles it once. */
function withoutLastBlanks(width: number, words: readonly Code[]): Code {
  const [last, ...earlier] = wordStarts(width)
    .map((start, i) => js`v = ${words[i]}; q = ${start + 4};`)
    .reverse();
  return js`${last} ${earlier.map((step) => js`if (v === 0) { ${step} }`)} to = p + q - (Math.clz32(v) >> 3);`;
}

/** A pattern of a constant length, such as \d{3}-\d{3}, becomes one table look-up for each byte. */
function patternTest(pattern: string): Code {
  const atoms = [...pattern.matchAll(ATOM)];
  const length = atoms.reduce((sum, [, , times = '1']) => sum + Number(times), 0);
  if (atoms.map(([text]) => text).join('') !== pattern || length > 32)
    return js`${patternOf(pattern)}.test(b.toString('latin1', from, to))`;
  const tables = atoms.flatMap(([, atom = '', times = '1']) => {
    const table = Uint8Array.from({ length: 256 }, (_, byte) =>
      Number(patternOf(atom).test(String.fromCharCode(byte))),
    );
    return Array<Uint8Array>(Number(times)).fill(table);
  });
  return all([js`to - from === ${length}`, ...tables.map((table, at) => js`${table}[b[from + ${at}]] === 1`)]);
}

export function oneOf(texts: readonly string[]): Code {
  if (texts.length > MAX_INLINE_CODES) return js`${new Set(texts)}.has(b.toString('latin1', from, to))`;
  const short = texts.map((text) => Buffer.from(text));
  return any(short.map((bytes) => js`to - from === ${bytes.length} && ${holds(js`from`, 0, bytes)}`));
}

/** Breaks unless the ASCII text from `from` up to `to`, which is not empty, is a sound value. */
export function textTests(field: Field, { habits }: Setting): Code {
  const listed = field.constants ?? (field.codes as string[] | undefined);
  return js`if (!${all([
    ...(field.mustBeBlank ? [js`false`] : []),
    ...(field.type.size ? [js`to - from <= ${field.type.size}`] : []),
    ...(listed ? [oneOf(listed)] : []),
    ...(field.pattern ? [patternTest(field.pattern)] : []),
    ...(habits.loose && !listed ? [js`!${mayBeDamage}(b, from, to)`] : []),
  ])}) break fast;`;
}

/** Text from `p` up to `end`, which is `width` bytes if that is given. */
export function textWindow(field: Field, width: number | undefined, setting: Setting): Code | undefined {
  const { align, pad, trim } = field.spelling;
  if (setting.charset.family === 'ebcdic' || field.spelling.usage !== 'text' || pad !== ' ') return undefined;
  const inline = width !== undefined && width > 0 && width <= MAX_INLINE_WIDTH ? printableWords(width) : undefined;
  const sound = inline?.load ?? js`if (!${isPrintable}(b, view, p, end)) break fast;`;
  if (!field.name && !field.constants && !field.mustBeBlank) return sound;
  const filled = inline
    ? js`if ((${join(inline.words, js` | `)}) === 0) break fast;`
    : js`for (from = p; b[from] === 32 && from < end; ) from++; if (from === end) break fast;`;
  const tested = field.constants || field.codes || field.pattern || field.type.size || field.mustBeBlank;
  if (!setting.kept && !tested) return js`${sound} ${filled}`;
  const trimEnd = inline
    ? withoutLastBlanks(width!, inline.words)
    : js`while (to - 4 > from && view.getInt32(to - 4) === ${BLANKS}) to -= 4; while (b[to - 1] === 32) to--;`;
  return js`${sound} ${filled}
    from = p; to = end;
    ${align === 'left' || trim ? trimEnd : nothing}
    ${align === 'right' || trim ? js`while (view.getUint8(from) === 32) from++;` : nothing}
    ${textTests(field, setting)}`;
}
