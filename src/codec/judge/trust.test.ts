import { expect, test } from 'vitest';
import { everyFinding, layoutAt, layoutOf, read } from '../../../test/support/codec.ts';
import { forSeeds } from '../../../test/support/dice.ts';
import { readStream } from '../read.ts';

// Secrets are spelt in characters that no layout, other value or wording here has side by side.
const SECRET_LETTERS = 'QJZ78';
const LEAK = /[QJZ]{2}|[QJZ][78]|[78][QJZ]|[78]{4}|"[QJZ]/;

const PAYMENT = `{ name: day, type: date }, { name: payee, W8 }, { name: card, W16, sensitive: true, pattern: '\\w{16}' },
    { name: note, W8, optional: true }, { name: amount, type: decimal, scale: 2, W8, check: amount < 50 }`;
const twoTypes = (head, widths) => `${head}
structure: payment* total
records:
  payment: [{ is: PAY }, ${PAYMENT.replace(/W(\d+)/g, widths ? 'width: $1' : 'description: d')}]
  total: [{ is: END }, { name: count, type: integer, ${widths ? 'width: 3,' : ''} equals: count(payment) }]`;
const lines = (secret, line, last) => `${[1, 2, 3].map((n) => line(secret(), n * 20)).join('')}${last}`;
const fixedLine = (card, amount) => `PAY20200301Ann     ${card}rent       ${amount}.50`;
const csvLine = (card, amount) => `2020-03-01,Ann,${card},rent,${amount}.50\n`;
const OTX =
  'OTX       599   19AA     662051    2 1SIN001         2002040214350041435006 200  1 10NN         1   11   19        +3.56         1';

const CASES = {
  'fixed lines': [twoTypes('format: fixed', true), (s) => lines(s, (...row) => `${fixedLine(...row)}\n`, 'END  3\n')],
  'fixed characters': [
    twoTypes('format: fixed\nwidths: characters', true),
    (s) => lines(s, (...row) => `${fixedLine(...row)}\n`, 'END  3\n'),
  ],
  'unbroken records': [twoTypes('format: fixed\nline_end: none', true), (s) => lines(s, fixedLine, 'END  3')],
  'fixed repeats': [
    `format: fixed
records:
  row:
    - { is: ROW }
    - { name: n, picture: 9(1) }
    - { name: part, repeat: n, max: 3, fields: [{ name: day, type: date }, { name: card, width: 16, sensitive: true }] }
    - { name: amount, picture: 9(3).99 }`,
    (s) => lines(s, (card) => `ROW220200301${card}20200302${s()}012.50\n`, ''),
  ],
  'delimited types': [twoTypes('format: delimited'), (s) => lines(s, (...row) => `PAY,${csvLine(...row)}`, 'END,3\n')],
  'short records': [
    twoTypes('format: delimited\nshort_records: allow'),
    (s) => lines(s, (...row) => `PAY,${csvLine(...row)}`, 'END,3\n'),
  ],
  'named columns': [
    `format: delimited\nrecords:\n  payment: [${PAYMENT.replace(/W\d+/g, 'description: d')}]`,
    (s) => `day,payee,card,note,amount\n${lines(s, csvLine, '')}`,
  ],
  XML: [
    `format: xml\nrecords:\n  payment: { path: all/payment, fields: [${PAYMENT.replace(/W\d+/g, 'description: d')}] }`,
    (s) =>
      `<all>${lines(s, (card, amount) => `<payment><day>2020-03-01</day><payee>Ann</payee><card>${card}</card><amount>${amount}.5</amount></payment>\n`, '</all>')}`,
  ],
  Horizon: [
    layoutAt('examples/horizon-mi/layouts/horizon.yaml'),
    (s) =>
      `TFHTMSTX  50W_09309520020403205435NOR\nSFH       599   19OTRAN   120020403205435\n${lines(s, (card) => `${OTX}${card}\n`, '')}` +
      'SFT       599   1920020403205435       3         +10.65\nTFT20020403205535     1         +10.65\n',
  ],
};

function damaged(dice, text) {
  const at = dice.below(text.length);
  const lineEnd = text.indexOf('\n', at) + 1 || at;
  const [from, to, put] = dice.pick([
    [at, at + dice.between(1, 12), ''],
    [at, at + dice.between(1, 150), ''],
    [at, at, dice.text(' x1', dice.between(1, 20))],
    [at, at, dice.pick(['\n', '"', ',', '<', '>', '&', 'é', '\0'])],
    [at, at + 1, dice.pick('x\n",< ')],
    [lineEnd - 1, lineEnd, ''],
    [0, lineEnd, ''],
    [at, text.length, ''],
  ]);
  return text.slice(0, from) + put + text.slice(to);
}

test.each(Object.keys(CASES))('no part of a sensitive value shows, whatever the damage: %s', (name) => {
  const [source, file] = CASES[name];
  const layout = typeof source === 'string' ? layoutOf(source) : source;
  return forSeeds(400, async (dice) => {
    const whole = file(() => dice.text(dice.oneIn(2) ? SECRET_LETTERS : '78', 16));
    const content = damaged(dice, whole);
    const reading = readStream(layout, 'W_093095.TP', [Buffer.from(content)], { each: true });
    const shown = [];
    for await (const batch of reading) shown.push(...batch.findings);
    expect(JSON.stringify([reading.report.findings, reading.report.totals, shown]), content).not.toMatch(LEAK);
  });
});

test('a bad value in a record that is otherwise in place is shown, with only the secret masked', async () => {
  const [layout, file] = CASES.Horizon;
  const findingOf = async (from, to) =>
    (await everyFinding(layout, file(() => 'QJZ 7788').replace(from, to), { name: 'W_093095.TP' }))[0];
  const date = await findingOf('20020402', '20021402');
  expect([date.found, date.excerpt.text]).toEqual(['20021402', `${OTX.replace('20020402', '20021402')}*** ****`]);
  expect((await findingOf('+3.56', '+3.5x')).found).toBe('+3.5x');
  expect((await findingOf('OTX', 'OTY')).message).toContain('"OTY"');
});

test("a record that lost bytes, and seems whole with a secret's tail as its last value, does not show it", async () => {
  const [layout, file] = CASES.Horizon;
  const content = file(() => 'QJZ7QJZ8QJZ7QJZ8').replace(`${OTX.slice(-4)}QJZ7QJZ8QJZ7`, '');
  const findings = await everyFinding(layout, content, { name: 'W_093095.TP' });
  expect(findings[0].code).toBe('bad-number');
  expect(JSON.stringify(findings)).not.toMatch(LEAK);
});

test('what is derived from a sensitive field, sums it or reads its bytes again is masked too', async () => {
  const layout = `format: fixed
structure: row total
records:
  row:
    - { is: R }
    - { name: pay, picture: 9(6), sensitive: true }
    - { name: again, redefines: pay, type: time }
    - { name: twice, value: pay + 0, check: twice < 5 }
  total: [{ is: T }, { name: sum, picture: 9(6), equals: sum(row.pay) }]`;
  const { report } = await read(layout, 'R787878\nT000001\n');
  expect(report.findings.map(({ code }) => code).sort()).toEqual(['bad-time', 'check', 'total']);
  expect(JSON.stringify(report)).not.toMatch(LEAK);
});
