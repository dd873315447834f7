// A backup is a folder of snapshots beside one copy of the archive. Later versions must go on reading it.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../../finding/failure.ts';
import type { Catalogue } from '../../store/catalogue/catalogue.ts';
import type { Column } from '../../store/catalogue/translate.ts';
import type { TableDescription } from '../../store/description.ts';
import type { Dialect } from '../../store/store.ts';

export const FORMAT = 1;
export const ARCHIVE_FOLDER = 'archive';
const MANIFEST = 'manifest.json';
const SUMS = 'SHA256SUMS';
const SNAPSHOT = /^\d{8}T\d{6}\.\d{3}Z$/;

export interface SavedTable extends TableDescription {
  readonly columns: readonly Column[];
  /** Gzipped, with each row on a line as a JSON list of texts. */
  readonly file: string;
  readonly sha256: string;
  readonly bytes: number;
  readonly rows: number;
}

export interface Manifest extends Catalogue {
  readonly format: number;
  readonly waybill: string;
  /** The real time, from just before the snapshot. */
  readonly taken_at: string;
  readonly store: Dialect['name'];
  readonly ledger: number;
  /** The fingerprints of those that were applied, by number. */
  readonly migrations: Readonly<Record<string, string>>;
  readonly tables: readonly SavedTable[];
  /** The effects whose rows had been edited, which a new fingerprint must not hide. */
  readonly edited: readonly number[];
  /** `lacking` are contents that the ledger counted on, and that were not to be had. */
  readonly archive: { readonly place: string; readonly included: boolean; readonly lacking: readonly string[] };
}

export const snapshotName = (taken_at: string): string => taken_at.replace(/[-:]/g, '');

/** A note in the archive itself, which is never copied. An archive that has it has seen all that was sent since. */
export const witnessOf = (taken_at: string): string => `backups/${snapshotName(taken_at)}.json`;

const sha256 = (bytes: string | Buffer): string => createHash('sha256').update(bytes).digest('hex');

export const damaged = (path: string, why: string): Failure =>
  new Failure('refused', `The backup is damaged: ${path} ${why}`);

export async function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  const text = JSON.stringify(manifest, null, 1);
  const sums = [{ file: MANIFEST, sha256: sha256(text) }, ...manifest.tables];
  await writeFile(join(folder, MANIFEST), text, { flush: true });
  await writeFile(join(folder, SUMS), sums.map((one) => `${one.sha256}  ${one.file}\n`).join(''), { flush: true });
}

/** The snapshot at this path, or else the newest in it. */
export async function findSnapshot(path: string): Promise<string> {
  if ([MANIFEST, SUMS].some((name) => existsSync(join(path, name)))) return path;
  const newest = (await readdir(path))
    .filter((name) => SNAPSHOT.test(name))
    .sort()
    .at(-1);
  if (newest) return join(path, newest);
  throw new Failure('usage', `${path} holds no backup; name the folder that was given to \`waybill backup\``);
}

export async function readManifest(folder: string): Promise<Manifest> {
  const lost = [MANIFEST, SUMS].find((name) => !existsSync(join(folder, name)));
  if (lost) throw damaged(join(folder, lost), 'is missing');
  const bytes = await readFile(join(folder, MANIFEST));
  if (!(await readFile(join(folder, SUMS), 'utf8')).startsWith(`${sha256(bytes)}  ${MANIFEST}\n`))
    throw damaged(join(folder, MANIFEST), 'does not have its checksum');
  return JSON.parse(String(bytes));
}
