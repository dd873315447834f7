// Writes a day of Horizon files. The same options always give the same bytes.
import { mkdirSync } from 'node:fs';
import { matching, realDate, runAsCommand, seeded, whole } from '../generating.mjs';
import { cashAccounts, clientSummaries, transactions } from './generator/details.mjs';
import { writeFile } from './generator/file.mjs';

const usage = `Usage: node generate.mjs --out DIR [options]
  --records N   transactions in the day (default 100000; a peak day has 15000000)
  --files SET   all (129 files, the default), transactions (64) or single (1)
  --date DAY    the business date (default 2027-03-01)
  --ext EXT     TPB (ready to load, the default) or TP (for the gate)
  --seed N      (default 1)
It prints the number of files, bytes and records, and the exact sum of the transactions' amounts.`;

const FILES_OF_A_KIND = 64;
/** At peak, 25 MB of cash accounts come with 15 million transactions. */
const TRANSACTIONS_PER_CASH_RECORD = 30;

/** A kind's records, shared as evenly as they can be between its files. */
function shares(kind, records, files) {
  return Array.from({ length: files }, (_, index) => ({ kind, records: Math.floor((records + index) / files) }));
}

function pounds(pence) {
  const digits = String(pence < 0 ? -pence : pence).padStart(3, '0');
  return `${pence < 0 ? '-' : ''}${digits.slice(0, -2)}.${digits.slice(-2)}`;
}

/** `each` is the number of files of transactions, and of cash accounts. */
export function generateDay({ out, each = FILES_OF_A_KIND, ...options }) {
  const { records = 100_000, files = 'all', date = '2027-03-01', seed = 1, ext = 'TPB' } = options;
  const plan = shares(transactions, records, files === 'single' ? 1 : each);
  if (files === 'all') {
    plan.push(...shares(cashAccounts, Math.ceil(records / TRANSACTIONS_PER_CASH_RECORD), each));
    plan.push(...shares(clientSummaries, Math.min(Math.ceil(records / 100), 5000), 1));
  }
  mkdirSync(out, { recursive: true });
  const day = { files: plan.length, bytes: 0, records: {}, amount: 0n };
  for (const [index, share] of plan.entries()) {
    const file = writeFile({
      ...share,
      out,
      extension: ext,
      date,
      number: index + 1,
      random: seeded(seed * 1000 + index),
    });
    day.bytes += file.bytes;
    if (share.kind === transactions) day.amount += BigInt(file.total);
    for (const [type, count] of Object.entries(file.records)) day.records[type] = (day.records[type] ?? 0) + count;
  }
  return { ...day, amount: pounds(day.amount) };
}

const readers = {
  records: whole,
  files: matching(/^(all|transactions|single)$/),
  date: realDate,
  ext: matching(/^TPB?$/),
};
runAsCommand(import.meta.url, usage, readers, generateDay);
