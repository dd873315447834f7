import { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { WritableStream } from 'node:stream/web';
import { promisify } from 'node:util';
import type { Report } from '../codec/report.ts';
import { type Rows, writeRows } from '../codec/write/write.ts';
import type { Layout } from '../contract/model.ts';
import { namesFolder } from '../operations/files/output-file.ts';
import { chooseName, type Order, type WrittenFile, writeOut } from '../operations/files/written-file.ts';
import { Scratch } from '../operations/premises/scratch.ts';
import { readBackAside } from '../reading/proof.ts';
import { pathOf } from './input.ts';
import { type Records, rowsOf } from './rows.ts';
import { Rejected, type Verdict, verdictOf } from './verdict.ts';

export interface WriteOptions {
  /** The file's name, where its layout reads that and no path gives it. */
  readonly name?: string;
  /** Fields of the layout's `name` that the records do not give, such as a sequence number. */
  readonly nameFields?: Readonly<Record<string, string | number>>;
}

/** A file's path, a folder in which to write it under the layout's name, or a Node or web stream. */
export type Destination = string | URL | NodeJS.WritableStream | { getWriter(): unknown };

export interface Written extends Verdict, WrittenFile {}

export interface Encoded extends Verdict, Pick<WrittenFile, 'name'> {
  readonly bytes: Buffer;
}

function orderOf(layout: Layout, rows: Rows, { name, nameFields = {} }: WriteOptions): Order {
  const given = Object.fromEntries(Object.entries(nameFields).map(([key, value]) => [key, String(value)]));
  return { layout, rows, name, given, options: { name: '`name`', field: '`nameFields`' } };
}

function accepted(report: Report): Verdict {
  if (report.errors > 0) throw new Rejected('The file to write', verdictOf(report));
  return verdictOf(report);
}

export async function encode(layout: Layout, records: Records<unknown>, options: WriteOptions): Promise<Encoded> {
  const order = orderOf(layout, await rowsOf(records), options);
  const name = await chooseName(order);
  const pieces: Buffer[] = [];
  const keep = (bytes: Buffer): number => pieces.push(Buffer.from(bytes));
  const report = await writeRows(layout, name ?? '', order.rows, keep, { readBack: readBackAside });
  return { ...accepted(report), name, bytes: Buffer.concat(pieces) };
}

async function deliver(
  layout: Layout,
  records: Records<unknown>,
  to: string | ((bytes: Uint8Array) => Promise<void>),
  options: WriteOptions,
): Promise<Written> {
  const [out, output] = typeof to === 'string' ? [to, async () => {}] : [undefined, to];
  // The program's signals are its own.
  const scratch = new Scratch(false);
  const releases: (() => unknown)[] = [];
  try {
    const order = orderOf(layout, await rowsOf(records, () => scratch.folder()), options);
    const desk = { caller: { output }, scratch, defer: (release: () => unknown) => releases.push(release) };
    const result = await writeOut({ ...order, out, intoFolder: out !== undefined && namesFolder(out) }, desk);
    return { ...accepted(result.report), ...result.output! };
  } finally {
    await Promise.allSettled(releases.map((release) => release()));
    scratch.remove();
  }
}

/** A stream is ended after the file, or destroyed if there is none, so that its reader never takes nothing for a file. */
export async function write(
  layout: Layout,
  records: Records<unknown>,
  to: Destination,
  options: WriteOptions,
): Promise<Written> {
  if (typeof to === 'string' || to instanceof URL) return deliver(layout, records, pathOf(to), options);
  const stream = to instanceof WritableStream ? Writable.fromWeb(to) : (to as Writable);
  const isShared = stream === process.stdout || stream === process.stderr;
  const ended = isShared ? undefined : finished(stream, { readable: false });
  ended?.catch(() => {});
  try {
    const written = await deliver(layout, records, promisify<Uint8Array, void>(stream.write).bind(stream), options);
    if (!isShared) stream.end();
    await ended;
    return written;
  } catch (error) {
    if (!isShared) stream.destroy(error as Error);
    throw error;
  }
}
