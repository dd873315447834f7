// The files that cases read. Each is made once for its size, and then kept.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { generateMeasures } from '../examples/bankbi/generate.mjs';
import { generateDay } from '../examples/horizon-mi/generate.mjs';
import { generatePayments } from '../examples/polfs-sapads/generate.mjs';
import { generateOrders } from '../examples/purchase-orders/generate.mjs';
import { writeOrders, writePostings } from './generators.mjs';
import { kept, sampleOf } from './kept.mjs';
import { decimal, units } from './totals.mjs';

const PEAK_RECORDS = 15_000_000;
const SAMPLE_SIZE = 500;

function horizon(files) {
  return (out, records) => {
    const day = generateDay({ out, records, files });
    return { count: day.records.OTX, sum: day.amount };
  };
}

/** The day's files ten times over, under new numbers. Only a file's name and its header hold that number. */
function tenfoldDay(out, records) {
  const { files, expected } = input('day', records / PEAK_RECORDS);
  for (const [at, file] of Array(10).fill(files).flat().entries()) {
    const [bytes, stem] = [readFileSync(file), basename(file, '.TPB')];
    const name = stem.slice(0, -3) + String(at + 1).padStart(3, '0');
    bytes.write(name, bytes.indexOf(stem));
    writeFileSync(join(out, `${name}.TPB`), bytes);
  }
  return { count: 10 * expected.count, sum: decimal(10n * units(expected.sum), 2) };
}

/** The count is of the rows that a load leaves in the table. */
function mixedOrders(out, orders) {
  return { count: generateOrders({ out, orders }).inserted, sent: orders };
}

const measures = (out, rows) => ({ count: generateMeasures({ out, rows }).rows });

const transactions = (out, records) => ({ count: records, sum: generatePayments({ out, records, source: 1 }).value });

/** For a case that makes its own rows in the store. */
const onlyCounted = (_, count) => ({ count });

/** `size` is at scale 1, in the generator's own unit. */
const inputs = {
  day: { size: PEAK_RECORDS, write: horizon('transactions') },
  'tenfold-day': { size: PEAK_RECORDS, write: tenfoldDay },
  single: { size: PEAK_RECORDS / 4, write: horizon('single') },
  million: { size: 1_000_000, write: horizon('single') },
  'ten-lines': { size: 6, fixed: true, write: horizon('single') },
  postings: { size: 200e6, write: writePostings },
  orders: { size: 175_000, write: writeOrders },
  'mixed-orders': { size: 100_000, write: mixedOrders },
  'many-orders': { size: 200_000, write: mixedOrders },
  'few-orders': { size: 100, fixed: true, write: mixedOrders },
  'many-measures': { size: 1_000_000, write: measures },
  'largest-day': { size: 816_000, write: transactions },
  transactions: { size: 8_000_000, write: transactions },
  'changed-loads': { size: 10_000, write: onlyCounted },
  'sent-jobs': { size: 1_000_000, write: onlyCounted },
  'few-measures': { size: 100, fixed: true, write: measures },
};

/** The folder, its files and their bytes, with the count and the sum that any right reading of them gives. */
export function input(name, scale) {
  const { size, fixed, write } = inputs[name];
  const scaled = fixed ? size : Math.ceil(size * scale);
  const sample = sampleOf(name, (out) => write(out, SAMPLE_SIZE));
  const { folder, expected } = kept(`${name}-${scaled}`, sample, (out) => write(out, scaled));
  const files = readdirSync(folder).map((file) => join(folder, file));
  const bytes = files.reduce((sum, file) => sum + statSync(file).size, 0);
  return { folder, files, bytes, expected };
}
