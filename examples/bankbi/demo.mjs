// This example's week in `waybill demo`.
import { copyFileSync, writeFileSync } from 'node:fs';
import { generateMeasures } from './generate.mjs';

export const description = "A bank's balances, from CSV files into a star schema";

const TOWNS = { Bristol: 'South West', Cardiff: 'Wales', Exeter: 'South West', Leeds: 'North', Norwich: 'East' };
const STREETS = ['High Street', 'Station Road', 'Market Place', 'Quay Street', 'Castle Hill'];
const DEPARTMENTS = ['Retail', 'Treasury', 'Lending', 'Cards', 'Operations'];
/** By an account's first digit. */
const CODES = {
  1: ['#10100000', '#10200000', '#10300000', '#10400000'],
  2: ['#20100000', '#20200000'],
  3: ['#30100000'],
  4: ['#40100000', '#40200000'],
  5: ['#50100000', '#50200000'],
};

const turn = (choices, at) => choices[at % choices.length];

function branch(at) {
  const [town, region] = turn(Object.entries(TOWNS), at);
  const address = `${1 + ((at * 7) % 90)} ${turn(STREETS, Math.floor(at / 5))}`;
  return `${String(at + 1).padStart(3, '0')},"${address}, ${town}",${region}`;
}

function account(at) {
  const code = 1000 + 10 * at;
  return `${code},${turn(CODES[Math.floor(code / 1000)], at)},Account ${code}`;
}

/** The measures use 200 branches, so two are made by Waybill and wait for a description. */
function sendDimensions(week) {
  const write = (name, header, length, row) => {
    const rows = Array.from({ length }, (_, at) => `BANK1,${row(at)}\n`);
    writeFileSync(week.path('inbox', name), `CompanyCode,${header}\n${rows.join('')}`);
  };
  const costCentre = (at) => `CC${at + 1}0,${turn(DEPARTMENTS, at)} ${1 + Math.floor(at / DEPARTMENTS.length)}`;
  write('branches.csv', 'BranchCode,Description,Region', 198, branch);
  write('costcentres.csv', 'CostCentreCode,Description', 40, costCentre);
  write('coa.csv', 'BankCode,BankBICode,Description', 500, account);
  for (const name of ['companies.csv', 'currencies.csv'])
    copyFileSync(week.path('samples', name), week.path('inbox', name));
}

export async function play(week) {
  sendDimensions(week);
  for (const date of week.dates.filter((date) => !['sat', 'sun'].includes(week.weekdayOf(date)))) {
    generateMeasures({ out: week.path('inbox'), rows: week.between(3600, 4400), date, seed: week.between(1, 9999) });
    week.at(week.addDays(date, 1), '04:15', 70);
    await week.ask('run', {});
  }
}
