import { Reader } from '../reading/reader.ts';
import type { Context } from './context.ts';
import { type InputFile, sizeOf } from './input-file.ts';

/** A reader that lasts as long as the context. Open it early: if `files` are large, its workers start now. */
export function openReader(context: Context, files: readonly InputFile[] = []): Reader {
  const reader = new Reader().expect(sizeOf(files));
  context.defer(() => reader.close());
  return reader;
}
