// A program's records as the JSONL rows that the writer reads.
import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Rows } from '../codec/write/write.ts';
import { Failure } from '../finding/failure.ts';
import { READ_BYTES } from '../operations/files/written-file.ts';

export type Records<Write> = Iterable<Write> | AsyncIterable<Write>;

const PIECE_LENGTH = 1 << 16;

/** Why a value cannot be written. JSON would turn NaN or a bad Date into null, and a float is not the decimal that was meant. */
function faultOf(value: unknown): string | undefined {
  if (value === null || typeof value === 'string') return undefined;
  if (typeof value === 'number')
    return Number.isSafeInteger(value)
      ? undefined
      : "is not a safe integer; give a decimal as a string, such as '12.50'";
  if (value instanceof Date) return "is a Date, which has a time zone; give a string, such as '2027-03-01'";
  const isPlain = value === undefined || typeof value === 'boolean' || typeof value === 'bigint';
  return isPlain ? undefined : 'is not a string, an integer, true, false or null';
}

const withBigints = (_: string, value: unknown): unknown => (typeof value === 'bigint' ? String(value) : value);

function rowOf(record: unknown, number: number): string {
  if (typeof record !== 'object' || record === null || Array.isArray(record))
    throw new Failure('usage', `record ${number} is not an object`);
  let wide = false;
  for (const key of Object.keys(record)) {
    const value = (record as Record<string, unknown>)[key];
    const fault = faultOf(value);
    if (fault) throw new Failure('usage', `record ${number}: \`${key}\` ${fault}`);
    wide ||= typeof value === 'bigint';
  }
  return `${JSON.stringify(record, wide ? withBigints : undefined)}\n`;
}

async function* piecesOf(records: Records<unknown>): AsyncGenerator<Buffer> {
  let [text, count] = ['', 0];
  const isFull = (record: unknown): boolean => {
    text += rowOf(record, ++count);
    return text.length >= PIECE_LENGTH;
  };
  const take = (): Buffer => {
    const piece = Buffer.from(text);
    text = '';
    return piece;
  };
  if (Symbol.iterator in records) {
    for (const record of records) if (isFull(record)) yield take();
  } else {
    for await (const record of records) if (isFull(record)) yield take();
  }
  yield take();
}

/** The writer may ask for its rows more than once, so all but an array's are first saved in a folder, or else in memory. */
export async function rowsOf(records: Records<unknown>, folder?: () => string): Promise<Rows> {
  if (Array.isArray(records)) return () => piecesOf(records);
  if (!folder) {
    const pieces: Buffer[] = [];
    for await (const piece of piecesOf(records)) pieces.push(piece);
    return () => pieces;
  }
  const path = join(folder(), 'rows');
  await pipeline(piecesOf(records), createWriteStream(path));
  return () => createReadStream(path, { highWaterMark: READ_BYTES });
}
