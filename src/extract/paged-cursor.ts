import type { ColumnPage } from '../codec/batch.ts';
import { Cursor, wholeAt } from './cursor.ts';

export const PAGE_ROWS = 32_768;

/** Asks for each page by its numbers, so that several stages can be read side by side, and any of them again. */
export class PagedCursor extends Cursor {
  private readonly numbers = this.select('p._n');
  private readonly parents = this.select('p._parent');
  private ahead?: { readonly first: number; readonly page: Promise<ColumnPage> };

  /** The store works on the next page while this one is written. It may give a page's rows in any order. */
  async load(): Promise<void> {
    const first = this.number - ((this.number - 1) % PAGE_ROWS);
    const { count, columns } = await (this.ahead?.first === first ? this.ahead.page : this.fetch(first));
    const next = first + PAGE_ROWS;
    this.ahead = next > this.stage.count ? undefined : { first: next, page: this.fetch(next) };
    // A failure is met when the page is wanted, or else by the transaction's next statement.
    this.ahead?.page.catch(() => {});
    this.places = new Int32Array(Math.min(PAGE_ROWS, this.stage.count + 1 - first)).fill(-1);
    for (let at = 0; at < count; at++) this.places[wholeAt(columns[this.numbers]!, at) - first] = at;
    [this.first, this.columns] = [first, columns];
  }

  parentAt(at: number): number {
    const place = this.places[at]!;
    return place < 0 ? 0 : wholeAt(this.columns[this.parents]!, place);
  }

  private fetch(first: number): Promise<ColumnPage> {
    const { transaction, table, kept } = this.stage;
    const range = `p._n >= ${first} and p._n < ${first + PAGE_ROWS}`;
    return transaction.columns(this.values, `${table} p where ${range} and ${kept}`);
  }
}
