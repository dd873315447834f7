import { type Batch, EMPTY, ENTRY, HEAP, VALUE } from '../codec/batch.ts';
import { noBatch, noRows } from '../codec/memory.ts';
import type { Value } from '../expression/value.ts';
import type { TableName } from './names.ts';
import type { Bulk, ColumnDefinition, Transaction } from './store.ts';

const BATCH_ROWS = 2048;

/** Puts rows of values into batches of one record type, so that they reach a store by the path that files take. */
export async function* batchesOf(
  columns: readonly ColumnDefinition[],
  rows: Iterable<readonly Value[]> | AsyncIterable<readonly Value[]>,
): AsyncGenerator<Batch> {
  const batch = emptyBatch(columns.length);
  for await (const row of rows) {
    if (row.length !== columns.length)
      throw new TypeError(`A row has ${row.length} values for ${columns.length} columns`);
    const first = batch.count * columns.length;
    for (let place = 0; place < columns.length; place++) setCell(batch, first + place, columns[place]!, row[place]!);
    batch.rows[0]!.count = ++batch.count;
    if (batch.count < BATCH_ROWS) continue;
    yield batch;
    batch.count = 0;
    batch.heapLength = 0;
  }
  if (batch.count > 0) yield batch;
}

export async function appendAsBatches(
  transaction: Transaction,
  table: TableName,
  columns: readonly ColumnDefinition[],
  rows: Iterable<readonly Value[]> | AsyncIterable<readonly Value[]>,
): Promise<number> {
  const sources = columns.map(({ name, type }, cell) => ({
    name,
    source: { of: 'value' as const, field: { cell, type } },
  }));
  let bulk: Bulk | undefined;
  for await (const batch of batchesOf(columns, rows)) {
    bulk ??= await transaction.bulk([{ table, record: 0, columns: sources }]);
    await bulk.append(batch);
  }
  return bulk ? (await bulk.finish())[0]! : 0;
}

function emptyBatch(stride: number): Batch {
  const numbers = new Float64Array(BATCH_ROWS * stride);
  const rows = Object.assign(noRows(stride, stride), {
    states: new Uint8Array(numbers.length),
    numbers,
    spans: new Int32Array(numbers.buffer),
    records: new Int32Array(BATCH_ROWS),
  });
  return Object.assign(noBatch(), { index: new Int32Array(ENTRY), rows: [rows], parents: new Float64Array(1) });
}

function setCell(batch: Batch, cell: number, { name, type }: ColumnDefinition, value: Value): void {
  const rows = batch.rows[0]!;
  if (value === null) {
    rows.states[cell] = EMPTY;
  } else if (!suits(value, type.kind)) {
    throw new TypeError(`The ${type.kind} column ${name} was given a ${typeof value} that is no such value`);
  } else if (typeof value === 'number' || typeof value === 'boolean') {
    rows.states[cell] = VALUE;
    rows.numbers[cell] = Number(value);
  } else {
    const text = String(value);
    const most = batch.heapLength + 3 * text.length;
    if (most > batch.heap.length) batch.heap = Buffer.concat([batch.heap], 2 * most);
    rows.states[cell] = HEAP;
    rows.spans[2 * cell] = batch.heapLength;
    batch.heapLength += batch.heap.write(text, batch.heapLength);
    rows.spans[2 * cell + 1] = batch.heapLength;
  }
}

function suits(value: NonNullable<Value>, kind: ColumnDefinition['type']['kind']): boolean {
  if (kind === 'text') return typeof value === 'string';
  if (kind === 'flag') return typeof value === 'boolean';
  return typeof value === 'bigint' || Number.isSafeInteger(value);
}
