// A file that the caller named, on its way into the archive and the engine at once.
import type { Digest } from '../../archive/archive.ts';
import { digest, stampOf } from '../../archive/digest.ts';
import type { Arriving } from '../../engine/receive/receive.ts';
import { Failure } from '../../finding/failure.ts';
import type { Context } from '../context.ts';
import type { InputFile } from '../files/input-file.ts';
import { onDisk } from '../files/wrapped-input.ts';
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
