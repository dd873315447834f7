import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Failure } from '../finding/failure.ts';
import type { Source } from '../reading/source.ts';

/** A string is a path. Node's streams and web streams are async iterables. */
export type Input =
  | string
  | URL
  | Uint8Array
  | ArrayBuffer
  | Blob
  | AsyncIterable<Uint8Array>
  | Iterable<Uint8Array>
  // The DOM's types do not always say that a web stream is iterable.
  | { getReader(): unknown };

export const pathOf = (path: string | URL): string => (typeof path === 'string' ? path : fileURLToPath(path));

function piecesOf(input: object): AsyncIterable<unknown> | Iterable<unknown> {
  if (input instanceof Uint8Array) return [input];
  if (input instanceof ArrayBuffer) return [new Uint8Array(input)];
  if (input instanceof Blob) return input.stream();
  if (Symbol.asyncIterator in Object(input) || Symbol.iterator in Object(input)) return input as Iterable<unknown>;
  throw new Failure('usage', 'the input must be a path, bytes, a stream or an iterable of bytes');
}

async function* bytesOf(pieces: AsyncIterable<unknown> | Iterable<unknown>): AsyncGenerator<Uint8Array> {
  for await (const piece of pieces) {
    // Text has been decoded already, perhaps wrongly and with no trace of it.
    if (!(piece instanceof Uint8Array))
      throw new Failure('usage', `the input must give bytes, not a ${typeof piece}; set no encoding on a stream`);
    yield piece;
  }
}

/** The name that the input carries, as a path, a `File` or a stream of a file does. */
function nameOf(input: Input): string {
  const { name, path } = Object(input);
  if (input instanceof Blob) return name ?? '';
  return typeof path === 'string' ? basename(path) : '';
}

/** Its name is empty where none is known. */
export function sourceOf(input: Input, name?: string): Source {
  if (typeof input === 'string' || input instanceof URL) {
    const path = pathOf(input);
    if (path.includes('\n')) throw new Failure('usage', "a string is a path; give a file's text as Buffer.from(text)");
    return { name: name ?? basename(path), path };
  }
  const pieces = piecesOf(input);
  return { name: name ?? nameOf(input), open: () => bytesOf(pieces) };
}
