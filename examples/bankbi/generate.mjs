// Writes a file of level-1 measures. The same options always give the same bytes.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { digits, realDate, runAsCommand, seeded, whole, write } from '../generating.mjs';

const usage = `Usage: node generate.mjs --out DIR [options]
  --rows N     (default 10000; about 200000 fit in the contract's 20 MiB)
  --date DAY   the balance date (default 2027-02-28)
  --seed N     (default 1)
It prints the number of rows and the exact sum of BalanceLocal.`;

const HEADER =
  'CompanyCode,BalanceDate,BalanceSource,Level,ReportType,BalanceType,BankCode,BranchCode,CostCentreCode,' +
  'CurrencyCode,BalanceLocal,BalanceActual,AverageLocal,AverageActual,RiskWeightedLocal,RiskWeightedActual\n';
/** Each currency's units to the pound. Most balances are in the local one. */
const CURRENCIES = [
  ['GBP', 1],
  ['GBP', 1],
  ['GBP', 1],
  ['EUR', 1.16],
  ['USD', 1.27],
];

const money = (pence) => (pence < 0 ? `-${money(-pence)}` : digits(pence, 3).replace(/\d\d$/, '.$&'));

function measure(date, pence, random) {
  const account = random(100, 599) * 10;
  const [currency, rate] = CURRENCIES[random(0, CURRENCIES.length - 1)];
  const amounts = (share) => [1, rate].map((factor) => money(Math.round(pence * share * factor)));
  const sometimes = (share) => (random(0, 1) === 0 ? ['', ''] : amounts(share));
  const set = ['BANK1', date, 'FINANCE', 'F1', account < 4000 ? 'BS' : 'PL', random(0, 4) === 0 ? 'BUDGET' : 'ACTUAL'];
  const codes = [account, digits(random(1, 200), 3), random(0, 9) === 0 ? '' : `CC${random(1, 40)}0`, currency];
  return `${[...set, ...codes, ...amounts(1), ...sometimes(0.98), ...sometimes(0.35)].join(',')}\n`;
}

export function generateMeasures({ out, rows = 10_000, date = '2027-02-28', seed = 1 }) {
  const random = seeded(seed);
  let sum = 0n;
  function* lines() {
    yield HEADER;
    for (let row = 0; row < rows; row++) {
      const pence = random(-40_000_000, 60_000_000);
      sum += BigInt(pence);
      yield measure(date, pence, random);
    }
  }
  const file = `measures_f1_${date}.csv`;
  mkdirSync(out, { recursive: true });
  write(join(out, file), lines());
  return { file, rows, balance_local: money(sum) };
}

const readers = { rows: whole, date: realDate };
runAsCommand(import.meta.url, usage, readers, generateMeasures);
