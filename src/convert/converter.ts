import type { Batch } from '../codec/batch.ts';
import type { OpenRelay, Relay } from '../codec/step.ts';
import type { Layout } from '../contract/model.ts';
import { encoding } from './encoding.ts';
import type { FormatName } from './formats.ts';
import { columnsOf, type Sink, type Table, type Writer } from './table.ts';
import { csvLines } from './text/csv.ts';

const textWriter = (sink: Sink): Writer => ({
  add: ({ start, end }, room) => sink(room.bytes.subarray(start, end)),
  finish: async () => {},
});

const WRITERS: Record<FormatName, (layout: Layout, table: Table, sink: Sink) => Promise<Writer>> = {
  jsonl: async (_layout, _table, sink) => textWriter(sink),
  async csv(layout, table, sink) {
    await sink(csvLines([columnsOf(layout, table).map(({ name }) => name)]));
    return textWriter(sink);
  },
  parquet: async (...given) => new (await import('./parquet/writer.ts')).ParquetWriter(...given),
  xlsx: async (...given) => (await import('./xlsx/table.ts')).sheetWriter(...given),
};

/** Turns one reading's batches into tables of some format. */
export class Converter {
  readonly #layout: Layout;
  readonly #format: FormatName;
  readonly #writers = new Map<Table, Writer>();
  readonly #relay: Relay;

  constructor(layout: Layout, format: FormatName, tables: readonly Table[], openRelay: OpenRelay) {
    this.#layout = layout;
    this.#format = format;
    this.#relay = openRelay(encoding, { format, tables }, async (pieces, room) => {
      for (const [at, piece] of pieces.entries()) if (piece) await this.#writers.get(tables[at]!)!.add(piece, room);
    });
  }

  /** A table must be open before a batch with its rows is appended. */
  async open(table: Table, sink: Sink): Promise<void> {
    this.#writers.set(table, await WRITERS[this.#format](this.#layout, table, sink));
  }

  append(batch: Batch): Promise<void> {
    return this.#relay.put(batch);
  }

  async finish(): Promise<void> {
    await this.#relay.drain();
    for (const writer of this.#writers.values()) await writer.finish();
  }

  /** Resolves once no sink will be called again. Call it before closing them, however the work ended. */
  async settle(): Promise<void> {
    await this.#relay.drain().catch(() => {});
  }
}
