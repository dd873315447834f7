// Names a file from its rows and writes it, for `write` and for the library.
import { createReadStream, existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readFileName } from '../../codec/file-name.ts';
import type { Report } from '../../codec/report.ts';
import { Fault } from '../../codec/types/field-type.ts';
import { nameOfRows, type Rows, writeRows } from '../../codec/write/write.ts';
import { usesName } from '../../codec/write/writer.ts';
import type { Layout } from '../../contract/model.ts';
import { Failure } from '../../finding/failure.ts';
import { readBackAside } from '../../reading/proof.ts';
import { type Desk, openOutput } from './output-file.ts';

export interface WrittenFile {
  /** The name that the file must have for its partner, where the layout gives one. */
  readonly name: string | null;
  readonly path: string | null;
}

export interface Order {
  readonly layout: Layout;
  readonly rows: Rows;
  /** With none, the file goes to the caller's own stream. */
  readonly out?: string;
  readonly intoFolder?: boolean;
  /** The file's name, where that is not the last part of `out`. */
  readonly name?: string;
  /** Fields of the name, in their plain form. */
  readonly given: Readonly<Record<string, string>>;
  /** What the caller calls the ways to give a whole name, and a field of one. */
  readonly options: { readonly name: string; readonly field: string };
  readonly onProgress?: (offset: number) => void;
}

export const READ_BYTES = 1 << 20;

const askedName = ({ name, out, intoFolder }: Order): string | undefined =>
  name ?? (out === undefined || intoFolder ? undefined : basename(out));

export async function chooseName(order: Order): Promise<string | null> {
  const { layout, rows, given, options } = order;
  const [named, nothingGiven] = [askedName(order), Object.keys(given).length === 0];
  if (named !== undefined && nothingGiven && !readFileName(layout, named).finding) return named;
  const name = await nameOfRows(layout, rows, given);
  if (!(name instanceof Fault)) return name;
  if (!order.intoFolder && !usesName(layout) && nothingGiven) return null;
  const advice = layout.fileName
    ? `give ${options.name} a name that fits ${layout.fileName.text}, or use ${options.field}`
    : `name the file with ${options.name}`;
  throw new Failure('usage', `the file's name cannot be worked out, since ${name.cause}; ${advice}`);
}

/** If the report has errors, nothing was written. */
export async function writeOut(order: Order, context: Desk): Promise<{ report: Report; output: WrittenFile | null }> {
  const { layout, rows, out, intoFolder, options, onProgress } = order;
  const name = await chooseName(order);
  const path = intoFolder ? join(out!, name!) : out;
  if (intoFolder && existsSync(path!))
    throw new Failure(
      'refused',
      `${path} already exists; give the name another field with ${options.field}, or name the file with ${options.name}`,
    );
  if (intoFolder) mkdirSync(out!, { recursive: true });

  // Half a file must never reach a pipe, so what is printed is written whole first.
  const draft = path ?? join(context.scratch.folder(), 'file');
  const output = await openOutput(draft, context);
  const report = await writeRows(layout, name ?? askedName(order) ?? '', rows, output.write, {
    onProgress,
    readBack: readBackAside,
  });
  if (report.errors > 0) return { report, output: null };
  await output.keep();
  if (path === undefined)
    for await (const piece of createReadStream(draft, { highWaterMark: READ_BYTES }))
      await context.caller.output(piece);
  return { report, output: { name, path: path ?? null } };
}
