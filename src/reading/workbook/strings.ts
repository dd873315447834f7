import { parsePart } from './part.ts';
import { plainStrings } from './plain.ts';
import type { Zip } from './zip.ts';

/** A workbook spells what XML cannot hold as _x000D_, and the underscore of such text as _x005F_. */
export function unescaped(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, unit) => String.fromCharCode(Number.parseInt(unit, 16)));
}

/** Whether an element holds some of a string. Phonetic runs are only a guide to reading it. */
export const isRun = (name: string, parent: string): boolean => name === 't' && parent !== 'rPh';

export async function sharedStrings(zip: Zip, part: string): Promise<string[]> {
  const strings: string[] = [];
  await parsePart(zip, part, {
    open: (name) => name === 'si' && strings.push(''),
    close(name, text, parent) {
      if (isRun(name, parent)) strings[strings.length - 1] += unescaped(text);
    },
    shortcut: {
      element: 'si',
      parent: 'sst',
      take: (text, from) => plainStrings(text, from, (string) => strings.push(unescaped(string))),
    },
  });
  return strings;
}
