// A table's rows, on their way to and from a snapshot's file.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { digest } from '../../archive/digest.ts';
import type { Column } from '../../store/catalogue/translate.ts';
import { asText } from '../../store/catalogue/values.ts';
import type { TableDescription } from '../../store/description.ts';
import { quoteName, quoteTable } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { damaged, type SavedTable } from './manifest.ts';

export interface Saving {
  readonly transaction: Transaction;
  readonly folder: string;
  readonly signal: AbortSignal;
  onBytes(bytes: number): void;
}

async function withPlaces(transaction: Transaction, from: string, column: Column): Promise<Column> {
  if (column.type?.kind !== 'decimal' || column.precision !== null) return column;
  const [most] = await transaction.query<{ places: number }>(
    `select coalesce(max(scale(${quoteName(column.name)})), 0) as places from ${from}`,
  );
  return { ...column, places: most!.places };
}

/** `from` gives the rows, and may end in a `where`. */
export async function saveRows(
  saving: Saving,
  table: TableDescription,
  from: string,
  file: string,
): Promise<SavedTable> {
  const { transaction, folder, signal, onBytes } = saving;
  const columns: Column[] = [];
  for (const column of table.columns) columns.push(await withPlaces(transaction, quoteTable(table.table), column));
  const values = columns.map(({ name, nativeType }) => asText(quoteName(name), nativeType));
  const hash = createHash('sha256');
  let [rows, bytes] = [0, 0];
  await pipeline(
    async function* () {
      for await (const page of transaction.stream(
        `select cast(to_json(array[${values.join(', ')}]) as text) from ${from}`,
      )) {
        rows += page.rows.length;
        yield Buffer.from(page.rows.map(([line]) => `${line}\n`).join(''));
      }
    },
    createGzip({ level: 1, chunkSize: 1 << 18 }),
    async function* (pieces: AsyncIterable<Buffer>) {
      for await (const piece of pieces) {
        hash.update(piece);
        bytes += piece.length;
        onBytes(piece.length);
        yield piece;
      }
    },
    createWriteStream(join(folder, file), { flags: 'wx', flush: true }),
    { signal },
  );
  return { ...table, columns, file, sha256: hash.digest('hex'), bytes, rows };
}

export async function checkRows(folder: string, { file, sha256 }: SavedTable): Promise<void> {
  const path = join(folder, file);
  if (!existsSync(path)) throw damaged(path, 'is missing');
  if ((await digest({ name: file, path })).hash !== sha256) throw damaged(path, 'does not have its checksum');
}

export async function* savedRows(
  { folder, signal, onBytes }: Saving,
  { file }: SavedTable,
): AsyncGenerator<(string | null)[]> {
  const packed = createReadStream(join(folder, file), { signal });
  const text = createGunzip({ chunkSize: 1 << 18 }).setEncoding('utf8');
  pipeline(packed, text).catch(() => {});
  let [rest, reached] = ['', 0];
  for await (const piece of text) {
    const lines = (piece as string).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines) yield JSON.parse(line);
    onBytes(packed.bytesRead - reached);
    reached = packed.bytesRead;
  }
}
