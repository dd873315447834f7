import { expect, it } from 'vitest';
import { read } from '../support/codec.ts';
import { builtIn, faults, ofType } from './samples.ts';

const { layout, text, sample } = builtIn('nacha');

it("chooses each entry's layout by its batch", async () => {
  const entries = (await sample()).rows.filter(({ _record }) => _record.endsWith('entry'));
  expect(entries.map(({ _record, account_number, amount }) => [_record, account_number, amount])).toEqual([
    ['entry', '1000001', '1500.25'],
    ['entry', '2000002', '49.99'],
    ['ctx_entry', '3000003', '8200.00'],
    ['iat_entry', '4000004', '300.00'],
    ['entry', '5000005', '12.00'],
  ]);
});

it('reads a return', async () => {
  expect(ofType(await sample(), 'return_addenda')).toMatchObject([
    { return_reason: 'R01', original_trace_number: '555555550000009', date_of_death: null },
  ]);
});

it.each([
  ['no line ends', text.replaceAll('\n', '')],
  ['no filler', text.replace(/^9{94}\n/gm, '')],
  ['trimmed lines and CRLF', text.replace(/ *\n/g, '\r\n')],
])('reads the same rows with %s', async (_, content) => {
  expect(await read(layout, content)).toMatchObject({ rows: (await sample()).rows, findings: [] });
});

it.each([
  ['a wrong check digit', ['622111111118', '622111111117'], ['error 3 mismatch check_digit']],
  ['a changed credit', ['0000150025', '0000150026'], ['error 6 total total_credit']],
  ['a changed debit', ['0000004999', '0000004998'], ['error 6 total total_debit']],
  ['another routing number', ['622111111118', '622222222226'], ['error 6 total entry_hash']],
  [
    'a debit in a batch of credits',
    ['622333333334', '627333333334'],
    ['error 8 check transaction_code', 'error 11 total total_debit', 'error 11 total total_credit'],
  ],
  [
    'an addenda record that its entry denies',
    ['1123456780000012', '0123456780000012'],
    ['error 4 total addenda_indicator'],
  ],
  ['a wrong count of CTX addenda', ['0002SUPPLIER', '0003SUPPLIER'], ['error 8 total addenda_count']],
  ['addenda out of sequence', ['00020000021', '00030000021'], ['error 10 mismatch sequence']],
  ["another entry's addenda", ['00010000012', '00010000011'], ['error 5 mismatch entry_sequence']],
  ['a missing IAT addenda record', [/^713.*\n/m, ''], ['error 17 missing-record']],
  ["a control record with another batch's number", [/^(8200.*)1$/m, '$19'], ['error 6 mismatch batch_number']],
  ['a control record of another company', [/^(8200.*)1987654321/m, '$11987654320'], ['error 6 mismatch company_id']],
  ['a wrong count of blocks', ['9000004000003', '9000004000004'], ['error 27 total block_count']],
  ['trace numbers that descend', ['0123456780000011', '0123456780000013'], ['warning 4 check trace_number']],
])('reports %s', async (_, edit, expected) => {
  expect(faults(await sample(edit))).toEqual(expected);
});
