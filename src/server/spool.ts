import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Context } from '../operations/context.ts';
import { openOutput } from '../operations/files/output-file.ts';
import type { OwnDownload } from './download.ts';

const PIECE_BYTES = 1 << 20;

/** Keeps what an operation writes until its end, since only then is it known to be sound. */
export interface Spool {
  write(bytes: Uint8Array): Promise<void>;
  as(name: string): Promise<OwnDownload>;
}

export async function openSpool(context: Context): Promise<Spool> {
  const path = join(context.scratch.folder(), 'output');
  const output = await openOutput(path, context);
  async function* pieces(): AsyncGenerator<Uint8Array, void> {
    yield* createReadStream(path, { highWaterMark: PIECE_BYTES });
  }
  return {
    write: output.write,
    async as(name) {
      await output.keep();
      return { name, size: (await stat(path)).size, pieces: pieces() };
    },
  };
}
