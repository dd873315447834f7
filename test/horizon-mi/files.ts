// Horizon files for tests, cut by the specification's widths and not by the layout under test.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/waybill.ts';

export const example = join(root, 'examples', 'horizon-mi');

const outlet = { type: 3, org_unit: 10, org_version: 5 };
const widths = {
  TFH: { type: 3, file_type: 5, header_number: 4, file_name: 8, date: 8, time: 6, status: 3 },
  SFH: { ...outlet, sub_file_type: 5, sub_file_seq: 4, date: 8, time: 6 },
  OTX: {
    ...outlet,
    ...{ stock_unit: 3, session_seq: 10, txn_seq: 5, till: 2, employee: 15, date: 8, start_time: 7, end_time: 7 },
    ...{ ca_week: 2, ca_day: 2, balance_period: 3, capture_method: 2, reversal: 1, refund: 1, fallback: 1 },
    ...{ item: 10, item_version: 5, mode: 5, amount: 13, quantity: 10, additional_data: 870 },
  },
  CAC: { ...outlet, ca_week: 2, ca_line: 4, amount: 13 },
  STX: { ...outlet, ca_week: 2, item: 10, item_version: 5, holdings_date: 8, quantity: 10, value: 13 },
  SFT: { ...outlet, date: 8, time: 6, record_count: 8, total: 15 },
  TFT: { type: 3, date: 8, time: 6, sub_file_count: 6, total: 15 },
};

export const transactionFields = Object.keys(widths.OTX).slice(1);

/** Where a field starts in a record, from 0, and where it ends. */
export function span(record, field) {
  let start = 0;
  for (const [name, width] of Object.entries(widths[record.slice(0, 3)])) {
    if (name === field) return [start, start + width];
    start += width;
  }
  throw new Error(`${record.slice(0, 3)} has no ${field}`);
}

export const fieldOf = (record, field) => record.slice(...span(record, field));

export class HorizonFile {
  constructor(name, lines) {
    this.name = name;
    this.lines = lines;
  }

  /** A copy with a field of one line, counted from 1, set to a right-aligned value. */
  with(line, field, value) {
    const record = this.lines[line - 1];
    const [start, end] = span(record, field);
    const text = field === 'additional_data' ? value : value.padStart(end - start);
    return new HorizonFile(this.name, this.lines.with(line - 1, record.slice(0, start) + text + record.slice(end)));
  }

  spliced(line, removed, ...added) {
    return new HorizonFile(this.name, this.lines.toSpliced(line - 1, removed, ...added));
  }

  /** A copy under another name, which its header gives too. */
  named(stem) {
    return new HorizonFile(`${stem}.TPB`, this.lines).with(1, 'file_name', stem);
  }

  get text() {
    return `${this.lines.join('\n')}\n`;
  }
}

const sample = (name) =>
  new HorizonFile(
    name,
    readFileSync(join(example, 'samples', name), 'utf8')
      .trimEnd()
      .split('\n'),
  );

export const transactions = sample('W_093095.TPB');
export const cashAccount = sample('W_093096.TPB');
export const clientSummary = sample('W_093097.TPB');
