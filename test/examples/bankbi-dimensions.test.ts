import { describe, expect, it } from 'vitest';
import { quickStores } from '../support/stores.ts';
import { errors, example, linesOf, messages, warnings } from './example.ts';
import { branches, coa, companies, costCentres, currencies, measures } from './files.ts';

const branchRows = 'select branch_code, description, region from dim_branch order by 1';

describe.each(quickStores)('BankBI on %s', (kind) => {
  const bank = () => example(kind, 'bankbi');

  it('B2: a file over 20 MiB is rejected unread, with advice on splitting it', async () => {
    const w = await bank();
    const file = await w.one('branches.csv', branches('B,1,,').padEnd(20 * 1024 * 1024 + 1, '\n'));
    expect(file).toMatchObject({ status: 'rejected', read: 0 });
    expect(messages(errors(file))).toEqual([expect.stringContaining('branches_part1of2.csv')]);
  });

  it('B2: any error rejects its file whole and changes nothing', async () => {
    const w = await bank();
    const file = await w.one('measures.csv', measures({}, { BalanceLocal: 'x' }, {}));
    expect(file).toMatchObject({ status: 'rejected', loaded: 0, rejected: 3 });
    expect((await w.one('branches.csv', branches('B,1,One,', 'B,1,Other,'))).status).toBe('rejected');
    await w.one('currencies.csv', currencies('C,GBP,'));
    expect(await w.column('select company_code from dim_company')).toEqual(['C']);
    expect(await w.rows(branchRows)).toEqual([]);
  });

  it('B3: any file creates the one company, and a file that names another, or two, is rejected', async () => {
    const w = await bank();
    expect((await w.one('companies.csv', companies('A,,', 'B,,'))).status).toBe('rejected');
    expect((await w.one('branches.csv', branches('A,1,,', 'B,2,,'))).status).toBe('rejected');
    expect((await w.one('branches.csv', branches('B,1,,'))).status).toBe('accepted');
    const others = await w.batch({
      'companies.csv': companies('A,,'),
      'costcentres.csv': costCentres('A,1,'),
      'branches.csv': branches('B,2,,', 'C,3,,'),
      'currencies.csv': currencies('A,GBP,'),
      'coa.csv': coa('A,1,#10100000,'),
      'measures.csv': measures({ CompanyCode: 'A' }),
    });
    expect(Object.values(others)).toEqual(Array(6).fill('rejected'));
    expect(await w.rows('select company_code, description, local_currency from dim_company')).toEqual([
      ['B', '***', '***'],
    ]);
  });

  it('B4: long text keeps its leftmost characters, with a warning', async () => {
    const w = await bank();
    const file = await w.one(
      'branches.csv',
      branches(`ABCDEFGHIJK,${'1'.repeat(21)},${'é'.repeat(101)},${'r'.repeat(50)}`),
    );
    expect(file.status).toBe('accepted');
    expect(warnings(file).map(({ field }) => field)).toEqual(['company_code', 'branch_code', 'description']);
    expect(await w.rows(branchRows)).toEqual([['1'.repeat(20), 'é'.repeat(100), 'r'.repeat(50)]]);
    expect(await w.column('select company_code from dim_company')).toEqual(['ABCDEFGHIJ']);
  });

  it('B4: a cut that makes two different codes equal rejects the file, and numbers are never cut', async () => {
    const w = await bank();
    const stem = 'x'.repeat(20);
    for (const [name, text] of [
      ['branches.csv', branches(`B,${stem}1,Same,`, `B,${stem}2,Same,`)],
      ['branches.csv', branches(`B,${stem},Same,`, `B,${stem}2,Same,`)],
      ['currencies.csv', currencies('ABCDEFGHIJ1,GBP,', 'ABCDEFGHIJ2,EUR,')],
      ['measures.csv', measures({ BranchCode: `${stem}1` }, { BranchCode: `${stem}2` })],
      ['measures.csv', measures({ BalanceLocal: '1234567890123456' })],
      ['measures.csv', measures({ BalanceLocal: '0.00001' })],
    ]) {
      expect((await w.one(name, text)).status, text).toBe('rejected');
    }
    const widest = { BranchCode: `${stem}1`, BalanceLocal: '-999999999999999.9999' };
    expect((await w.one('measures.csv', measures(widest, widest))).status).toBe('accepted');
    expect(await w.column('select balance_local from fact_measure')).toEqual(Array(2).fill(widest.BalanceLocal));
  });

  it('B5: missing text is ***, a code is upserted, and a blank cell leaves a value alone', async () => {
    const w = await bank();
    await w.one('branches.csv', branches('B,1,One,', 'B,2,,West', 'B,3,Three,East'));
    await w.one('branches.csv', branches('B,1,,North', 'B,2,Two,  '));
    await w.one('branches.csv', 'CompanyCode,BranchCode\nB,3\nB,4\n');
    expect(await w.rows(branchRows)).toEqual([
      ['1', 'One', 'North'],
      ['2', 'Two', 'West'],
      ['3', 'Three', 'East'],
      ['4', '***', '***'],
    ]);
  });

  it('B5: identical dimension rows count once, conflicting ones reject, and every measure row loads', async () => {
    const w = await bank();
    expect(await w.one('branches.csv', branches('B,1,One,', 'B,1,One,'))).toMatchObject({ loaded: 1, ignored: 1 });
    const conflict = await w.one('branches.csv', branches('B,2,Two,', 'B,1,One,', 'B,2,Deux,'));
    expect([conflict.status, linesOf(errors(conflict))]).toEqual(['rejected', [4]]);
    expect(await w.rows(branchRows)).toEqual([['1', 'One', '***']]);
    await w.one('measures.csv', measures({}, {}, {}));
    expect(await w.rows('select count(*) from fact_measure')).toEqual([[3]]);
  });

  it('B6: a file with no header is rejected, and an empty one is too unless it is of companies or cost centres', async () => {
    const w = await bank();
    await w.one('costcentres.csv', costCentres('B,CC1,Retail'));
    const headless = await w.batch({ 'companies.csv': '', 'costcentres.csv': '', 'costcentres2.csv': 'B,CC2,Other\n' });
    expect(Object.values(headless)).toEqual(Array(3).fill('rejected'));
    expect(
      await w.batch({
        'companies.csv': companies(),
        'branches.csv': branches(),
        'currencies.csv': currencies(),
        'coa.csv': coa(),
        'measures.csv': measures(),
      }),
    ).toEqual({
      'companies.csv': 'ignored',
      'branches.csv': 'rejected',
      'currencies.csv': 'rejected',
      'coa.csv': 'rejected',
      'measures.csv': 'rejected',
    });
    expect(await w.column('select description from dim_cost_centre')).toEqual(['Retail']);
  });

  it('B6: an empty cost centre file clears the table, and codes that facts use come back as autogenerated', async () => {
    const w = await bank();
    const rows = 'select cost_centre_code, description from dim_cost_centre order by 1';
    expect((await w.one('costcentres.csv', costCentres())).status).toBe('accepted');
    await w.batch({ 'costcentres.csv': costCentres('B,CC1,Retail', 'B,CC2,Unused'), 'measures.csv': measures({}, {}) });
    const empty = await w.one('costcentres.csv', costCentres());
    expect(await w.rows(rows)).toEqual([['CC1', `** autogenerated ${empty.batch}`]]);
    await w.act('backout', empty.id);
    expect(await w.rows(rows)).toEqual([
      ['CC1', 'Retail'],
      ['CC2', 'Unused'],
    ]);
  });

  it('B7: a blank BankBICode rejects the file, and an unknown one becomes #99999999 with a warning', async () => {
    const w = await bank();
    await w.one('coa.csv', coa('B,1,#10100000,', 'B,2,#10100000,'));
    expect((await w.one('coa.csv', coa('B,1,,Cash'))).status).toBe('rejected');
    const file = await w.one('coa.csv', coa('B,1,#20100000,', 'B,2,#12345678,', 'B,3,nonsense,'));
    expect([file.status, linesOf(warnings(file))]).toEqual(['accepted', [3, 4]]);
    expect(await w.rows('select bankbi_code from dim_coa order by bank_code')).toEqual([
      ['#20100000'],
      ['#99999999'],
      ['#99999999'],
    ]);
  });

  it('B12: a name that recurs is loaded each time, even with bytes seen before', async () => {
    const w = await bank();
    for (const description of ['One', 'Uno', 'One', 'One']) {
      expect((await w.one('branches.csv', branches(`B,1,${description},`))).status).toBe('accepted');
      expect(await w.column('select description from dim_branch')).toEqual([description]);
    }
  });
});
