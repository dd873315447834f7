// Files that the caller named, where they may be wrapped or have sidecars beside them.
import { createReadStream, createWriteStream } from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { openingFault } from '../../codec/opening-fault.ts';
import { type Unwrap, usualUnwrap } from '../../contract/wrapping.ts';
import type { Finding } from '../../finding/finding.ts';
import { isFile } from '../../workspace/folders.ts';
import { BadWrapping } from '../../wrapping/fault.ts';
import { needsUnwrapping, sidecarNames } from '../../wrapping/names.ts';
import type { Sidecars } from '../../wrapping/sidecars.ts';
import type { Context } from '../context.ts';
import { type InputFile, inputFile } from './input-file.ts';

/** A pipe can be read only once, and a file is read at least twice. */
export async function onDisk(context: Context, input: InputFile): Promise<InputFile> {
  if ('path' in input.source) return input;
  const path = join(context.scratch.folder(), input.source.name);
  await pipeline(input.source.open(), createWriteStream(path));
  return inputFile(path, context.workspace.directory);
}

/** So that `inbox/*` may be given, although it names the sidecars too. */
export function withoutSidecars(inputs: readonly InputFile[], unwrap?: Unwrap): InputFile[] {
  const beside = ({ path, source }: InputFile): string[] =>
    sidecarNames(source.name, unwrap).map(([, name]) => join(dirname(path), name));
  const sidecars = new Set(inputs.flatMap((input) => beside(input).filter((path) => path !== join(input.path))));
  return inputs.filter(({ path }) => !sidecars.has(join(path)));
}

export async function sidecarsOf({ path, source }: InputFile, unwrap?: Unwrap): Promise<Sidecars> {
  const { readSidecars } = await import('../../wrapping/sidecars.ts');
  return readSidecars(sidecarNames(source.name, unwrap), (name) => {
    const beside = join(dirname(path), name);
    return isFile(beside) ? createReadStream(beside) : undefined;
  });
}

/** Findings say where a file is, and one of a zip's files is shown as if the zip were its folder. */
export const shownAs = ({ path }: InputFile, member: string | undefined, name: string): string =>
  member ? `${path}/${name}` : path;

export interface PlainInput extends InputFile {
  /** Why it could not be unwrapped. */
  readonly refusal?: Finding;
}

async function filesInside(context: Context, input: InputFile, unwrap: Unwrap): Promise<PlainInput[]> {
  const wrapping = await import('../../wrapping/unwrap.ts');
  const job = { unwrap, secret: (text: string) => context.workspace.secret(text), folder: context.scratch.folder() };
  const file = { name: input.source.name, path: (await onDisk(context, input)).path };
  try {
    const plains = await wrapping.unwrap(file, await sidecarsOf(input, unwrap), job);
    return plains.map(({ name, path, content, member }) => ({
      path: shownAs(input, member, name),
      size: content?.size ?? input.size,
      source: { name, path },
    }));
  } catch (error) {
    if (error instanceof BadWrapping) return [{ ...input, refusal: openingFault(error.code, error.message, null) }];
    throw error;
  }
}

/** For commands with no ledger. A file's `path` is then only for showing. */
export async function plainInputs(
  context: Context,
  inputs: readonly InputFile[],
  unwrap?: Unwrap,
): Promise<PlainInput[]> {
  const files: PlainInput[] = [];
  for (const input of withoutSidecars(inputs, unwrap)) {
    if (!needsUnwrapping(input.source.name, unwrap)) files.push(input);
    else files.push(...(await filesInside(context, input, unwrap ?? usualUnwrap())));
  }
  return files;
}
