import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, root, waybill } from '../support/waybill.ts';
import { jsonl } from '../support/writing.ts';

const layout = join(root, 'examples/polfs-sapads/layouts/payments.yaml');
const header = { _record: 'header', created: '2004-08-05' };
const content = {
  _record: 'content',
  trading_date: '2004-08-04',
  branch: '004925',
  item_id: 177,
  line: '1066',
  value: '85.48',
};
const fileNamed = (name) =>
  `PAYHRPOLFS20040805${name}\nPAYCR20040804004925177 1066      00000000085.48\nPAYTR0000000003\n`;

function writing(rows, ...words) {
  const cwd = folderWith({ 'rows.jsonl': jsonl(rows) });
  const again = (...more) => waybill(['write', layout, 'rows.jsonl', ...more], { cwd });
  return { cwd, again, ...again(...words) };
}

test('prints the file, with its name and trailer worked out', () => {
  expect(writing([header, content])).toMatchObject({ status: 0, stdout: fileNamed('pf20040804001.pay'), stderr: '' });
});

test("writes into a folder under the layout's name, and never over another file", () => {
  const { cwd, status, again } = writing([header, content], '--out', 'outbox/', '--set', 'sequence=2');
  expect([status, readFileSync(join(cwd, 'outbox/pf20040804002.pay'), 'utf8')]).toEqual([
    0,
    fileNamed('pf20040804002.pay'),
  ]);
  expect(again('--out', 'outbox', '--set', 'sequence=2')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('already exists'),
  });
});

test('takes the name from --out where that fits, and otherwise says what it must be', () => {
  const { cwd, again } = writing([header, content], '--out', 'pf20040804007.pay');
  expect(readFileSync(join(cwd, 'pf20040804007.pay'), 'utf8')).toBe(fileNamed('pf20040804007.pay'));
  expect(again('--out', 'trial.txt').stdout).toContain('must be named pf20040804001.pay');
});

test('says what the name lacks', () => {
  expect(writing([header])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('nothing gives its `trading_date`'),
  });
});

test('a value that does not fit leaves no file and prints none', () => {
  const rows = [header, content, { ...content, value: '123456789012.00' }];
  const { cwd, status, json, again } = writing(rows, '--out', 'pf20040804001.pay', '--json');
  expect([status, readdirSync(cwd)]).toEqual([1, ['rows.jsonl']]);
  expect(json().files[0].findings).toMatchObject([{ code: 'overflow', line: 3, field: 'value' }]);
  const printed = again();
  expect([printed.status, printed.stdout + printed.stderr]).toEqual([1, expect.not.stringContaining('PAYHR')]);
});
