// Files in the built-in payment formats, with their totals worked out apart from Waybill.
import { digits } from '../../examples/generating.mjs';
import { company, pick } from './records.mjs';

const ENTRIES_IN_A_BATCH = 500;
const ORIGIN = '12345678';

function checkDigit(routing) {
  const sum = [...routing].reduce((total, digit, at) => total + digit * [3, 7, 1][at % 3], 0);
  return (10 - (sum % 10)) % 10;
}

const nachaTotals = ({ hash, debit, credit }) => digits(hash % 1e10, 10) + digits(debit, 12) + digits(credit, 12);

/** One entry in ten has an addenda record. It returns the batch's totals. */
function* nachaBatch(number, first, last, { random, amount }) {
  const totals = { records: 0, hash: 0, debit: 0, credit: 0 };
  const ending = `${ORIGIN}${digits(number, 7)}\n`;
  yield `5200${'EXAMPLE MILLS'.padEnd(36)}1987654321PPD${'PAYROLL'.padEnd(16)}270302   1${ending}`;
  for (let entry = first; entry <= last; entry++) {
    const [routing, cents, side] = [
      digits(random(1e6, 32e6), 8),
      amount(1, 250_000),
      pick(random, ['debit', 'credit']),
    ];
    const addenda = Number(random(0, 9) === 0);
    const account = `${routing}${checkDigit(routing)}${String(random(1e6, 1e9)).padEnd(17)}`;
    const receiver = `${`ID${entry}`.padEnd(15)}${company(random).padEnd(24)}`;
    yield `6${side === 'debit' ? 27 : 22}${account}${digits(cents, 10)}${receiver}${addenda}${ORIGIN}${digits(entry, 7)}\n`;
    if (addenda) yield `705${`INVOICE ${entry}`.padEnd(80)}0001${digits(entry, 7)}\n`;
    totals.records += 1 + addenda;
    totals.hash += Number(routing);
    totals[side] += cents;
  }
  yield `8200${digits(totals.records, 6)}${nachaTotals(totals)}${'1987654321'.padEnd(35)}${ending}`;
  return totals;
}

export function* nacha(count, scene) {
  const totals = { records: 0, hash: 0, debit: 0, credit: 0 };
  let batches = 0;
  yield `101 12345678019876543212703010915A094101${'EXAMPLE BANK'.padEnd(23)}${'EXAMPLE MILLS'.padEnd(31)}\n`;
  for (let first = 1; first <= count; first += ENTRIES_IN_A_BATCH) {
    const batch = yield* nachaBatch(++batches, first, Math.min(count, first + ENTRIES_IN_A_BATCH - 1), scene);
    for (const key in totals) totals[key] += batch[key];
  }
  const lines = totals.records + 2 * batches + 2;
  const blocks = Math.ceil(lines / 10);
  yield `9${digits(batches, 6)}${digits(blocks, 6)}${digits(totals.records, 8)}${nachaTotals(totals)}${' '.repeat(39)}\n`;
  yield `${'9'.repeat(94)}\n`.repeat(10 * blocks - lines);
}

export function* aba(count, { random, amount }) {
  const line = (text) => `${text.padEnd(120)}\r\n`;
  const totals = { debit: 0, credit: 0 };
  yield line(`${'0'.padEnd(18)}01EXB       ${'EXAMPLE MILLS'.padEnd(26)}123456PAYROLL     010327`);
  for (let number = 1; number <= count; number++) {
    const [cents, side] = [amount(1, 30_000), pick(random, ['debit', 'credit', 'credit'])];
    const account = `${random(100, 999)}-${random(100, 999)}${String(random(1e5, 1e8)).padStart(9)}`;
    const payee = `${company(random).padEnd(32)}${`PAY ${number}`.padEnd(18)}`;
    yield line(
      `1${account} ${side === 'debit' ? 13 : 53}${digits(cents, 10)}${payee}999-001   900001EXAMPLE MILLS   00000000`,
    );
    totals[side] += cents;
  }
  const sums = [Math.abs(totals.credit - totals.debit), totals.credit, totals.debit].map((sum) => digits(sum, 10));
  yield line(`${'7999-999'.padEnd(20)}${sums.join('').padEnd(54)}${digits(count, 6)}`);
}
