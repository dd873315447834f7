import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { brief, layoutAt, read } from './support/codec.ts';
import { forSeeds } from './support/dice.ts';

const layout = layoutAt('examples/horizon-mi/layouts/horizon.yaml');
const NAMES = ['W_093095.TPB', 'W_093096.TPB', 'W_093097.TPB'];
const linesOf = (name) => readFileSync(`examples/horizon-mi/samples/${name}`, 'latin1').trimEnd().split('\n');

// From the specification: each field's name and width, with `t` on free text, in which no letter is wrong.
const UNIT = 'org_unit:10 org_version:5';
const FIELDS = {
  TFH: 'file_type:5 header_number:4 file_name:8 date:8 time:6 status:3',
  SFH: `${UNIT} sub_file_type:5 sub_file_seq:4 date:8 time:6`,
  OTX: `${UNIT} stock_unit:3t session_seq:10 txn_seq:5 till:2 employee:15t date:8 start_time:7 end_time:7 ca_week:2 ca_day:2
    balance_period:3 capture_method:2 reversal:1 refund:1 fallback:1 item:10 item_version:5 mode:5 amount:13 quantity:10`,
  CAC: `${UNIT} ca_week:2 ca_line:4t amount:13`,
  STX: `${UNIT} ca_week:2 item:10 item_version:5 holdings_date:8 quantity:10 value:13`,
  CLT: 'client:10 client_version:5 item:10 item_version:5 trading_date:8 txn_count:10 total_value:15',
  SFT: `${UNIT} date:8 time:6 record_count:8 total:15`,
  TFT: 'date:8 time:6 sub_file_count:6 total:15',
};

function fieldsOf(line) {
  let end = 3;
  return [...FIELDS[line.slice(0, 3)].matchAll(/(\w+):(\d+)(t?)/g)].map(([, name, width, free]) => {
    end += Number(width);
    return { name, start: end - width, end, free };
  });
}

const splice = (line, at, drop, text) => line.slice(0, at) + text + line.slice(at + drop);
const findingsOf = async (name, lines, options) =>
  (await read(layout, `${lines.join('\n')}\n`, { name, values: false, ...options })).findings;

/** Gives `check` a sample's name, its lines and the place of one of them. */
const forLines = (runs, check) =>
  forSeeds(runs, (dice) => {
    const name = dice.pick([NAMES[0], ...NAMES]);
    const lines = linesOf(name);
    const findings = (changed) => findingsOf(name, changed, { batchBytes: dice.pick([1, 500, 1 << 20]) });
    return check({ dice, lines, at: dice.below(lines.length), findings });
  });

test('a bad value is one finding, with its line, column and field', () =>
  forLines(200, async ({ dice, lines, at, findings }) => {
    const { name, start, end, free } = dice.pick(fieldsOf(lines[at]));
    const line = splice(lines[at], dice.between(start, end - 1), 1, free ? '\x01' : dice.pick('x#\x01'));
    const found = await findings(lines.with(at, line));
    expect(
      found.map(({ line, column, field }) => [line, column, field]),
      line,
    ).toEqual([[at + 1, start + 1, name]]);
  }));

test('bytes lost or gained in a record are told on its line alone', () =>
  forLines(150, async ({ dice, lines, at, findings }) => {
    const place = dice.between(4, Math.min(lines[at].length - 4, 70));
    const count = dice.between(1, 3);
    const line = dice.oneIn(2) ? splice(lines[at], place, count, '') : splice(lines[at], place, 0, ' '.repeat(count));
    const found = await findings(lines.with(at, line));
    expect(
      found.map(({ line, code }) => `${line} ${code}`),
      line,
    ).toEqual([`${at + 1} record-length`]);
  }));

test.each(['missing', 'extra'])('a record that is %s is found where it shows, with few other findings', (fault) =>
  forLines(80, async ({ lines, at, findings }) => {
    const changed = fault === 'missing' ? lines.toSpliced(at, 1) : lines.toSpliced(at, 0, lines[at]);
    const found = await findings(changed);
    if (/^(TFH|SFH|SFT|TFT)/.test(lines[at])) {
      const line = fault === 'missing' ? Math.min(at + 1, changed.length) : at + 2;
      expect(brief(found), lines[at]).toEqual([expect.stringMatching(`^${line}:1 (missing|misplaced)-record`)]);
    } else {
      const trailer = changed.findIndex((line, i) => i >= at && line.startsWith('SFT')) + 1;
      const total = lines[at].includes('.') ? [`${trailer}:41 total total`] : [];
      expect(brief(found)).toEqual([`${trailer}:33 total record_count`, ...total]);
    }
  }),
);

test('an amount or a total that is a penny out is one finding, at the first total that it upsets', () =>
  forLines(100, async ({ lines, at, findings }) => {
    const money = fieldsOf(lines[at]).find(({ name }) => /amount|value|total/.test(name));
    const last = money && lines[at][money.end - 1];
    if (!/\d/.test(last)) return;
    const found = await findings(lines.with(at, splice(lines[at], money.end - 1, 1, last ^ 1)));
    const trailer = lines.findIndex((line, i) => i >= at && /^[ST]FT/.test(line)) + 1;
    expect(found.map(({ line, field }) => [line, field])).toEqual([[trailer, 'total']]);
    expect(found[0].cause).toMatch(/^it is 0\.01 too (high|low)$/);
  }));

test.each([
  ['093', '20020403', '2002-04-03'],
  ['092', '20020403', '2002-04-02'],
  ['365', '20030101', '2002-12-31'],
  ['366', '20050102', '2004-12-31'],
  ['001', '20020630', '2002-01-01'],
  ['001', '20020701', undefined],
  ['094', '20020403', undefined],
  ['366', '20030101', undefined],
  ['000', '20020403', undefined],
])('day %s under a header of %s has the business date %s', async (day, date, expected) => {
  const content = `TFHTMSTX   1W_${day}001${date}120000NOR\nTFT${date}120000     0          +0.00\n`;
  const { rows, findings } = await read(layout, content, { name: `W_${day}001.TP` });
  if (expected) expect([rows[0].business_date, findings]).toEqual([expected, []]);
  else expect(findings.map(({ line, field }) => [line, field])).toEqual([[1, 'business_date']]);
});
