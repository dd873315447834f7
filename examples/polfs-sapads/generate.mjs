// Writes a trading day's payments, and the branches that they need. The same options always give the same bytes.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digits, realDate, runAsCommand, seeded, whole, write } from '../generating.mjs';

const usage = `Usage: node generate.mjs --out DIR [options]
  --records N   payments in the day (default 128000; the most expected is 816000)
  --date DAY    the trading date (default 2027-03-01)
  --seed N      (default 1)
  --source N    writes transactions.csv in place of the file: N rows of polfs_transaction that net to each payment
It also writes branches.csv, to import first. It prints the numbers of payments and branches, and the exact total.`;

/** A real network has about this many branches, so a bigger day has more items at each. */
const BRANCHES = 16_000;
const USUAL_ITEMS = 8;
const LAST_BRANCH = 999_999;
const DAY_MS = 86_400_000;

const pounds = (pence, width) => digits(pence, width).replace(/\d\d$/, '.$&');
const compact = (time) => new Date(time).toJSON().slice(0, 10).replaceAll('-', '');

/** In the order that a branch's records take: by line, then by item. */
function paymentItems() {
  const [, ...rows] = readFileSync(join(import.meta.dirname, 'reference', 'payment_item.csv'), 'utf8')
    .trim()
    .split('\n');
  return rows.map((row) => row.split(',', 2)).sort((a, b) => a[1] - b[1] || a[0] - b[0]);
}

/** Exactly `wanted` of the items, in their order. */
function* sample(items, wanted, random) {
  for (let index = 0, left = wanted; left > 0; index++) {
    if (random(1, items.length - index) > left) continue;
    left--;
    yield items[index];
  }
}

export function generatePayments({ out, records = 128_000, date = '2027-03-01', seed = 1, source = 0 }) {
  const random = seeded(seed);
  const items = paymentItems();
  const branches = Math.max(Math.min(Math.ceil(records / USUAL_ITEMS), BRANCHES), Math.ceil(records / items.length));
  if (branches > LAST_BRANCH) throw new Error(`A day cannot hold more than ${LAST_BRANCH * items.length} payments`);
  const day = compact(date);
  const file = source > 0 ? 'transactions.csv' : `pf${day}001.pay`;
  let sum = 0n;

  function* payments() {
    for (let index = 0; index < branches; index++) {
      for (const [item, line] of sample(items, Math.floor((records + index) / branches), random)) {
        const pence = random(100, 900_000);
        sum += BigInt(pence);
        yield { branch: digits(index + 1, 6), item, line, pence };
      }
    }
  }

  function* fileRecords() {
    yield `PAYHRPOLFS${compact(Date.parse(date) + DAY_MS)}${file}\n`;
    for (const { branch, item, line, pence } of payments())
      yield `PAYCR${day}${branch}${item.padEnd(4)}${line.padEnd(10)}${pounds(pence, 13)}\n`;
    yield `PAYTR${digits(records + 2, 10)}\n`;
  }

  /** Every row of a payment but its first is a refund of a pound. */
  function* sourceRows() {
    yield 'trading_date,branch,item_id,amount\n';
    for (const { branch, item, pence } of payments()) {
      yield `${date},${branch},${item},${pounds(pence + 100 * (source - 1), 3)}\n`;
      yield `${date},${branch},${item},-1.00\n`.repeat(source - 1);
    }
  }

  function* branchRows() {
    yield 'fad\n';
    for (let branch = 1; branch <= branches; branch++) yield `${digits(branch, 6)}\n`;
  }

  mkdirSync(out, { recursive: true });
  write(join(out, file), source > 0 ? sourceRows() : fileRecords());
  write(join(out, 'branches.csv'), branchRows());
  return { file, records, branches, value: pounds(sum, 3) };
}

const readers = { records: whole, date: realDate, source: whole };
runAsCommand(import.meta.url, usage, readers, generatePayments);
