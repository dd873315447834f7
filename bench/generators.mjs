import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digits, seeded } from '../examples/generating.mjs';
import { generateOrders } from '../examples/purchase-orders/generate.mjs';
import { decimal } from './totals.mjs';

const NARRATIVES = ['Card payment', 'Standing order', '"Smith, Jones & Co"', 'Café Noël', '"Ref ""A"" refund"', ''];

/** Writes entries until the file has `size` bytes. `entry` gives its text and its amount in smallest units. */
function writeEntries(path, size, { opening, entry, scale }) {
  const file = openSync(path, 'w');
  const random = seeded(1);
  let count = 0;
  let sum = 0n;
  writeFileSync(file, opening);
  for (let written = 0; written < size; ) {
    const entries = Array.from({ length: 100 }, () => entry(++count, random));
    const bytes = Buffer.from(entries.map(({ text }) => text).join(''));
    sum += BigInt(entries.reduce((total, { amount }) => total + amount, 0));
    writeFileSync(file, bytes);
    written += bytes.length;
  }
  closeSync(file);
  return { count, sum: decimal(sum, scale) };
}

function posting(number, random) {
  const amount = random(-50_000, 900_000);
  const cells = [
    number,
    `2027-${digits(random(1, 12), 2)}-${digits(random(1, 28), 2)}`,
    [random(0, 23), random(0, 59), random(0, 59)].map((part) => digits(part, 2)).join(':'),
    digits(random(1, 17_500), 6),
    `GB${digits(random(0, 99_999_999), 8)}`,
    NARRATIVES[random(0, NARRATIVES.length - 1)],
    ['GBP', 'EUR', 'USD'][random(0, 2)],
    decimal(amount, 2),
    decimal(random(-1e8, 1e9), 4),
    random(0, 9) === 0 ? '' : random(1, 500),
    random(0, 19) === 0,
  ];
  return { text: `${cells.join(',')}\n`, amount };
}

export function writePostings(folder, size) {
  const opening = 'id,booked,time,branch,account,narrative,currency,amount,balance,quantity,reversal\n';
  return writeEntries(join(folder, 'postings.csv'), size, { opening, entry: posting, scale: 2 });
}

export function writeOrders(out, orders) {
  const written = generateOrders({ out, orders, failing: 0, repeating: 0 });
  return { count: written.orders, sum: written.unit_cost };
}
