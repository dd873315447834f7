import { type DuckDBConnection, DuckDBTableFunction, type DuckDBType, INTEGER } from '@duckdb/node-api';
import type { DataChunk } from '@duckdb/node-bindings';

export interface Feed {
  readonly types: readonly DuckDBType[];
  /** A long feed is worth changing a setting for: `unordered` if several threads may read it at once. */
  readonly long?: 'ordered' | 'unordered';
  /** Fills the chunk and sets its size. No rows end the statement. */
  fill(chunk: DataChunk): void;
}

/** More threads than this would only wait for the one that fills their chunks. */
const MAX_READERS = 4;
const NAME = 'waybill_feed';
const SETTINGS = {
  // One thread then reads the feed. If that is a background one, the caller's spins beside it and wastes a core.
  ordered: ['threads', '1'],
  // One thread compresses while another waits for its next chunk, which took a fifth off a large load.
  unordered: ['preserve_insertion_order', 'false'],
} as const;

/**
 * A table function whose rows come from this thread. Under `insert … select`, DuckDB compresses and writes them on
 * threads of its own, where its appender would do so on ours; and defaults, casts and constants come free.
 */
export class Feeds {
  /** How many vectors the long feeds have carried. */
  vectors = 0;
  private readonly open = new Map<number, Feed>();
  private readonly connection: DuckDBConnection;
  private opened = 0;

  constructor(connection: DuckDBConnection) {
    this.connection = connection;
    const table = DuckDBTableFunction.create({
      name: NAME,
      parameterTypes: [INTEGER],
      bindFunction: (info) => {
        const feed = this.open.get(Number(info.getParameter(0)));
        if (!feed) return info.setError(`${NAME} is for Waybill's own use`);
        for (const [place, type] of feed.types.entries()) info.addResultColumn(`c${place}`, type);
        info.setBindData({ number: info.getParameter(0) });
      },
      initFunction: (info) => info.setMaxThreads(MAX_READERS),
      mainFunction: (info, output) => {
        const feed = this.open.get((info.bindData as { number: number }).number)!;
        if (feed.long) this.vectors += feed.types.length;
        feed.fill(output.chunk);
      },
    });
    connection.registerTableFunction(table);
  }

  /** Gives `use` the SQL that reads the feed, as the columns `c0`, `c1`, … */
  async reading(feed: Feed, use: (from: string) => Promise<unknown>): Promise<void> {
    const number = ++this.opened;
    this.open.set(number, feed);
    const [setting, value] = feed.long ? SETTINGS[feed.long] : [];
    try {
      if (setting) await this.connection.run(`set ${setting} = ${value}`);
      await use(`${NAME}(${number})`);
    } finally {
      this.open.delete(number);
      // This fails only where the store has, which `use` reports.
      if (setting) await this.connection.run(`reset ${setting}`).catch(() => {});
    }
  }
}
