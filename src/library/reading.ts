import { type Batch, lineOf } from '../codec/batch.ts';
import { Pool } from '../codec/pool.ts';
import type { Reading as Batches } from '../codec/read.ts';
import type { Layout } from '../contract/model.ts';
import { Failure } from '../finding/failure.ts';
import type { Finding } from '../finding/finding.ts';
import { type Builder, compileBuilder } from './objects.ts';
import { Sieve } from './sieve.ts';
import { Rejected, type Verdict, verdictOf } from './verdict.ts';

/** Some records of one type, as an array for each field. An empty or absent value is null. */
export type Columns<Read> = Read extends { readonly _record: infer Name }
  ? {
      readonly _record: Name;
      readonly count: number;
      readonly lines: number[];
      readonly columns: {
        [Key in keyof Read as Key extends `_${string}` ? never : Key]-?: (
          | Exclude<Read[Key], undefined>
          | (undefined extends Read[Key] ? null : never)
        )[];
      };
    }
  : never;

export interface ReadVerdict extends Verdict {
  /** Records that `onError` had left out. */
  readonly skipped: number;
}

/** Few enough that they are gone before the collector must move them. */
const RECORDS_AT_ONCE = 256;
const builders = new Pool<Builder>(8);

/**
 * One file, which can be read once, in any of these ways. Each throws `Rejected` if the file breaks its layout.
 * That may be known only at the end, as with a wrong total, so commit nothing until the reading has ended.
 */
export class Reading<Read> implements AsyncIterable<Read> {
  readonly #layout: Layout;
  readonly #batches: Batches;
  readonly #onError?: (finding: Finding) => void;
  #begun = false;
  #verdict?: ReadVerdict;

  /** @internal */
  constructor(layout: Layout, batches: Batches, onError?: (finding: Finding) => void) {
    this.#layout = layout;
    this.#batches = batches;
    this.#onError = onError;
  }

  /** With the file's warnings and totals. It throws until the whole file has been read. */
  get verdict(): ReadVerdict {
    if (!this.#verdict) throw new Failure('usage', 'there is no verdict until the file has been read to its end');
    return this.#verdict;
  }

  /** After an error that stops the records, the rest is still read, so that the verdict has every finding. */
  async *#sound<T>(make: (builder: Builder, batch: Batch, skipped?: Uint8Array) => Iterable<T>): AsyncGenerator<T> {
    if (this.#begun) throw new Failure('usage', 'a reading can be used once; call `read` again');
    this.#begun = true;
    const [layout, { report }, onError] = [this.#layout, this.#batches, this.#onError];
    const isStopped = (): boolean => (onError ? report.broken : report.errors > 0);
    const sieve = new Sieve(layout);
    const builder = builders.take(layout, '', () => compileBuilder(layout));
    try {
      for await (const batch of this.#batches) {
        for (const finding of batch.findings) if (finding.severity === 'error') await onError?.(finding);
        if (isStopped()) continue;
        builder.use(batch);
        yield* make(builder, batch, report.errors > 0 ? sieve.marks(batch) : undefined);
      }
    } finally {
      builders.give(layout, '', builder);
    }
    this.#verdict = { ...verdictOf(report), skipped: sieve.count };
    if (isStopped()) throw new Rejected(report.name || 'The input', this.#verdict);
  }

  /** The records in the file's order, an array at a time. */
  batches(): AsyncGenerator<Read[], void> {
    return this.#sound(function* (builder, { count }, skipped) {
      for (let from = 0; from < count; from += RECORDS_AT_ONCE) {
        const records = builder.objects(from, Math.min(from + RECORDS_AT_ONCE, count), skipped);
        if (records.length > 0) yield records as Read[];
      }
    });
  }

  /** For each stretch of the file, the columns of each record type in it. */
  columns(): AsyncGenerator<Columns<Read>, void> {
    const { records: types } = this.#layout;
    return this.#sound(function* (builder, batch, skipped) {
      for (const { index, name } of types) {
        const { count, records } = batch.rows[index]!;
        const rows = [...Array(count).keys()].filter((row) => !skipped?.[records[row]!]);
        if (rows.length === 0) continue;
        const lines = rows.map((row) => lineOf(batch, records[row]!));
        yield { _record: name, count: rows.length, lines, columns: builder.columns(index, rows) } as Columns<Read>;
      }
    });
  }

  /** Calls `use` for each record. It waits only where `use` gives a promise. */
  async forEach(use: (record: Read) => unknown): Promise<ReadVerdict> {
    for await (const records of this.batches()) {
      for (const record of records) {
        const result = use(record);
        if (typeof (result as PromiseLike<unknown> | undefined)?.then === 'function') await result;
      }
    }
    return this.verdict;
  }

  async toArray(): Promise<Read[]> {
    const all: Read[] = [];
    for await (const records of this.batches()) all.push(...records);
    return all;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Read, void> {
    for await (const records of this.batches()) for (const record of records) yield record;
  }
}
