import { continuationsIn } from '../types/foreign-text.ts';

const CTRL_Z = 0x1a;

export function isAll(b: Buffer, from: number, to: number, byte: number): boolean {
  for (let at = from; at < to; at++) if (b[at] !== byte) return false;
  return true;
}

/** Where the data ends once a final Ctrl-Z is dropped. */
export function withoutCtrlZ(b: Buffer, start: number, end: number): number {
  let last = end;
  while (last > start && b[last - 1] === CTRL_Z) last--;
  return last;
}

/** Whether only blanks, line ends and Ctrl-Z lie here. */
export function isIdle(b: Buffer, from: number, to: number, blank: number, newline: number): boolean {
  for (let at = from; at < to; at++) {
    const byte = b[at];
    if (byte !== blank && byte !== newline && byte !== 13 && byte !== CTRL_Z) return false;
  }
  return true;
}

/** The next `newline` from `from` on, four bytes at a time. The caller has put one after the data. */
export function findNewline(view: DataView, from: number, newline: number): number {
  const pattern = Math.imul(newline, 0x01010101);
  for (let at = from; ; at += 4) {
    const word = view.getInt32(at, true) ^ pattern;
    const zeros = (word - 0x01010101) & ~word & 0x80808080;
    if (zeros !== 0) return at + ((31 - Math.clz32(zeros & -zeros)) >> 3);
  }
}

/** The place `count` characters of UTF-8 after `from`. Past `end`, each byte counts as one. */
export function afterCharacters(b: Buffer, view: DataView, from: number, count: number, end: number): number {
  let at = from;
  let left = count;
  // Whole words go first. The count is then of the characters that start after the one at `at`.
  for (; left > 4 && at + 5 <= end; at += 4) left -= 4 - continuationsIn(view.getInt32(at + 1));
  for (; left > 0; left--) {
    at++;
    while (at < end && (b[at]! & 0xc0) === 0x80) at++;
  }
  return at;
}
