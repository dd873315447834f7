import type { ColumnPage } from '../codec/batch.ts';
import { Failure } from '../finding/failure.ts';
import { Cursor } from './cursor.ts';

/** Reads a source that was not copied, once, as one result. Until it is closed, the transaction does nothing else. */
export class DirectCursor extends Cursor {
  private pages?: AsyncIterator<ColumnPage>;
  private inOrder = new Int32Array(0);

  async load(): Promise<void> {
    const { transaction, direct } = this.stage;
    const values = this.values.length > 0 ? this.values : ['1'];
    this.pages ??= transaction.streamColumns(values, direct!)[Symbol.asyncIterator]();
    const { done, value: page } = await this.pages.next();
    if (done || this.number + page.count - 1 > this.stage.count) throw this.miscounted();
    if (this.inOrder.length < page.count) this.inOrder = new Int32Array(2 * page.count).map((_, at) => at);
    [this.first, this.columns, this.places] = [this.number, page.columns, this.inOrder.subarray(0, page.count)];
  }

  parentAt(): number {
    return 1;
  }

  override async close(whole: boolean): Promise<void> {
    const more = whole && this.pages && !(await this.pages.next()).done;
    await this.pages?.return?.();
    if (more) throw this.miscounted();
  }

  /** A snapshot does not change, but a dry run on PostgreSQL has none. */
  private miscounted(): Failure {
    return new Failure('outside', 'The rows to send changed while they were being read. Try again.');
  }
}
