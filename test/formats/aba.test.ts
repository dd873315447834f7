import { expect, it } from 'vitest';
import { builtIn, faults, ofType } from './samples.ts';

const { sample } = builtIn('aba');

it('reads right-aligned accounts, implied cents and a day-first date', async () => {
  const reading = await sample();
  expect(ofType(reading, 'header')).toMatchObject([{ processing_date: '2027-03-01', bsb: null }]);
  expect(ofType(reading, 'detail')[1]).toMatchObject({ account_number: '20002', amount: '999.75' });
});

it('nets debits that exceed credits without a sign', async () => {
  const reading = await sample(['130000200000', '130000300000'], ['00002500000000200000', '00002500000000300000']);
  expect(faults(reading)).toEqual([]);
});

it.each([
  ['a BSB with no hyphen', ['999-002', '9990020'], ['error 2 pattern bsb']],
  ['an unknown transaction code', [' 530000150025', ' 580000150025'], ['error 2 code transaction_code']],
  ['a changed debit', ['130000200000', '130000200001'], ['error 5 total net_total', 'error 5 total debit_total']],
  ['a wrong count', [' 000003', ' 000005'], ['error 5 total detail_count']],
  ['text after the trailer', [/$/, 'END\r\n'], ['error 6 unknown-record']],
])('reports %s', async (_, edit, expected) => {
  expect(faults(await sample(edit))).toEqual(expected);
});
