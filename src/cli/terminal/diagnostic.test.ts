import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drawFinding, drawProblem } from './diagnostic.ts';
import { lineText } from './line.ts';
import { widthOf } from './width.ts';

const finding = {
  severity: 'error',
  code: 'bad-date',
  line: 12,
  column: 6,
  record: 'content',
  field: 'booked',
  message: 'not a real date',
  count: 1,
};

const drawn = (more, width = 80, name = 'a.pay') =>
  drawFinding(name, { ...finding, ...more }, { width, colour: false }).map((line) => lineText(line, false));

test('a finding shows its place, its record, a mark, its values, its cause and its count', () => {
  const excerpt = { text: 'PAYCR20270229004925', from: 5, width: 8 };
  const more = {
    excerpt,
    message: 'not a real date; 2027 is not a leap year',
    expected: 'yyyyMMdd',
    found: '20270229',
    cause: '2027 is not a leap year',
    count: 1201,
    lastLine: 5000,
  };
  expect(drawn(more)).toEqual([
    'a.pay:12:6: error[bad-date]: not a real date',
    ' 12 | PAYCR20270229004925',
    '    |      ^^^^^^^^ content.booked',
    '    = expected: yyyyMMdd',
    '    = found:    20270229',
    '    = cause:    2027 is not a leap year',
    '    = also:     1,200 more like this, the last on line 5,000; see `max_findings`',
    '',
  ]);
});

test('a finding about the whole file has no line', () => {
  expect(drawn({ line: null, column: null, record: null, field: null, code: 'empty-file', message: 'empty' })).toEqual([
    'a.pay: error[empty-file]: empty',
    '',
  ]);
});

test('a record of any length fits the screen, with the mark under the field', () => {
  const side = fc.string({ unit: fc.constantFrom('a', ' ', 'é', '漢', '\t'), maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(side, side, fc.integer({ min: 40, max: 160 }), (before, after, width) => {
      const [, record, mark] = drawn(
        { excerpt: { text: `${before}XYZ${after}`, from: before.length, width: 3 } },
        width,
      );
      expect(Math.max(widthOf(record), widthOf(mark))).toBeLessThanOrEqual(width);
      expect(mark.indexOf('^^^')).toBe(widthOf(record.slice(0, record.indexOf('XYZ'))));
    }),
    { seed: 1 },
  );
});

test('a long note breaks at a blank, and goes on under its own start', () => {
  expect(drawn({ cause: 'every later field is one byte late' }, 40).slice(2, 4)).toEqual([
    '    = cause:    every later field is one',
    '                byte late',
  ]);
});

test('a missing field is marked past the end of its record', () => {
  expect(drawn({ excerpt: { text: 'AB', from: 4, width: 0 } })[2]).toBe('    |     ^ content.booked');
});

test('no control character of a file or its name is drawn', () => {
  const hostile = '\x1b[2J\r\n\x9b\u202e';
  const excerpt = { text: hostile, from: 0, width: 1 };
  const lines = drawn({ message: hostile, found: hostile, cause: hostile, excerpt }, 80, hostile);
  expect(lines.join('')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(lines[1]).toContain('␛[2J␍␊');
});

test('a problem in a contract marks the word at its column', () => {
  const problem = { file: 'a.yaml', line: 3, column: 5, message: 'unknown key', source: '  { widht: 3 }' };
  expect(drawProblem(problem, { width: 80 }).map((line) => lineText(line, false))).toEqual([
    'a.yaml:3:5: error: unknown key',
    ' 3 |   { widht: 3 }',
    '   |     ^^^^^',
    '',
  ]);
});
