import duckdb, { type DataChunk } from '@duckdb/node-bindings';
import type { Batch } from '../../codec/batch.ts';
import type { Channel } from '../bulk.ts';
import { duckdb as dialect, literal } from '../dialect.ts';
import { quoteName, quoteTable } from '../names.ts';
import { Cells, refuseRounding, sourceType } from '../sources.ts';
import type { BulkTarget } from '../store.ts';
import type { Feeds } from './feeds.ts';
import { type Column, type Parcel, Parcels, sizeOf } from './parcels.ts';
import { VECTOR_ROWS } from './vectors.ts';

/** A parcel of very long text is sent before it has all its rows. */
const PARCEL_BYTES = 4 << 20;
const LONG_BYTES = 2 << 20;
const LINE = { of: 'line' } as const;

/** Carries rows into DuckDB as whole vectors. */
export class VectorChannel implements Channel {
  waiting = 0;
  readonly record: number;
  private readonly target: BulkTarget;
  private readonly parcels: Parcels;
  private readonly cells: readonly Cells[];
  private readonly insert: string;
  private readonly feeds: Feeds;
  private readonly execute: (sql: string) => Promise<unknown>;
  private filling: Parcel | null = null;
  private readonly ready: Parcel[] = [];

  constructor(
    target: BulkTarget,
    scales: readonly (number | null)[],
    feeds: Feeds,
    execute: (sql: string) => Promise<unknown>,
  ) {
    this.target = target;
    this.record = target.record;
    this.feeds = feeds;
    this.execute = execute;
    const columns: Column[] = [];
    const values = target.columns.map(({ name, source }, place) => {
      const destination = { table: target.table, name, type: sourceType(source) };
      refuseRounding(destination, scales[place] ?? null);
      if (source.of === 'constant') return literal(dialect, source.value, source.type);
      return `c${columns.push({ destination, source }) - 1}`;
    });
    // A feed needs a column, even where every value is a constant.
    if (columns.length === 0)
      columns.push({ destination: { table: target.table, name: 'line', type: sourceType(LINE) }, source: LINE });
    this.parcels = Parcels.of(columns);
    this.cells = columns.map(({ source }) => new Cells(source));
    const names = target.columns.map(({ name }) => quoteName(name));
    this.insert = `insert into ${quoteTable(target.table)} (${names.join(', ')}) select ${values.join(', ')}`;
  }

  encode(batch: Batch, from: number): number {
    const rows = batch.rows[this.record]!;
    if (from === 0) for (const cells of this.cells) cells.pointAt(batch, rows);
    this.filling ??= this.parcels.take();
    const count = Math.min(rows.count - from, VECTOR_ROWS - this.filling.count);
    this.parcels.fill(this.filling, batch, this.cells, from, count);
    if (this.filling.count === VECTOR_ROWS || sizeOf(this.filling) > PARCEL_BYTES) this.seal();
    return from + count;
  }

  seal(): void {
    if (!this.filling) return;
    this.ready.push(this.filling);
    this.waiting += sizeOf(this.filling);
    this.filling = null;
  }

  discard(): void {
    this.ready.length = 0;
    this.waiting = 0;
  }

  send(onSent: () => void): Promise<void> {
    const types = this.parcels.columns.map(({ form }) => form.logicalType);
    const fill = (chunk: DataChunk): void => {
      this.handOver(chunk);
      onSent();
    };
    const long = this.waiting < LONG_BYTES ? undefined : this.target.unordered ? 'unordered' : 'ordered';
    return this.feeds.reading({ types, fill, long }, (from) => this.execute(`${this.insert} from ${from}`));
  }

  private handOver(chunk: DataChunk): void {
    const parcel = this.ready.shift();
    duckdb.data_chunk_set_size(chunk, parcel?.count ?? 0);
    if (!parcel) return;
    const size = sizeOf(parcel);
    for (const [place, vector] of parcel.vectors.entries())
      vector.copyTo(duckdb.data_chunk_get_vector(chunk, place), parcel.count);
    this.waiting -= size;
    if (size <= PARCEL_BYTES) this.parcels.giveBack(parcel);
  }
}
