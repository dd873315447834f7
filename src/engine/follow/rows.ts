// The hand-off: a file's checked rows, for another database's loader.
import { type FileHandle, open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Layout } from '../../contract/model.ts';
import type { Converter, OpenConverter } from '../../convert/converter.ts';
import { formats } from '../../convert/formats.ts';
import { lineageOfSeveral } from '../../convert/table.ts';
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
  folders: { readonly rows: string; readonly scratch: string },
): Promise<void> {
  const handles: FileHandle[] = [];
  const convert = async (openConverter: OpenConverter): Promise<void> => {
    const converters: Converter[] = [];
    for (const type of layout.records.filter(({ fields }) => fields.length > 0)) {
      const handle = await open(join(folders.rows, `${encodeURIComponent(type.name)}.${format}`), 'wx');
      handles.push(handle);
      const table = { layout, type, lineage: ['file_id' as const, ...lineageOfSeveral(layout)], fileId: file.id };
      converters.push(await openConverter({ ...table, forLoader: true }, (bytes) => handle.appendFile(bytes)));
    }
    const reading = engine.read(layout, fromLedger(engine, file).source, false);
    for await (const batch of reading) for (const converter of converters) await converter.append(batch);
    if (reading.report.errors > 0)
      throw new Failure('refused', `its rows cannot be handed on, since it has errors under the layout ${layout.name}`);
    for (const converter of converters) await converter.finish();
  };
  try {
    await formats[format].within(convert, () => folders.scratch);
  } finally {
    await Promise.all(handles.map((handle) => handle.close()));
  }
}
