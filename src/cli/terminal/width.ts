import { eastAsianWidth } from 'get-east-asian-width';

function cellsOf(character: string): number {
  if (character < '\u0300') return 1;
  if (/[\p{Mn}\p{Me}]/u.test(character)) return 0;
  return eastAsianWidth(character.codePointAt(0)!);
}

/** The terminal cells that text takes. */
export function widthOf(text: string): number {
  let width = 0;
  for (const character of text) width += cellsOf(character);
  return width;
}

function fitting(characters: readonly string[], room: number): string[] {
  let used = 0;
  const past = characters.findIndex((character) => {
    used += cellsOf(character);
    return used > room - 1;
  });
  return [...characters.slice(0, past), '…'];
}

export function keepStart(text: string, room: number): string {
  return widthOf(text) <= room ? text : fitting([...text], room).join('');
}

export function keepEnd(text: string, room: number): string {
  return widthOf(text) <= room
    ? text
    : fitting([...text].reverse(), room)
        .reverse()
        .join('');
}

/** Breaks text at blanks. A word that is longer than the room stays whole. */
export function wrapped(text: string, room: number): string[] {
  const [first = '', ...words] = text.split(' ');
  const lines = [first];
  for (const word of words) {
    if (widthOf(`${lines.at(-1)} ${word}`) > room) lines.push(word);
    else lines[lines.length - 1] += ` ${word}`;
  }
  return lines;
}
