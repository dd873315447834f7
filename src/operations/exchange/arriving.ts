// A file that the caller named, on its way into the archive and the engine at once.

import type { Digest } from '../../archive/archive.ts';
import { digest, stampOf } from '../../archive/digest.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Arriving } from '../../engine/receive/receive.ts';
import { unwrapArriving } from '../../engine/receive/unwrap.ts';
import { Failure } from '../../finding/failure.ts';
import { needsUnwrapping } from '../../wrapping/names.ts';
import type { Context } from '../context.ts';
import type { InputFile } from '../files/input-file.ts';
import { inputFile } from '../files/input-file.ts';
import { onDisk, shownAs, sidecarsOf, withoutSidecars } from '../files/wrapped-input.ts';
import { archiveOf } from '../premises/archive.ts';

/** With `keep` false the files are only hashed, for a dry run. */
export async function arrivingFiles(
  context: Context,
  inputs: readonly InputFile[],
  keep: boolean,
): Promise<Arriving[]> {
  const archive = archiveOf(context.workspace);
  const stop = new AbortController();
  const started = new Set<Promise<Digest>>();
  context.defer(() => {
    stop.abort();
    return Promise.allSettled(started);
  });
  const files: Arriving[] = [];
  for (const input of inputs) {
    const { path, size, source } = await onDisk(context, input);
    // Taken before either reading starts, so that one comparison at the end covers both.
    const stamp = await stampOf(path);
    let stored: Promise<Digest> | undefined;
    files.push({
      source,
      size,
      content() {
        stored ??= keep ? archive.put(source, stop) : digest(source, stop);
        started.add(stored);
        return stored;
      },
      async assertUnchanged() {
        if ((await stampOf(path).catch(() => null)) === stamp) return;
        throw new Failure('outside', `${source.name} changed while it was being read. Try again once it is whole.`);
      },
    });
  }
  return files;
}

/** The files that the caller named for an interface, less their sidecars. */
export function namedFor({ workspace }: Context, contract: Interface, paths: readonly string[]): InputFile[] {
  if (contract.kinds.length === 0) throw new Failure('usage', `${contract.name} only sends files, and loads none`);
  return withoutSidecars(
    paths.map((path) => inputFile(path, workspace.directory)),
    contract.unwrap,
  );
}

/** Each file, or those that it is wrapped around, with the path to show for it. `files` came from `inputs`. */
export async function unwrapNamed(
  engine: Engine,
  contract: Interface,
  files: readonly Arriving[],
  inputs: readonly InputFile[],
): Promise<(Arriving & { readonly path: string })[]> {
  const plain = [];
  for (const [at, file] of files.entries()) {
    const input = inputs[at]!;
    const inside = needsUnwrapping(file.source.name, contract.unwrap)
      ? await unwrapArriving(engine, contract, file, await sidecarsOf(input, contract.unwrap), engine.scratch())
      : [file];
    for (const one of inside) plain.push({ ...one, path: shownAs(input, one.wrapping?.member, one.source.name) });
  }
  return plain;
}
