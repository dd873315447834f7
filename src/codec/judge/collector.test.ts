import { expect, test } from 'vitest';
import { brief, everyFinding, layoutOf, read } from '../../../test/support/codec.ts';

const layout = layoutOf(`format: fixed
structure: entry* total
records:
  entry:
    - { is: ENT }
    - { name: day, type: date }
    - { name: kind, width: 6, codes: [CREDIT, DEBIT] }
    - { name: amount, type: decimal, scale: 2, width: 6, check: amount < 500 }
  total:
    - { is: END }
    - { name: count, picture: 9(5), equals: count(entry) }
    - { name: sum, picture: 9(5).99, equals: sum(entry.amount) }`);

const GOOD = 'ENT20270301CREDIT  1.50';
const fileOf = (...entries) =>
  `${entries.join('\n')}\nEND${String(entries.length).padStart(5, '0')}${(entries.length * 1.5).toFixed(2).padStart(8, '0')}\n`;

test('thousands of one fault fold into one finding with a count, and hide no other', async () => {
  const content = fileOf(...Array(3000).fill(GOOD.replace('0301', '0001')), GOOD.replace('CREDIT', 'NONE  '));
  const { findings, report } = await read(layout, content, { batchBytes: 1000 });
  expect(findings).toMatchObject([
    { line: 1, field: 'day', count: 3000, lastLine: 3000 },
    { line: 3001, field: 'kind', count: 1 },
  ]);
  expect([report.errors, (await everyFinding(layout, content)).length]).toEqual([3001, 3001]);
});

test('a few of one fault are each listed', async () => {
  const bad = GOOD.replace('0301', '0001');
  expect(brief((await read(layout, fileOf(bad, GOOD, bad))).findings)).toEqual([
    '1:4 bad-date day',
    '3:4 bad-date day',
  ]);
});

test.each([
  ['ENT20270229CREDIT  1.50', 'day is not a valid date: "20270229"; February 2027 has no day 29'],
  ['ENT20270301CREDTI  1.50', 'kind is not a known code: "CREDTI"; did you mean CREDIT?'],
  ['ENT20270301CREDIT  1.5O', 'amount is not a valid number: "1.5O"; a letter stands for a digit'],
  ['ENT20270301CREDIT1.50  ', 'amount is not a valid number: "1.50  "; it is not aligned right'],
  [
    'ENT20270301CREDIT  1,50',
    'amount is not a valid number: "1,50"; it has a decimal comma, and the layout has a point',
  ],
  ['ENT01032027CREDIT  1.50', 'day is not a valid date: "01032027"; there is no month 20'],
  ['ENT20270301CREDIT  1.', 'The entry record is cut short, inside amount'],
  ['ENT20270301CREDIT  1.50XX', 'The entry record has two bytes after its last field'],
  [
    'ENT2027301CREDIT  1.50',
    'The entry record is out of step; one byte is missing in or before `day`, so every later field is early',
  ],
  ['EXT20270301CREDIT  1.50', 'This record is of no known type: it starts "EXT"'],
])('%s is one finding, which upsets no total and gives its cause', async (line, message) => {
  expect((await read(layout, fileOf(GOOD, line, GOOD))).findings).toMatchObject([{ line: 2, message }]);
});

test('two records on one line are told as a missing line end', async () => {
  const { findings } = await read(layout, fileOf(GOOD, GOOD + GOOD));
  expect(findings).toMatchObject([
    { line: 2, column: 24, message: expect.stringContaining('a line end may be missing') },
  ]);
});

test('a finding has what was expected and found, and marks the field in its record', async () => {
  const [finding] = (await read(layout, fileOf('ENT20270301DEBITS  1.50'))).findings;
  expect(finding).toMatchObject({
    record: 'entry',
    expected: 'CREDIT or DEBIT',
    found: 'DEBITS',
    excerpt: { text: 'ENT20270301DEBITS  1.50', from: 11, width: 6 },
  });
});
