import type { DuckDBConnection } from '@duckdb/node-api';
import type { Feeds } from './feeds.ts';

/** Room for the ledger and its indexes, which were used last and so are the last to go. */
const KEPT_MEGABYTES = 64;

/**
 * DuckDB keeps each block that it has written until its memory limit is reached, so a load's memory would follow the
 * day's size. Lowering the limit for a moment drops the oldest. That could starve a statement, so it waits for a
 * moment when the store is idle, and holds back whatever comes meanwhile.
 */
export class Cache {
  private readonly connection: DuckDBConnection;
  private readonly feeds: Feeds;
  private readonly megabytes: number;
  private users = 0;
  private trimmedAfter = 0;
  private trimming?: Promise<void>;

  constructor(connection: DuckDBConnection, feeds: Feeds, megabytes: number) {
    this.connection = connection;
    this.feeds = feeds;
    this.megabytes = megabytes;
  }

  async using<T>(use: () => Promise<T>): Promise<T> {
    await this.enter();
    return use().finally(() => this.leave());
  }

  async *reading<T>(pages: AsyncIterable<T>): AsyncGenerator<T> {
    await this.enter();
    try {
      yield* pages;
    } finally {
      await this.leave();
    }
  }

  private async enter(): Promise<void> {
    this.users++;
    await this.trimming;
  }

  private async leave(): Promise<void> {
    if (--this.users > 0 || this.feeds.longOnes === this.trimmedAfter) return;
    this.trimming = this.trim();
    await this.trimming;
  }

  private async trim(): Promise<void> {
    this.trimmedAfter = this.feeds.longOnes;
    // The first is refused where indexes hold more, and the second only where the store has failed.
    for (const limit of [Math.min(KEPT_MEGABYTES, this.megabytes), this.megabytes])
      await this.connection.run(`set memory_limit = '${limit}MiB'`).catch(() => {});
  }
}
