import { expect, it } from 'vitest';
import { builtIn, faults, ofType } from './samples.ts';

const { sample } = builtIn('camt053');

it("signs amounts, joins repeated text and carries the statement's values down", async () => {
  const reading = await sample();
  expect(ofType(reading, 'message')[0].created).toBe('2027-03-01T23:30:00');
  expect(ofType(reading, 'entry').map((entry) => entry.signed_amount)).toEqual(['250.50000', '-12.25000']);
  expect(ofType(reading, 'transaction')).toMatchObject([
    { account: 'GB82WEST12345698765432', credit_debit: 'CRDT', remittance_text: 'Invoice 17\nPaper & ink' },
  ]);
});

it('reads the same rows from version 02', async () => {
  const older = await sample(['001.08', '001.02'], [/<Cd>BOOK<\/Cd>/g, 'BOOK'], [/<\/?Pty>/g, '']);
  expect(older).toMatchObject({ rows: (await sample()).rows, findings: [] });
});

it('leaves a pending entry out of the balance', async () => {
  expect(
    faults(await sample(['>BOOK<', '>PDNG<'], ['138.25</Amt><CdtDbtInd>CRDT', '112.25</Amt><CdtDbtInd>DBIT'])),
  ).toEqual([]);
});

it('reads what follows the transactions of a very large entry', async () => {
  const reading = await sample(
    [/<TxDtls>.*<\/TxDtls>/s, '$&'.repeat(8000)],
    ['</NtryDtls>', '$&<AddtlNtryInf>Collection</AddtlNtryInf>'],
  );
  expect(reading.findings).toEqual([]);
  expect(ofType(reading, 'entry')[0]).toMatchObject({ transaction_count: '8000', information: 'Collection' });
});

it('cuts nanoseconds, and says so', async () => {
  const reading = await sample(['16:00:00Z', '16:00:00.123456789Z']);
  expect(ofType(reading, 'entry')[1].booking_time).toBe('2027-03-01T16:00:00.123456');
  expect(faults(reading)).toEqual(['warning 37 cut booking_time']);
});

it.each([
  ['a statement that does not balance', ['138.25', '138.26'], ['warning 6 check statement_id']],
  ['a summary that disagrees', ['<NbOfNtries>2', '<NbOfNtries>3'], ['warning 16 total entry_count']],
  ['wrong IBAN check digits', ['GB82', 'GB83'], ['warning 7 check iban']],
  ['an account with no identifier', [/<IBAN>.*<\/IBAN>/, ''], ['error 5 required account']],
  ['elements out of order', ['<BkTxCd><Prtry>', '<NtryRef>1</NtryRef><BkTxCd><Prtry>'], ['error 38 misplaced-element']],
  ['six decimals', ['12.25<', '12.250001<'], ['error 35 too-many-decimals amount']],
  ['no statement', [/<Stmt>.*<\/Stmt>/s, ''], ['error 3 missing-record']],
])('reports %s', async (_, edit, expected) => {
  expect(faults(await sample(edit))).toEqual(expected);
});
