import { js } from '../code.ts';
import { type Exact, exact } from '../exact.ts';
import { literalOf, type Operator, type Operators, signature, sqlType } from '../operator.ts';
import { isNumeric, typeOf, valueText } from '../value.ts';

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const UPPER = LOWER.toUpperCase();
const MAX_PADDED = 10_000;
const MAX_PARTS = 10_000;

/** Positions and lengths count code points, as in both stores. */
const characters = (text: string): string | string[] => (/[\ud800-\udfff]/.test(text) ? [...text] : text);

function slice(text: string, from: Exact, length: Exact): string {
  const start = Math.max(Number(from), 1) - 1;
  const part = characters(text).slice(start, start + Math.max(Number(length), 0));
  return typeof part === 'string' ? part : part.join('');
}

function padding(text: string, length: Exact, pad: string): string {
  return pad.repeat(Math.max(Math.min(Number(length), MAX_PADDED) - characters(text).length, 0));
}

function position(text: string, part: string): number {
  const at = text.indexOf(part);
  return at < 0 ? 0 : characters(text.slice(0, at)).length + 1;
}

function translate(text: string, from: string, to: string): string {
  const [sources, targets] = [[...from], [...to]];
  return [...text]
    .map((character) => (sources.includes(character) ? (targets[sources.indexOf(character)] ?? '') : character))
    .join('');
}

const splitPart = (text: string, separator: string, nth: number): string => text.split(separator)[nth - 1] ?? '';

const upper = (text: string): string => text.replace(/[a-z]+/g, (run) => run.toUpperCase());
const lower = (text: string): string => text.replace(/[A-Z]+/g, (run) => run.toLowerCase());
const trim = (text: string): string => text.replace(/^ +|(?<! ) +$/g, '');
const replace = (text: string, from: string, to: string): string => (from === '' ? text : text.split(from).join(to));

function wholeNumber(text: string): Exact | null {
  if (text.length === 0 || text.length > 38) return null;
  let whole = 0;
  for (let i = 0; i < text.length; i++) {
    const digit = text.charCodeAt(i) - 48;
    if (digit < 0 || digit > 9) return null;
    whole = 10 * whole + digit;
  }
  return text.length <= 15 ? whole : exact(BigInt(text));
}

/** Patterns are Unicode regular expressions, and those of fields must match the whole value. */
export function wholeMatch(pattern: string): RegExp {
  return new RegExp(`^(?:${pattern})$`, 'su');
}

function likePattern(pattern: string): RegExp {
  const literal = pattern.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  return wholeMatch(literal.replace(/%+/g, '.*').replaceAll('_', '.'));
}

const count = (sql: string, least: number, most = 1e9): string =>
  `(case when ${sql} is not null then cast(least(greatest(${sql}, ${least}), ${most}) as integer) end)`;

const withLiteralPattern: Operator['type'] = (args) =>
  typeof literalOf(args[1]) === 'string' ? signature(['text', 'text'], 'flag')(args) : undefined;

const unary = (apply: (text: string) => string, sql: (text: string) => string): Operator => ({
  takes: 'text',
  type: signature(['text'], 'text'),
  js: ([text]) => js`${apply}(${text})`,
  sql: ([text]) => sql(text!),
});

const padded = (side: 'left' | 'right'): Operator => ({
  takes: 'text, a length and one quoted character',
  type(args) {
    const pad = literalOf(args[2]);
    return typeof pad === 'string' && [...pad].length === 1
      ? signature(['text', 'integer', 'text'], 'text')(args)
      : undefined;
  },
  js([value, length, pad]) {
    const fill = js`${padding}(${value}, ${length}, ${pad})`;
    return side === 'left' ? js`${fill} + ${value}` : js`${value} + ${fill}`;
  },
  sql([value, length, pad]) {
    const fill = `repeat(${pad}, ${count(length!, 0, MAX_PADDED)} - cast(length(${value}) as integer))`;
    return side === 'left' ? `${fill} || ${value}` : `${value} || ${fill}`;
  },
});

const substr: Operator = {
  takes: 'text, a position from 1 and perhaps a length',
  type: (args) =>
    signature(['text', 'integer', 'integer'], 'text')(args) ?? signature(['text', 'integer'], 'text')(args),
  js: ([text, from, length = js`Infinity`]) => js`${slice}(${text}, ${from}, ${length})`,
  sql: ([text, from, length]) => `substr(${text}, ${count(from!, 1)}${length ? `, ${count(length, 0)}` : ''})`,
};

export const text: Operators = {
  '||': {
    takes: 'two values',
    type: () => ({ args: [typeOf('text'), typeOf('text')], result: typeOf('text') }),
    js: ([a, b]) => js`${a} + ${b}`,
    sql: ([a, b]) => `${a} || ${b}`,
  },
  length: {
    takes: 'text',
    type: signature(['text'], 'integer'),
    js: ([value]) => js`${characters}(${value}).length`,
    sql: ([value]) => `length(${value})`,
  },
  substr,
  substring: substr,
  left: {
    takes: 'text and a length',
    type: signature(['text', 'integer'], 'text'),
    js: ([value, length]) => js`${slice}(${value}, 1, ${length})`,
    sql: ([value, length]) => `left(${value}, ${count(length!, 0)})`,
  },
  right: {
    takes: 'text and a length',
    type: signature(['text', 'integer'], 'text'),
    js: ([value, length]) => js`${slice}(${value}, ${characters}(${value}).length - Number(${length}) + 1, ${length})`,
    sql: ([value, length]) => `right(${value}, ${count(length!, 0)})`,
  },
  lpad: padded('left'),
  rpad: padded('right'),
  strpos: {
    takes: 'text, and the text to find in it',
    type: signature(['text', 'text'], 'integer'),
    js: ([value, part]) => js`${position}(${value}, ${part})`,
    sql: ([value, part]) => `strpos(${value}, ${part})`,
  },
  split_part: {
    takes: 'text, a quoted separator and a position from 1 written out',
    type(args) {
      const nth = Number(literalOf(args[2]));
      return literalOf(args[1]) && nth >= 1 && nth <= MAX_PARTS
        ? signature(['text', 'text', 'integer'], 'text')(args)
        : undefined;
    },
    js: ([value, separator, nth]) => js`${splitPart}(${value}, ${separator}, ${nth})`,
    sql: ([value, separator, nth]) => `split_part(${value}, ${separator}, cast(${nth} as integer))`,
  },
  translate: {
    takes: 'text, the characters to change and what they become',
    type: signature(['text', 'text', 'text'], 'text'),
    js: ([value, from, to]) => js`${translate}(${value}, ${from}, ${to})`,
    sql: (args) => `translate(${args.join(', ')})`,
  },
  trim: unary(trim, (value) => `trim(${value}, ' ')`),
  // Only ASCII letters change: the stores' own functions follow their locales, and disagree.
  upper: unary(upper, (value) => `translate(${value}, '${LOWER}', '${UPPER}')`),
  lower: unary(lower, (value) => `translate(${value}, '${UPPER}', '${LOWER}')`),
  replace: {
    takes: 'three texts',
    type: signature(['text', 'text', 'text'], 'text'),
    js: ([value, from, to]) => js`${replace}(${value}, ${from}, ${to})`,
    sql: (args) => `replace(${args.join(', ')})`,
  },
  like: {
    takes: 'text and a quoted pattern',
    type: withLiteralPattern,
    js: ([value], { args }) => js`${likePattern(String(literalOf(args[1])))}.test(${value})`,
    sql: ([value, pattern]) => `${value} like ${pattern} escape ''`,
  },
  '~': {
    takes: 'text and a quoted regular expression',
    type(args) {
      try {
        new RegExp(String(literalOf(args[1])), 'su');
      } catch {
        return undefined;
      }
      return withLiteralPattern(args);
    },
    js: ([value], { args }) => js`${new RegExp(String(literalOf(args[1])), 'su')}.test(${value})`,
  },
  'cast to text': {
    takes: 'a value',
    type: (args) => ({ args: [args[0]!.type], result: typeOf('text') }),
    js: ([value], { args }) => js`${valueText}(${value}, ${args[0]!.type})`,
    sql([value], { args }) {
      const { type } = args[0]!;
      const plain = `cast(${isNumeric(type) ? `cast(${value} as ${sqlType(type)})` : value} as text)`;
      return type.kind === 'timestamp' ? `replace(${plain}, ' ', 'T')` : plain;
    },
  },
  'cast to integer': {
    takes: 'text made of digits',
    type: signature(['text'], 'integer'),
    js: ([value]) => js`${wholeNumber}(${value})`,
    sql: ([value]) =>
      `cast(case when length(${value}) between 1 and 38 and translate(${value}, '0123456789', '') = '' then ${value} end as decimal(38, 0))`,
  },
};
