import { createReadStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { typeOf } from '../expression/value.ts';
import { quoteTable, quoteText } from '../store/names.ts';
import { openStore } from '../store/open.ts';
import { sourceType } from '../store/sources.ts';
import type { ColumnSource, Transaction } from '../store/store.ts';
import type { Converter, OpenConverter, Sink } from './converter.ts';
import { columnNames, type Table } from './table.ts';

/** Past this, DuckDB moves rows to the scratch folder. */
const MEMORY_MEGABYTES = 768;

async function parquetConverter(
  table: Table,
  sink: Sink,
  transaction: Transaction,
  folder: string,
): Promise<Converter> {
  const sources: ColumnSource[] = [
    ...table.lineage.map((of) =>
      of === 'file_id' ? { of: 'constant' as const, type: typeOf('integer'), value: table.fileId! } : { of },
    ),
    ...table.type.fields.map((field) => ({ of: 'value' as const, field })),
  ];
  const columns = columnNames(table).map((name, index) => ({ name, source: sources[index]! }));
  const rows = await transaction.temporary(
    'rows',
    columns.map(({ name, source }) => ({ name, type: sourceType(source) })),
  );
  const bulk = await transaction.bulk([{ table: rows, record: table.type.index, columns }]);
  return {
    append: (batch) => bulk.append(batch),
    async finish() {
      await bulk.finish();
      const path = join(folder, `${table.type.index}.parquet`);
      await transaction.script(`copy ${quoteTable(rows)} to ${quoteText(path)} (format parquet)`);
      for await (const bytes of createReadStream(path, { highWaterMark: 1 << 20 })) await sink(bytes);
    },
  };
}

/** A store's SQL can reach no file, except in the folder that DuckDB spills to. */
async function spillFolder(transaction: Transaction): Promise<string> {
  const [row] = await transaction.query<{ path: string }>(`select current_setting('temp_directory') as path`);
  await mkdir(row!.path, { recursive: true });
  return row!.path;
}

/** Runs `work` with a way to open Parquet converters, which share a throwaway database in `folder`. */
export async function withParquet<T>(folder: string, work: (open: OpenConverter) => Promise<T>): Promise<T> {
  const store = await openStore({
    kind: 'duckdb',
    path: join(folder, 'rows.duckdb'),
    memoryMegabytes: MEMORY_MEGABYTES,
  });
  try {
    return await store.transaction(
      async (transaction) => {
        const spill = await spillFolder(transaction);
        return work((table, sink) => parquetConverter(table, sink, transaction, spill));
      },
      { mode: 'roll-back' },
    );
  } finally {
    await store.close();
  }
}
