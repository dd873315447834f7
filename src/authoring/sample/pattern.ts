// Text that a regular expression is likely to match. Look-arounds and back references are left to the caller's test.
import type { Dice } from './dice.ts';

export type Speller = (dice: Dice) => string;

const TOKENS =
  /\[(?:\\.|[^\]\\])*\]|\\[pPu]\{[^}]*\}|\\u\w{4}|\\x\w\w|\\.|\(\?(?:<?[=!]|:|<\w+>)|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;
const QUANTIFIER = /^(?:[*+?]|\{(\d+)(,?)(\d*)\})/;
const PRINTABLE = Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i));
const FOREIGN = [...'éÉßЖжΩあア漢'];
/** How far past its least an open repeat goes. */
const SPREAD = 8;

function charactersOf(atom: string): string[] {
  const pattern = new RegExp(`^${atom}$`, 'su');
  const pools = [/[A-Z\d]/, /[a-z]/, /./].map((kind) => PRINTABLE.filter((character) => kind.test(character)));
  // A class of digits and small letters is most likely hexadecimal, and would look odd with digits alone.
  if (!pattern.test('A')) pools[0]!.push(...pools[1]!);
  const found = [...pools, [...atom, ...FOREIGN]].map((pool) => pool.filter((character) => pattern.test(character)));
  return found.find((characters) => characters.length > 0) ?? [''];
}

function repeated(one: Speller, quantifier: string): Speller {
  const [symbol, from, comma, to] = QUANTIFIER.exec(quantifier)!;
  const least = from ? Number(from) : Number(symbol === '+');
  const limit = symbol === '?' ? 1 : to ? Number(to) : from && !comma ? least : Number.POSITIVE_INFINITY;
  return (dice) => {
    let text = '';
    for (let left = dice.between(least, Math.min(limit, least + SPREAD)); left > 0; left--) text += one(dice);
    return text;
  };
}

/** Takes tokens up to the bracket that closes the group in hand. */
function group(tokens: string[]): Speller {
  const choices: Speller[][] = [[]];
  for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
    const run = choices.at(-1)!;
    if (token === '|') choices.push([]);
    else if (/^\(.*[=!]$/.test(token)) group(tokens);
    else if (token.startsWith('(')) run.push(group(tokens));
    else if (QUANTIFIER.test(token)) run.push(repeated(run.pop()!, token));
    else if (!/^(?:[$^]|\\[bBk1-9])$/.test(token)) {
      const characters = charactersOf(token);
      run.push((dice) => dice.pick(characters));
    }
  }
  return (dice) => dice.pick(choices).reduce((text, part) => text + part(dice), '');
}

const made = new Map<string, Speller>();

export function spellerOf(pattern: string): Speller {
  if (!made.has(pattern)) made.set(pattern, group(pattern.match(TOKENS) ?? []));
  return made.get(pattern)!;
}
