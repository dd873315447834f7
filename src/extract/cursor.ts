import { type ColumnPage, type PageColumn, VALUE } from '../codec/batch.ts';
import type { Transaction } from '../store/store.ts';

export const PAGE_ROWS = 32_768;

/** A whole number from 0, which one store gives as a number and the other as digits. */
export function wholeAt({ states, numbers, spans, bytes }: PageColumn, at: number): number {
  if (states[at] === VALUE) return numbers[at]!;
  let whole = 0;
  for (let digit = spans[2 * at]!; digit < spans[2 * at + 1]!; digit++) whole = 10 * whole + bytes[digit]! - 48;
  return whole;
}

interface Rows {
  readonly transaction: Transaction;
  readonly table: string;
  readonly count: number;
  readonly kept: string;
}

/** Reads a stage in the order of its numbers, a page at a time. Moving it to an earlier number reads that again. */
export class Cursor {
  /** The number of the row in hand. */
  number = 1;
  columns: readonly PageColumn[] = [];
  private readonly rows: Rows;
  private readonly values = ['p._n', 'p._parent'];
  /** The page's first number, and where each of its rows lies in `columns`: a store may give them in any order. */
  private first = -PAGE_ROWS;
  private places = new Int32Array(0);
  private ahead?: { readonly first: number; readonly page: Promise<ColumnPage> };

  constructor(rows: Rows) {
    this.rows = rows;
  }

  /** Asks for a value of each row, before any is read, and gives its place in `columns`. */
  select(sql: string): number {
    return this.values.includes(sql) ? this.values.indexOf(sql) : this.values.push(sql) - 1;
  }

  get ended(): boolean {
    return this.number > this.rows.count;
  }

  /** Whether the row in hand can be read with no `load`. */
  get loaded(): boolean {
    return this.number >= this.first && this.number < this.first + PAGE_ROWS;
  }

  /** Where the row in hand lies in `columns`, or -1 if a rule has left it out. */
  get place(): number {
    return this.places[this.number - this.first]!;
  }

  /** The store works on the next page while this one is written. */
  async load(): Promise<void> {
    const first = this.number - ((this.number - 1) % PAGE_ROWS);
    const { count, columns } = await (this.ahead?.first === first ? this.ahead.page : this.fetch(first));
    const next = first + PAGE_ROWS;
    this.ahead = next > this.rows.count ? undefined : { first: next, page: this.fetch(next) };
    // A failure is met when the page is wanted, or else by the transaction's next statement.
    this.ahead?.page.catch(() => {});
    this.places = new Int32Array(Math.min(PAGE_ROWS, this.rows.count)).fill(-1);
    for (let at = 0; at < count; at++) this.places[wholeAt(columns[0]!, at) - first] = at;
    [this.first, this.columns] = [first, columns];
  }

  private fetch(first: number): Promise<ColumnPage> {
    const { transaction, table, kept } = this.rows;
    const range = `p._n >= ${first} and p._n < ${first + PAGE_ROWS}`;
    return transaction.columns(this.values, `${table} p where ${range} and ${kept}`);
  }
}
