import { expect, it } from 'vitest';
import { read } from '../support/codec.ts';
import { builtIn, faults, ofType } from './samples.ts';

const { layout, sample } = builtIn('bai2');

it('goes on with a summary in a continuation record', async () => {
  const lines = ['01,A,B,270301,0600,1,,,2/', '02,B,A,1,270301,,,/', '03,111,USD,010,500,,,015/', '88,700,,/'];
  const reading = await read(layout, [...lines, '49,1200,3/', '98,1200,1,5/', '99,1200,1,7/'].join('\n'));
  expect(reading.findings).toEqual([]);
  expect(ofType(reading, 'summary')).toMatchObject([
    { type_code: '010', amount_minor: '500' },
    { type_code: '015', amount_minor: '700' },
  ]);
});

it('reads the fields that each funds type brings', async () => {
  const reading = await sample();
  expect(ofType(reading, 'detail')).toMatchObject([
    { value_date: '2027-03-02', value_time: '09:00:00', bank_reference: 'W1001' },
    { available_now: '10000', available_later: '10000', bank_reference: 'D2002' },
    { funds_type: '0', bank_reference: 'C3003' },
    { funds_type: 'Z', bank_reference: 'W1002' },
  ]);
  expect(ofType(reading, 'summary_distribution')).toMatchObject([
    { days: '0', amount: '1000.000' },
    { days: '1', amount: '500.000' },
  ]);
});

it("scales amounts by the account's currency, or else the group's", async () => {
  expect(ofType(await sample(), 'detail').slice(2)).toMatchObject([
    { currency: 'USD', amount: '375.000', direction: 'debit', account_number: '1000001' },
    { currency: 'JPY', amount: '9000.000', direction: 'debit', account_number: '2000002' },
  ]);
  expect(ofType(await sample([',USD,', ',KWD,']), 'detail')[0]).toMatchObject({
    amount: '100.000',
    direction: 'credit',
  });
});

it('keeps commas, slashes and continuations in the text', async () => {
  expect(ofType(await sample(), 'detail')[0].text).toBe('Wire from a customer, paid 1/2 now\nand the rest in April');
});

it('reads several records on a line', async () => {
  expect(await sample([/\/\n(?=49|98|99)/g, '/  '])).toMatchObject({
    findings: [],
    report: { records: { detail: 4 } },
  });
});

it.each([
  ['a changed balance', [',-7000,', ',7000,'], ['error 12 total control_total']],
  ['a changed transaction', [',37500,', ',37501,'], ['error 9 total control_total']],
  ['a count that leaves out continuations', ['49,1450000,7', '49,1450000,5'], ['error 9 total record_count']],
  ['a missing account trailer', ['49,1450000,7/\n', ''], ['error 9 missing-record']],
  ['a value-dated transaction with no date', ['V,270302,', 'V,,'], ['error 5 required value_date']],
])('reports %s', async (_, edit, expected) => {
  expect(faults(await sample(edit))).toEqual(expected);
});
