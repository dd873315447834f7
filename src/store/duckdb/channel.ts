import duckdb, { type DataChunk } from '@duckdb/node-bindings';
import type { Batch } from '../../codec/batch.ts';
import type { Channel } from '../bulk.ts';
import { duckdb as dialect, literal } from '../dialect.ts';
import { quoteName, quoteTable } from '../names.ts';
import { Cells, type Destination, refuseRounding, sourceType, type VaryingSource } from '../sources.ts';
import type { BulkTarget } from '../store.ts';
import type { Feeds } from './feeds.ts';
import { formOf, VECTOR_ROWS, VectorBuffer, type VectorForm } from './vectors.ts';

/** A parcel of very long text is sent before it has all its rows. */
const PARCEL_BYTES = 4 << 20;
/** Cells lie row by row, so columns are copied a few rows at a time, while those rows are in the nearest cache. */
const TILE_ROWS = 128;
const LONG_BYTES = 2 << 20;

interface Column {
  readonly destination: Destination;
  readonly form: VectorForm;
  readonly cells: Cells;
}

interface Parcel {
  readonly vectors: readonly VectorBuffer[];
  count: number;
}

const sizeOf = (parcel: Parcel): number => parcel.vectors.reduce((bytes, vector) => bytes + vector.size, 0);

const MAX_SHAPES = 8;
const spares = new Map<string, Parcel[]>();

/** Empty parcels pass from one file to the next. Making them afresh set off a full collection for each file. */
function sparesFor(shape: string): Parcel[] {
  if (!spares.has(shape) && spares.size === MAX_SHAPES) spares.clear();
  if (!spares.has(shape)) spares.set(shape, []);
  return spares.get(shape)!;
}

/** Carries rows into DuckDB as whole vectors. */
export class VectorChannel implements Channel {
  waiting = 0;
  private readonly target: BulkTarget;
  private readonly columns: Column[] = [];
  private readonly insert: string;
  private readonly feeds: Feeds;
  private readonly execute: (sql: string) => Promise<unknown>;
  private filling: Parcel | null = null;
  private readonly ready: Parcel[] = [];
  private readonly spare: Parcel[];

  constructor(
    target: BulkTarget,
    scales: readonly (number | null)[],
    feeds: Feeds,
    execute: (sql: string) => Promise<unknown>,
  ) {
    this.target = target;
    this.feeds = feeds;
    this.execute = execute;
    const values = target.columns.map(({ name, source }, place) => {
      refuseRounding({ table: target.table, name, type: sourceType(source) }, scales[place] ?? null);
      return source.of === 'constant' ? literal(dialect, source.value, source.type) : this.addColumn(name, source);
    });
    // A feed needs a column, even where every value is a constant.
    if (this.columns.length === 0) this.addColumn('line', { of: 'line' });
    this.spare = sparesFor(JSON.stringify(this.columns.map(({ destination }) => destination)));
    const names = target.columns.map(({ name }) => quoteName(name));
    this.insert = `insert into ${quoteTable(target.table)} (${names.join(', ')}) select ${values.join(', ')}`;
  }

  encode(batch: Batch): number {
    const rows = batch.rows[this.target.record];
    if (!rows || rows.count === 0) return 0;
    for (const { cells } of this.columns) cells.pointAt(batch, rows);
    for (let from = 0; from < rows.count; ) {
      const parcel = this.filling ?? this.spare.pop() ?? this.newParcel();
      this.filling = parcel;
      const count = Math.min(rows.count - from, VECTOR_ROWS - parcel.count, TILE_ROWS);
      for (let place = 0; place < this.columns.length; place++)
        parcel.vectors[place]!.fill(batch, this.columns[place]!.cells, from, parcel.count, count);
      from += count;
      parcel.count += count;
      if (parcel.count === VECTOR_ROWS || sizeOf(parcel) > PARCEL_BYTES) this.seal();
    }
    return rows.count;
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
    const types = this.columns.map(({ form }) => form.logicalType);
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
    parcel.count = 0;
    if (size <= PARCEL_BYTES) this.spare.push(parcel);
  }

  private addColumn(name: string, source: VaryingSource): string {
    const destination = { table: this.target.table, name, type: sourceType(source) };
    return `c${this.columns.push({ destination, form: formOf(destination.type), cells: new Cells(source) }) - 1}`;
  }

  private newParcel(): Parcel {
    return { vectors: this.columns.map(({ destination, form }) => new VectorBuffer(destination, form)), count: 0 };
  }
}
