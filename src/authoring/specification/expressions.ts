// A layout's expressions in words. What has no plain wording is shown as a formula.
import type { Aggregate, Layout, LayoutExpression, Target } from '../../contract/model.ts';
import type { Expression } from '../../expression/tree.ts';
import { valueText } from '../../expression/value.ts';
import { code, type Inline, inlines, series } from './page.ts';

/** How the names in an expression are said. */
export type Naming<T> = (target: T) => Inline[];

export const TOTALS = { count: 'the number of', sum: 'the sum of', min: 'the least', max: 'the greatest' } as const;
const COMPARED: Readonly<Record<string, readonly [plain: string, dated: string, negated: string]>> = {
  '=': ['is', 'is', '<>'],
  '<>': ['is not', 'is not', '='],
  '<': ['is less than', 'is before', '>='],
  '<=': ['is at most', 'is on or before', '>'],
  '>': ['is greater than', 'is after', '<='],
  '>=': ['is at least', 'is on or after', '<'],
};
const BETWEEN: Readonly<Record<string, string>> = {
  '+': 'plus',
  '-': 'minus',
  '*': 'times',
  '/': 'divided by',
  '%': 'modulo',
  mod: 'modulo',
  '||': 'followed by',
  and: 'and',
  or: 'or',
  like: 'is like',
  '~': 'matches',
  'is distinct from': 'differs from',
};
const STRENGTH: Readonly<Record<string, number>> = {
  case: 0,
  or: 1,
  and: 2,
  '+': 4,
  '-': 4,
  '||': 4,
  '*': 5,
  '/': 5,
  '%': 5,
  mod: 5,
};
/** `$1` is the first argument. */
const PHRASES: Readonly<Record<string, string>> = {
  'is null 1': '$1 is empty',
  'abs 1': '$1 without its sign',
  'negate 1': 'minus $1',
  'length 1': 'the length of $1',
  'left 2': 'the first $2 characters of $1',
  'right 2': 'the last $2 characters of $1',
  'substr 2': '$1 from character $2',
  'substr 3': '$3 characters of $1 from character $2',
  'trim 1': '$1 without its blanks',
  'upper 1': '$1 in capitals',
  'year 1': 'the year of $1',
  'month 1': 'the month of $1',
  'day_of_year 1': 'the day of the year of $1',
  'ordinal_date 2': 'day $2 of the year $1',
  'least 2': 'the lesser of $1 and $2',
  'greatest 2': 'the greater of $1 and $2',
  'luhn 1': '$1 passes the Luhn check',
  'mod97 1': 'the ISO 7064 remainder by 97 of $1',
  'widen to 1': '$1',
  'cast to text 1': '$1',
  'cast to integer 1': '$1 as a number',
};

export function inWords<T>(expression: Expression<T>, naming: Naming<T>, around = 0): Inline[] {
  if (expression.node === 'reference') return naming(expression.target);
  if (expression.node === 'literal') {
    const { value, type } = expression;
    return [value === null ? 'empty' : typeof value === 'string' ? code(value || "''") : valueText(value, type)];
  }
  const { operator, args } = expression;
  const strength = STRENGTH[operator] ?? (expression.type.kind === 'flag' ? 3 : 6);
  const said = (arg: Expression<T>, least = strength): Inline[] => inWords(arg, naming, least);
  if (operator === 'widen to') return said(args[0]!, around);
  const words = callWords(expression.callee?.name ?? operator, args, said, strength);
  return strength < around ? inlines('(', words, ')') : words;
}

function callWords<T>(
  operator: string,
  args: readonly Expression<T>[],
  said: (arg: Expression<T>, least?: number) => Inline[],
  strength: number,
): Inline[] {
  const [first, ...rest] = args as [Expression<T>, ...Expression<T>[]];
  const compared = (sign: string, [a, b]: readonly Expression<T>[]): Inline[] =>
    inlines(said(a!, 4), ` ${COMPARED[sign]![Number(/date|time/.test(a!.type.kind))]} `, said(b!, 4));
  const listed = (own: readonly Expression<T>[], last: string): Inline[] =>
    series(
      own.map((arg) => said(arg, 4)),
      last,
    );
  if (COMPARED[operator]) return compared(operator, args);
  if (BETWEEN[operator])
    return series(
      args.map((arg, i) => said(arg, strength + Number(i > 0 && strength > 3))),
      ` ${BETWEEN[operator]} `,
    );
  if (operator === 'in') return inlines(said(first, 4), ' is ', listed(rest, ' or '));
  if (operator === 'not' && first.node === 'call') {
    if (first.operator === 'is null') return inlines(said(first.args[0]!, 4), ' has a value');
    if (first.operator === 'in')
      return inlines(said(first.args[0]!, 4), ' is none of ', listed(first.args.slice(1), ' and '));
    if (COMPARED[first.operator]) return compared(COMPARED[first.operator]![2], first.args);
  }
  if (operator === 'not') return inlines('not ', said(first, 4));
  if (operator === 'coalesce') return inlines(said(first), ' (or else ', listed(rest, ', or else '), ')');
  if (operator === 'weighted_sum')
    return inlines('the sum of the digits of ', said(first), ' weighted ', listed(rest, ', '));
  if (/^(ceil|floor|trunc|round)$/.test(operator)) {
    const [divisor, scale] = rest.map((arg) => (arg.node === 'literal' ? arg.value : undefined));
    const whole = args.slice(0, divisor === 1 ? 1 : 2);
    const how = { ceil: 'rounded up', floor: 'rounded down', trunc: 'rounded toward zero', round: 'rounded' }[operator];
    return inlines(
      series(
        whole.map((arg) => said(arg)),
        ' divided by ',
      ),
      `, ${how}${scale ? ` to ${scale} decimals` : ''}`,
    );
  }
  if (operator === 'case') {
    const pairs = args.flatMap((arg, i) => (i % 2 ? [inlines('if ', said(args[i - 1]!, 1), ', ', said(arg, 1))] : []));
    return series([...pairs, ...(args.length % 2 ? [inlines('otherwise ', said(args.at(-1)!, 1))] : [])], '; ', '; ');
  }
  const phrase = PHRASES[`${operator} ${args.length}`];
  if (!phrase)
    return inlines(
      `${operator}(`,
      series(
        args.map((arg) => said(arg, 0)),
        ', ',
      ),
      ')',
    );
  return phrase.split(/(\$\d)/).flatMap((part) => (part.startsWith('$') ? said(args[Number(part[1]) - 1]!, 6) : part));
}

function totalWords(layout: Layout, { name, physical, running, feeds, groups }: Aggregate): Inline[] {
  const { records, structure } = layout;
  const heads = structure.positions.filter(({ head, group }) => head && groups.includes(group));
  const scope = groups.includes(0) ? 'the file' : inlines('this ', code(records[heads[0]!.record]!.name), ' group');
  const within = inlines(running ? ' so far in ' : ' in ', scope);
  if (physical) return inlines('the number of all records', within);
  const [{ record, value, filter }] = feeds as [Aggregate['feeds'][number]];
  const types = series(
    feeds.map((feed) => code(records[feed.record]!.name)),
    ' and ',
  );
  const what = value
    ? inlines(inWords(value, layoutNaming(layout, record), 4), name === 'count' ? ' values in ' : ' over ')
    : [];
  return inlines(
    `${TOTALS[name]} `,
    what,
    types,
    ' records',
    within,
    filter ? inlines(' where ', inWords(filter, layoutNaming(layout, record), 3)) : [],
  );
}

export const inName = (field: string): Inline[] => ['the ', code(field), " in the file's name"];

function layoutNaming(layout: Layout, owner: number): Naming<Target> {
  return (target) => {
    if (target.of === 'aggregate') return totalWords(layout, layout.aggregates[target.index]!);
    if (target.of === 'line_number') return ["the record's line number"];
    if (target.of === 'row_number') return ["the record's number among those of its type in its group, from 1"];
    if (target.of === 'previous') return ["the previous record's ", code(target.field)];
    if (target.of === 'field')
      return [code(target.record === owner ? target.field : `${layout.records[target.record]!.name}.${target.field}`)];
    const whole = {
      name: "the file's name",
      stem: "the file's name without its extension",
      extension: "the file's extension",
    }[target.field];
    return whole ? [whole] : inName(target.field);
  };
}

export const said = (layout: Layout, owner: number, expression: LayoutExpression): Inline[] =>
  inWords(expression, layoutNaming(layout, owner));

/** A contract's message, with a gap where each value goes. */
export const messageWords = (message: readonly (string | object)[]): string =>
  message.map((part) => (typeof part === 'string' ? part : '…')).join('');
