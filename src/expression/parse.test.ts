import { expect, test } from 'vitest';
import { forSeeds } from '../../test/support/dice.ts';
import { parseExpression } from './parse.ts';
import { ExpressionError } from './tree.ts';

function sketch(syntax) {
  if (syntax.node === 'call') return `(${syntax.name} ${syntax.args.map(sketch).join(' ')})`;
  if (syntax.node === 'aggregate')
    return `[${syntax.name} ${syntax.argument ? sketch(syntax.argument) : '*'}${syntax.filter ? ` if ${sketch(syntax.filter)}` : ''}]`;
  return syntax.node === 'text' ? `<${syntax.text}>` : (syntax.path?.join('/') ?? syntax.text ?? String(syntax.value));
}

function failureOf(source) {
  try {
    parseExpression(source);
  } catch (error) {
    if (error instanceof ExpressionError) return error;
    throw error;
  }
}

test.each([
  ['1 + 2 * 3 - 4', '(- (+ 1 (* 2 3)) 4)'],
  ['-(a + 1.50) % 2', '(% (negate (+ a 1.50)) 2)'],
  ['a OR b And not c = d', '(or a (and b (not (= c d))))'],
  ['a != b', '(<> a b)'],
  ['a not between 1 and 2 and b', '(and (not (and (>= a 1) (<= a 2))) b)'],
  ["a not in ('x', 'it''s')", "(not (in a <x> <it's>))"],
  ['a = b is not null', '(not (is null (= a b)))'],
  ['a is distinct from null', '(is distinct from a null)'],
  ["a || b + 1 like 'x%'", '(like (|| a (+ b 1)) <x%>)'],
  ['-a::integer', '(negate (cast to integer a))'],
  ['cast(a as text)', '(cast to text a)'],
  ['case a when 1 then 2 end', '(case (= a 1) 2 null)'],
  ['case when a then 1 else 2 end', '(case a 1 2)'],
  ["date '2027-03-01' <= date", '(<= (date literal <2027-03-01>) date)'],
  ['header."end" + row_number()', '(+ header/end row_number())'],
  ['count(*) + sum(a.b) filter (where c)', '(+ [count *] [sum a/b if c])'],
])('%s is read with the precedence of SQL', (source, expected) => {
  expect(sketch(parseExpression(source))).toBe(expected);
});

test.each([
  ['', 0, 'expected a value, found the end'],
  ['a +', 3, 'expected a value, found the end'],
  ['a b', 2, 'expected an operator or the end, found `b`'],
  ['(a + 1', 6, 'expected `)`'],
  ["a = 'x", 4, 'this quote is never closed'],
  ['a == 1', 2, 'write `=` to compare'],
  ['a && b', 2, 'write `and`'],
  ['a not 1', 6, '`in`, `between` or `like`'],
  ['a; b', 1, 'unexpected `;`'],
  ['case when a then 1', 18, 'expected `end`'],
  ['a::float', 3, 'found `float`'],
  [`${'('.repeat(5000)}a`, 0, 'limited to'],
  [`${'('.repeat(40)}a${' between b and c)'.repeat(40)}`, expect.any(Number), 'too deeply'],
  [`${'case '.repeat(40)}a${' when 1 then 2 when 2 then 1 end'.repeat(40)}`, expect.any(Number), 'too deeply'],
])('mistake %# is reported at its offset', (source, at, message) => {
  expect(failureOf(source)).toMatchObject({ at, message: expect.stringContaining(message) });
});

test('any run of words parses, or fails at a place inside it', () => {
  const words =
    "a 1 'x' \"b\" ( ) , . + - * / = < || :: not and is in null between case when then end sum filter where ' @".split(
      ' ',
    );
  return forSeeds(2000, (dice) => {
    const source = dice.many(dice.below(9), () => dice.pick(words)).join(' ');
    expect(failureOf(source)?.at ?? 0).toBeLessThanOrEqual(source.length);
  });
});
