import { type Entry, fromBufferPromise, openPromise, type ZipFile } from 'yauzl';
import { fill, type Input } from '../../codec/input.ts';
import { entryBytes } from '../zip-entry.ts';
import { damaged, Unreadable } from './unreadable.ts';

/** The most that is held in memory: a workbook that has no path, or one of the parts that every sheet needs. */
export const MAX_HELD_PART = 256 << 20;
const PIECE_BYTES = 1 << 20;

const pastLimit = (what: string, most: number): Unreadable =>
  new Unreadable('too-long', `${what} is larger than ${most / 2 ** 20} MiB; save the sheet as CSV`);

/** A zip's index is at its end, so a stream must be taken whole. */
async function wholeOf(input: Input): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for (let count = PIECE_BYTES; count === PIECE_BYTES; ) {
    if (pieces.length * PIECE_BYTES > MAX_HELD_PART) throw pastLimit('The workbook', MAX_HELD_PART);
    const piece = Buffer.allocUnsafe(PIECE_BYTES);
    count = await fill(input, piece, 0, PIECE_BYTES);
    pieces.push(piece.subarray(0, count));
  }
  return Buffer.concat(pieces);
}

/** The parts of a workbook, by names in which letter case does not count. */
export class Zip {
  private readonly file: ZipFile;
  private readonly entries = new Map<string, Entry>();

  private constructor(file: ZipFile) {
    this.file = file;
  }

  static async open(from: string | Input): Promise<Zip> {
    const source = typeof from === 'string' ? from : await wholeOf(from);
    const options = { autoClose: false };
    let zip: Zip | undefined;
    try {
      zip = new Zip(
        await (typeof source === 'string' ? openPromise(source, options) : fromBufferPromise(source, options)),
      );
      for await (const entry of zip.file.eachEntry()) zip.entries.set(entry.fileName.toLowerCase(), entry);
      return zip;
    } catch (error) {
      zip?.close();
      throw damaged(error);
    }
  }

  has(part: string): boolean {
    return this.entries.has(part.toLowerCase());
  }

  async *read(part: string, mostBytes: number): AsyncGenerator<Buffer> {
    const entry = this.entries.get(part.toLowerCase());
    if (!entry) throw new Error('this part is missing');
    if (entry.uncompressedSize > mostBytes) throw pastLimit(`Unpacked, the workbook's ${part}`, mostBytes);
    yield* entryBytes(this.file, entry);
  }

  close(): void {
    this.file.close();
  }
}
