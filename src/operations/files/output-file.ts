import { realpathSync, statSync } from 'node:fs';
import { type FileHandle, open, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Failure } from '../../finding/failure.ts';
import type { Caller, Context } from '../context.ts';
import { asFailure } from '../system-failure.ts';
import type { InputFile } from './input-file.ts';

/** Where an operation's bytes go. A file takes its name only at `keep`, so a half-made one is never seen. */
export interface Output {
  /** Null for the caller's own stream. */
  readonly path: string | null;
  /** The bytes' memory may be used again once this resolves. */
  write(bytes: Uint8Array): Promise<void>;
  keep(): Promise<void>;
}

/** As much of a context as writing needs. */
export interface Desk extends Pick<Context, 'scratch' | 'defer'> {
  readonly caller: Pick<Caller, 'output'>;
}

export const namesFolder = (out: string): boolean =>
  statSync(out, { throwIfNoEntry: false })?.isDirectory() ?? /[/\\]$/.test(out);

/** Whether `out` stands for a folder. It must not stand for the file that is being read. */
export function isFolder(out: string, file: InputFile): boolean {
  const [target, source] = [statSync(out, { throwIfNoEntry: false }), statSync(file.path)];
  if (target?.isFile() && target.dev === source.dev && target.ino === source.ino) {
    throw new Failure('usage', `--out: ${out} is the file being read; name another`);
  }
  return namesFolder(out);
}

/** `writeFile` would wait for a turn of the event loop after each 512 KB, and a busy thread gives few. */
async function writeWhole(handle: FileHandle, bytes: Uint8Array): Promise<void> {
  for (let at = 0; at < bytes.length; ) at += (await handle.write(bytes, at)).bytesWritten;
}

/** A store, or a file of an archive, which nothing could make again. */
const KEPT = /\.(?:duckdb(?:\.wal)?|wba)$|[/\\]\.waybill[/\\](?:.*[/\\])?archive[/\\]/;

/** A program may write to one path twice at once. */
let drafts = 0;

/** Opens a file, or with no path the caller's stream. Whatever is not kept goes when the context closes. */
export async function openOutput(path: string | undefined, context: Desk): Promise<Output> {
  if (path === undefined) return { path: null, write: context.caller.output, keep: async () => {} };
  const named = (error: unknown): never => {
    throw asFailure(error, path) ?? error;
  };
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw new Failure('usage', `${path} is a folder; name a file in it`);
  // A rename would replace a device, a pipe or a link, where the caller means to write through it.
  const direct = existing !== undefined && !existing.isFile();
  const final = existing?.isFile() ? realpathSync(path) : path;
  if (existing?.isFile() && KEPT.test(final))
    throw new Failure('usage', `${path} belongs to a store or its archive; name another file`);
  const draft = direct
    ? path
    : join(dirname(final), `.${basename(final).slice(0, 60)}.${process.pid}-${drafts++}.part`);
  const handle: FileHandle = await open(draft, 'w', existing?.mode).catch(named);
  if (!direct) context.scratch.add(draft);
  context.defer(() => handle.close());
  return {
    path,
    write: (bytes) => writeWhole(handle, bytes).catch(named),
    async keep() {
      await handle.close().catch(named);
      if (!direct) await rename(draft, final).catch(named);
    },
  };
}

/** Gives its path, or null for the caller's own stream. */
export async function writeText(path: string | undefined, text: string, context: Desk): Promise<string | null> {
  const output = await openOutput(path, context);
  await output.write(Buffer.from(text));
  await output.keep();
  return output.path;
}
