import { unsafeCharacters } from './line.ts';

/** JSON escapes only the first 32 controls, and a terminal obeys others too. */
function escaped(character: string): string {
  return character === '\n' ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export const jsonLine = (value: unknown): string => JSON.stringify(value).replace(unsafeCharacters, escaped);

export const jsonText = (value: unknown): string =>
  `${JSON.stringify(value, null, 2).replace(unsafeCharacters, escaped)}\n`;
