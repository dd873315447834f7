import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith, waybill } from '../support/waybill.ts';
import { cashAccount, clientSummary, example, HorizonFile, span, transactionFields, transactions } from './files.ts';

function check(files, ...options) {
  const paths = files.map((file, index) => join(String(index), file.name));
  const cwd = folderWith(Object.fromEntries(files.map((file, index) => [paths[index], file.text])));
  return waybill(['-C', example, 'check', 'horizon-mi', ...paths, ...options], { cwd });
}

const verdicts = (...files) => check(files, '--json').json().files;
const places = (verdict) => verdict.findings.map(({ line, field }) => [line, field]);

function expectAccepted(...files) {
  expect(verdicts(...files).map(({ status, findings }) => [status, findings])).toEqual(
    files.map(() => ['accepted', []]),
  );
}

test('the samples are accepted, with their records counted', () => {
  const result = check([transactions, cashAccount, clientSummary], '--json');
  expect(result.status).toBe(0);
  expect(result.json().files).toMatchObject([
    {
      interface: 'horizon-mi',
      name: 'W_093095.TPB',
      status: 'accepted',
      records: { TFH: 1, SFH: 3, OTX: 20, SFT: 3, TFT: 1 },
    },
    { status: 'accepted', records: { CAC: 1, STX: 1 } },
    { status: 'accepted', records: { CLT: 1 } },
  ]);
});

describe('H1', () => {
  const SALE = 3;
  const EVENT = 5;
  const eventNeeds = ['org_unit', 'org_version', 'till', 'date', 'end_time', 'item', 'mode'];

  test.each([
    ['a transaction needs every field but additional_data', SALE, transactionFields.slice(0, -1)],
    ['an event needs its seven fields', EVENT, eventNeeds],
  ])('%s', (_, line, fields) => {
    const results = verdicts(...fields.map((field) => transactions.with(line, field, '')));
    for (const [index, field] of fields.entries()) {
      const column = span('OTX', field)[0] + 1;
      expect(results[index].status).toBe('rejected');
      expect(results[index].findings).toContainEqual(
        expect.objectContaining({ code: 'required', line, column, record: 'OTX', field }),
      );
    }
  });
});

test('H2: additional_data is in no finding, even one about its record or about itself', () => {
  const SECRET = '501704556186605517005';
  const spoilt = [
    transactions.with(14, 'date', '20020230'),
    transactions.with(14, 'additional_data', `${SECRET}\x01`),
    transactions.with(14, 'additional_data', SECRET.repeat(50)),
    transactions.spliced(14, 1, ` ${transactions.lines[13]}`),
    transactions.spliced(14, 1, transactions.lines[13].replace('AA ', 'AA')),
  ];
  expect(verdicts(...spoilt).map(({ status }) => status)).toEqual(spoilt.map(() => 'rejected'));
  expect(check(spoilt).stdout + check(spoilt, '--json').stdout).not.toContain(SECRET.slice(4, 14));
});

test.each([
  ['H3: a header that names another file', transactions, 1, 'file_name', 'W_093094'],
  ['H3: a transaction of another outlet', transactions, 3, 'org_unit', '600'],
  ['H3: an event of another version', transactions, 5, 'org_version', '18'],
  ['H3: a sub-file trailer of another outlet', transactions, 7, 'org_unit', '723'],
  ['H3: a cash account line of another outlet', cashAccount, 3, 'org_unit', '757'],
  ['H3: a stock line of another version', cashAccount, 4, 'org_version', '8'],
  ['H3: a sub-file out of sequence', transactions, 18, 'sub_file_seq', '4'],
  ['H4: a count that leaves out the events', transactions, 7, 'record_count', '2'],
  ['H4: a wrong count of sub-files', transactions, 28, 'sub_file_count', '2'],
  ['H4: a file total that is a penny out', transactions, 28, 'total', '+793.14'],
  ['a day that does not exist', transactions, 4, 'date', '20020229'],
  ['a time that does not exist', transactions, 4, 'end_time', '1461000'],
  ['a flag that is neither Y nor N', transactions, 4, 'refund', 'X'],
  ['an amount with a letter in it', transactions, 4, 'amount', '+3.S6'],
  ['an amount with no sign', transactions, 4, 'amount', '3.56'],
  ['an unknown status', transactions, 1, 'status', 'BAD'],
])('%s is one finding, at its line and field', (_, file, line, field, value) => {
  const [verdict] = verdicts(file.with(line, field, value));
  expect(verdict.status).toBe('rejected');
  expect(places(verdict)).toEqual([[line, field]]);
});

test("H3: details and sub-files must suit the file's type", () => {
  const stock = cashAccount.with(4, 'org_unit', '599').with(4, 'org_version', '19').with(4, 'value', '3.56').lines[3];
  const [detail, subFile] = verdicts(transactions.spliced(3, 1, stock), transactions.with(2, 'sub_file_type', 'CASHA'));
  expect([detail.status, detail.findings[0].line]).toEqual(['rejected', 3]);
  expect([subFile.status, subFile.findings[0].line]).toEqual(['rejected', 2]);
});

test("H4: an amount a penny out, a missing record and an extra one each show at their sub-file's trailer", () => {
  const [penny, missing, extra] = verdicts(
    transactions.with(10, 'amount', '+2.71'),
    transactions.spliced(5, 1),
    transactions.spliced(5, 0, transactions.lines[4]),
  );
  expect(penny.findings).toMatchObject([{ code: 'total', line: 17, record: 'SFT', field: 'total' }]);
  expect([places(missing), places(extra)]).toEqual([[[6, 'record_count']], [[8, 'record_count']]]);
});

test('H5: a file with no sub-files is valid, and one with no trailer is not', () => {
  expectAccepted(transactions.spliced(2, 26).with(2, 'sub_file_count', '0').with(2, 'total', '+0.00'));
  expect(verdicts(transactions.spliced(28, 1))).toMatchObject([
    { status: 'rejected', findings: [{ code: 'missing-record' }] },
  ]);
});

test('H6: dates and times need not agree with each other', () => {
  expectAccepted(
    transactions.with(3, 'date', '20011231'),
    transactions.with(7, 'time', '010203'),
    transactions.with(3, 'start_time', '2359590').with(3, 'end_time', '0000010'),
  );
});

test('a file saved with CRLF, a BOM, trimmed blanks or no last newline is accepted', () => {
  const { name, text, lines } = transactions;
  expectAccepted(
    { name, text: text.replaceAll('\n', '\r\n') },
    { name, text: `\ufeff${text}\x1a` },
    { name, text: text.trimEnd() },
    new HorizonFile(
      name,
      lines.map((line) => line.trimEnd()),
    ),
  );
});
