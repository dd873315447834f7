// Streams a request's files to disk, each into a fresh folder of its own.
import { createWriteStream, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import busboy from 'busboy';
import { exactSize } from '../contract/scalars.ts';
import type { ServerSettings } from '../contract/server.ts';
import { raise } from '../finding/limit.ts';
import { Refusal } from './errors.ts';
import type { Exchange } from './gate.ts';

/** A socket's pieces are small, and those that wait are written together. */
const WRITE_BYTES = 1 << 20;

export type UploadLimits = Pick<ServerSettings, 'max_upload' | 'max_upload_files'>;

function pastLimit(most: string, setting: keyof UploadLimits): Refusal {
  const message = `an upload may have at most ${most}; ${raise(`server.${setting}`)} in waybill.yaml`;
  return new Refusal(413, message, { Connection: 'close' });
}

const tooLarge = (limit: number): Refusal => pastLimit(exactSize(limit), 'max_upload');

/** Layouts judge a file's name, so one that cannot be kept as it is must be refused, not mended. */
function checkedName(name: string | undefined): string {
  if (!name) throw new Refusal(400, "say the file's name with ?name=, or send it as multipart/form-data");
  if (/[/\\\p{Cc}]|^\.\.?$/u.test(name) || Buffer.byteLength(name) > 255)
    throw new Refusal(400, "a file's name has at most 255 bytes, and no folder or control character");
  return name;
}

async function* limited(body: AsyncIterable<Uint8Array>, limit: number): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const piece of body) {
    size += piece.length;
    if (size > limit) throw tooLarge(limit);
    yield piece;
  }
}

type Save = (name: string | undefined, bytes: AsyncIterable<Uint8Array>) => Promise<string>;

async function saveParts(type: string, body: AsyncIterable<Uint8Array>, save: Save, files: number): Promise<string[]> {
  const saving: Promise<string>[] = [];
  let cause: unknown;
  try {
    const parser = busboy({ headers: { 'content-type': type }, defParamCharset: 'utf8', limits: { files } });
    const stop = (error: Error): void => {
      if (!parser.destroyed) cause = error;
      // The parser goes on with the piece in hand, and must not find itself torn down.
      queueMicrotask(() => parser.destroy(error));
    };
    parser.on('file', (_, bytes, { filename }) => {
      bytes.on('error', () => {});
      saving.push(save(filename, bytes));
      saving.at(-1)!.catch(stop);
    });
    parser.on('field', (key) => stop(new Refusal(400, `\`${key}\` is not a file; give other keys in the query`)));
    parser.on('filesLimit', () => stop(pastLimit(`${files} files`, 'max_upload_files')));
    await pipeline(Readable.from(body), parser);
  } catch (error) {
    cause ??= error instanceof Refusal ? error : new Refusal(400, 'the multipart body is malformed or cut short');
  }
  await Promise.allSettled(saving);
  if (cause) throw cause;
  return Promise.all(saving);
}

/** Gives the files' paths, once every byte of them has come. */
export async function receiveFiles(
  { req: request, env }: Exchange,
  folder: string,
  limits: UploadLimits,
): Promise<string[]> {
  const limit = limits.max_upload;
  if (Number(request.header('Content-Length')) > limit) throw tooLarge(limit);
  let count = 0;
  const save: Save = async (name, bytes) => {
    const own = join(folder, `upload-${++count}`);
    const path = join(own, checkedName(name));
    mkdirSync(own);
    await pipeline(bytes, createWriteStream(path, { flags: 'wx', highWaterMark: WRITE_BYTES }));
    return path;
  };
  const type = request.header('Content-Type') ?? '';
  // Node's own stream costs far less than the web one around it. It must outlive a refusal, which is sent on its socket.
  const body = limited(env.incoming.iterator({ destroyOnReturn: false }), limit);
  const paths = /^multipart\//i.test(type)
    ? await saveParts(type, body, save, limits.max_upload_files)
    : [await save(request.query('name'), body)];
  if (paths.length === 0) throw new Refusal(400, 'the request holds no file');
  return paths;
}
