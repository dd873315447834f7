// The hand-off: a file's checked rows, for another database's loader.
import { type FileHandle, open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Layout } from '../../contract/model.ts';
import { lineageOfSeveral, recordOf } from '../../convert/table.ts';
import { Failure } from '../../finding/failure.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import type { Engine } from '../engine.ts';
import { fromLedger } from '../receive/incoming.ts';

/** Writes `RECORD.FORMAT` for every record type that has fields, rows or none, so that a loader finds the same files. */
export async function writeRows(
  engine: Engine,
  layout: Layout,
  file: FileEntry,
  format: 'csv' | 'parquet',
  folder: string,
): Promise<void> {
  const lineage = ['file_id' as const, ...lineageOfSeveral(layout)];
  const tables = layout.records
    .filter(({ fields }) => fields.length > 0)
    .map(({ index }) => ({ types: [index], lineage, fileId: file.id, forLoader: true }));
  const reading = engine.read(layout, fromLedger(engine, file).source, false);
  const converter = new (await import('../../convert/converter.ts')).Converter(layout, format, tables, reading.relay);
  const handles: FileHandle[] = [];
  try {
    for (const table of tables) {
      const handle = await open(join(folder, `${encodeURIComponent(recordOf(layout, table).name)}.${format}`), 'wx');
      handles.push(handle);
      await converter.open(table, (bytes) => handle.appendFile(bytes));
    }
    for await (const batch of reading) {
      if (reading.report.errors > 0) break;
      await converter.append(batch);
    }
    if (reading.report.errors > 0)
      throw new Failure('refused', `its rows cannot be handed on, since it has errors under the layout ${layout.name}`);
    await converter.finish();
  } finally {
    await converter.settle();
    await Promise.all(handles.map((handle) => handle.close()));
  }
}
