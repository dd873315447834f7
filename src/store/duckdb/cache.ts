import type { DuckDBConnection } from '@duckdb/node-api';
import { Failure } from '../../finding/failure.ts';
import type { Attachment } from './attach.ts';
import { reasonOf } from './errors.ts';
import type { Feeds } from './feeds.ts';

/** Room for the ledger and its indexes, which were used last and so are the last to go. */
const KEPT_MEGABYTES = 64;
/** About 15 MB of blocks. */
const TRIM_VECTORS = 8192;
/** The row groups that hold this many vectors leave about 15 MB behind, and renewing takes a tenth of a second. */
const RENEWAL_VECTORS = 65_536;

/**
 * DuckDB keeps each block that it has written until its memory limit is reached, so a load's memory would follow the
 * day's size. Lowering the limit for a moment drops the oldest, and renewing the attachment drops all that is known of
 * them. Either would harm a statement, so they wait until the store is idle, and hold back whatever comes meanwhile.
 */
export class Cache {
  private readonly connection: DuckDBConnection;
  private readonly feeds: Feeds;
  private readonly attachment: Attachment;
  private readonly megabytes: number;
  private users = 0;
  private trimmedAfter = 0;
  private renewedAfter = 0;
  /** Why the last renewal left the file closed. */
  private failure?: Failure;
  private trimming?: Promise<void>;

  constructor(connection: DuckDBConnection, feeds: Feeds, attachment: Attachment, megabytes: number) {
    this.connection = connection;
    this.feeds = feeds;
    this.attachment = attachment;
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
    if (this.users++ === 0 && this.failure) this.trimming = this.renew();
    await this.trimming;
    if (!this.failure) return;
    this.users--;
    throw this.failure;
  }

  private async leave(): Promise<void> {
    const { feeds } = this;
    if (--this.users > 0 || feeds.vectors - this.trimmedAfter < TRIM_VECTORS) return;
    this.trimmedAfter = feeds.vectors;
    this.trimming = feeds.vectors - this.renewedAfter < RENEWAL_VECTORS ? this.trim() : this.renew();
    await this.trimming;
  }

  private async trim(): Promise<void> {
    // The first is refused where indexes hold more, and the second only where the store has failed.
    for (const limit of [Math.min(KEPT_MEGABYTES, this.megabytes), this.megabytes])
      await this.connection.run(`set memory_limit = '${limit}MiB'`).catch(() => {});
  }

  /** The work that came before it is committed, so a failure is left for the next to meet. */
  private async renew(): Promise<void> {
    this.renewedAfter = this.feeds.vectors;
    this.failure = await this.attachment.renew().then(
      () => undefined,
      (error) => new Failure('outside', `Cannot open the store again: ${reasonOf(error)}`),
    );
  }
}
