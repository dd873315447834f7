import type { Reader } from '../../reading/reader.ts';
import type { Context } from '../context.ts';
import { type InputFile, sizeOf } from '../files/input-file.ts';

/** Open it early: if `files` are large, its workers start now. */
export function openReader(context: Context, files: readonly InputFile[] = []): Reader {
  return context.premises.reader().expect(sizeOf(files));
}
