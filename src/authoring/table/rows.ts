// One line of a field table, as what it says under each heading.
import type { Column, Role } from './columns.ts';
import { notationOf } from './notation.ts';

export type Said = Partial<Record<Role, string>>;

const NUMBER = /^\d{1,6}$/;
const RANGE = /^(\d{1,6}) ?(?:-|–|—|\.\.|:|to|thru) ?(\d{1,6})$/i;
const PRESENCE = /^(m|o|c|r|y|n|yes|no|mandatory|optional|required|conditional|req|opt)$/i;
const NUMERIC: readonly Role[] = ['ordinal', 'start', 'end', 'length', 'scale'];

function gathered(parts: readonly (readonly [Column | undefined, string])[]): Said {
  const said: Said = {};
  for (const [column, text] of parts) {
    if (!column?.role || !text.trim()) continue;
    // Under "Optional" or "Nullable", a yes means the opposite.
    const turned =
      column.role === 'required' && /^(opt|null)/.test(column.title) && /^(y|yes|n|no)$/i.test(text.trim());
    const own = turned ? (/^y/i.test(text.trim()) ? 'O' : 'M') : text.replace(/\s+/g, ' ').trim();
    // A spreadsheet may save a position as 7.0.
    const plain = NUMERIC.includes(column.role) ? own.replace(/^(\d+)\.0$/, '$1') : own;
    said[column.role] = said[column.role] ? `${said[column.role]} ${plain}` : plain;
  }
  const [, start, end] = RANGE.exec(said.start ?? '') ?? [];
  return start ? { ...said, start, end } : said;
}

export const fromCells = (cells: readonly string[], columns: readonly Column[]): Said =>
  gathered(cells.map((cell, i) => [columns[i], cell ?? '']));

/** Each stretch of text goes to the heading that it lies under, or nearest to. */
export function fromAligned(line: string, columns: readonly Column[]): Said {
  const under = (from: number, to: number): Column => {
    const distance = (column: Column): number => Math.max(column.from - to, from - column.to);
    return columns.find((column) => distance(column) < 0) ?? columns.toSorted((a, b) => distance(a) - distance(b))[0]!;
  };
  return gathered(
    [...line.matchAll(/\S+(?: \S+)*/g)].map(({ 0: text, index }) => [under(index, index + text.length), text]),
  );
}

/** Whether it describes a field, and is not a title or the rest of a description. */
export function isField(said: Said): boolean {
  const numbers = [said.start, said.end].filter((text) => text !== undefined);
  if (
    !numbers.every((text) => NUMBER.test(text)) ||
    (/^(\d+ \d|total( record)?( length)?$|record length$)/i.test(said.name ?? '') && !said.start)
  )
    return false;
  const sized = /^\d{1,6}([,.]\d+)?( ?(bytes?|chars?))?$/i.test(said.length ?? '');
  if (said.length && !sized && numbers.length === 0 && !notationOf(said.length)) return false;
  const placed = numbers.length > 0 || sized;
  return said.name
    ? placed || notationOf(said.type ?? '') !== undefined
    : placed && /filler|blank|space|unused|reserved/i.test(said.note ?? '');
}

/** Where a name runs straight into its description, the name is the capitalised words before the sentence starts. */
function parted(words: readonly string[]): [name: string, note: string] {
  const opener = words.findIndex(
    (word, i) => i > 0 && (/^(A|An|The|I)$/.test(word) || (/^[A-Z]/.test(word) && /^[a-z]/.test(words[i + 1] ?? ''))),
  );
  const cut = opener > 0 ? opener : Math.min(words.length, 3);
  return [
    words.slice(0, cut).join(' '),
    words
      .slice(cut)
      .filter((word) => word !== 'I')
      .join(' '),
  ];
}

const isType = (word: string): boolean =>
  !NUMBER.test(word) &&
  !/^(date|time|amount|amt|number|text|flag|currency|a|character)$/i.test(word) &&
  notationOf(word) !== undefined;

/** With single blanks between cells, the numbers and the type are found by their looks, and take their headings in order. */
export function fromWords(line: string, columns: readonly Column[]): Said {
  const roles = columns.map(({ role }) => role);
  const words = line
    .replace(/(\d) ?(?:-|–|to) ?(?=\d+(\s|$))/g, '$1-')
    .replace(/\bPIC(TURE)? /gi, '')
    .replace(/ (?=\(\d|COMP)/g, '')
    .trim()
    .split(/\s+/);
  const said: [Column | undefined, string][] = [];
  const put = (role: Role, text: string): number =>
    said.push([columns.find((column) => column.role === role) ?? { role, title: '', from: 0, to: 0 }, text]);
  const numeric = roles.filter((role): role is Role => NUMERIC.includes(role!));
  const isNumber = (word = ''): boolean => NUMBER.test(word.replace(/\.$/, '')) || RANGE.test(word);
  const number = (word: string): void => {
    const role = numeric.shift()!;
    put(role, word.replace(/\.$/, ''));
    if (RANGE.test(word) && numeric[0] === 'end') numeric.shift();
  };
  for (const role of roles.slice(0, roles.indexOf('name'))) {
    if (NUMERIC.includes(role!) && isNumber(words[0]) && numeric.length) number(words.shift()!);
    else if (role === 'type' && notationOf(words[0] ?? '')) put('type', words.shift()!);
  }
  // A name may end in a number, as "Address 2" does, so only as many are taken as there are headings for.
  const run = (at: number): number => (isNumber(words[at]) ? 1 + run(at + 1) : 0);
  const typeComesFirst = roles.includes('type') && roles.indexOf('type') < roles.indexOf(numeric[0]);
  const opens = (word: string, at: number): boolean =>
    isType(word) ||
    (typeComesFirst && notationOf(word) !== undefined && !isNumber(word) && run(at + 1) > 0) ||
    (run(at) > 0 && run(at) <= numeric.length);
  const first = words.findIndex((word, at) => at > 0 && opens(word, at));
  const before = words.splice(0, first < 0 ? words.length : first);
  const described = roles.indexOf('note') === roles.indexOf('name') + 1 && roles.indexOf('note') < roles.length - 1;
  const [name, note] = described || first < 0 ? parted(before) : [before.join(' '), ''];
  put('name', name);
  put('note', note);
  for (let typed = false; words.length > 0; words.shift()) {
    const word = words[0]!;
    if (isNumber(word) && numeric.length) number(word);
    else if (!typed && notationOf(word.replace('COMP', ' COMP')))
      typed = put('type', word.replace('COMP', ' COMP')) > 0;
    else if (roles.includes('required') && PRESENCE.test(word) && !said.some(([column]) => column?.role === 'required'))
      put('required', word);
    else if (word !== 'I') break;
  }
  put('note', words.join(' '));
  return gathered(said);
}
