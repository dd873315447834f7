// The fast paths of text, which leave the value in `b` from `from` up to `to`.
import type { Field } from '../../contract/model.ts';
import { all, any, type Code, join, js, nothing } from '../../expression/code.ts';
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

/** A test that `width` bytes at `p` are printable ASCII, four at a time. */
function printable(width: number): Code {
  if (width < 4) return all(Array.from({ length: width }, (_, at) => js`(b[p + ${at}] - 32) >>> 0 < 96`));
  if (width > 64) return js`${isPrintable}(b, view, p, p + ${width})`;
  const words = Array.from(
    { length: Math.ceil(width / 4) },
    (_, i) => js`(v = view.getInt32(p + ${Math.min(4 * i, width - 4)}, true)) | v - 0x20202020`,
  );
  return js`((${join(words, js` | `)}) & 0x80808080) === 0`;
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
  const sound = width === undefined ? js`${isPrintable}(b, view, p, end)` : printable(width);
  if (!field.name && !field.constants && !field.mustBeBlank) return js`if (!(${sound})) break fast;`;
  const tested = field.constants || field.codes || field.pattern || field.type.size || field.mustBeBlank;
  if (!setting.kept && !tested) {
    return js`for (from = p; b[from] === 32 && from < end; ) from++; if (from === end || !(${sound})) break fast;`;
  }
  const wide = width === undefined || width > 12;
  return js`if (!(${sound})) break fast;
    from = p; to = end;
    ${align === 'left' || trim ? js`${wide ? js`while (to - 4 > from && view.getInt32(to - 4) === 0x20202020) to -= 4;` : nothing} while (to > from && b[to - 1] === 32) to--;` : nothing}
    ${align === 'right' || trim ? js`while (from < to && b[from] === 32) from++;` : nothing}
    if (from === to) break fast;
    ${textTests(field, setting)}`;
}
