import { type Entry, fromBufferPromise, openPromise, type ZipFile } from 'yauzl';
import { fill, type Input } from '../../codec/input.ts';
import { printable } from '../../codec/judge/wording.ts';
import { settingOf } from '../../contract/layout/limits.ts';
import type { Limits } from '../../contract/model.ts';
import { exactSize } from '../../contract/scalars.ts';
import { raise, swells } from '../../finding/limit.ts';
import { entryBytes } from '../zip-entry.ts';
import { damaged, Unreadable } from './unreadable.ts';

const PIECE_BYTES = 1 << 20;
/** About what an entry of the index takes in memory, besides its texts. */
const ENTRY_BYTES = 1 << 10;

/** A sheet is streamed, and every other part is held in memory. */
export type SizeLimit = 'sheetBytes' | 'workbookBytes';

function refuseOver(what: string, size: number, limits: Limits, limit: SizeLimit): void {
  if (size <= limits[limit]) return;
  const advice = `${raise(settingOf(limit))}, or save the sheet as CSV`;
  throw new Unreadable('too-long', `${what} is larger than ${exactSize(limits[limit])}; ${advice}`);
}

/** A zip's index is at its end, so a stream must be taken whole. */
async function wholeOf(input: Input, limits: Limits): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for (let count = PIECE_BYTES; count === PIECE_BYTES; ) {
    const piece = Buffer.allocUnsafe(PIECE_BYTES);
    count = await fill(input, piece, 0, PIECE_BYTES);
    refuseOver('The workbook', pieces.length * PIECE_BYTES + count, limits, 'workbookBytes');
    pieces.push(piece.subarray(0, count));
  }
  return Buffer.concat(pieces);
}

/** The parts of a workbook, by names in which letter case does not count. */
export class Zip {
  readonly limits: Limits;
  private readonly file: ZipFile;
  private readonly entries = new Map<string, Entry>();

  private constructor(file: ZipFile, limits: Limits) {
    this.limits = limits;
    this.file = file;
  }

  static async open(from: string | Input, limits: Limits): Promise<Zip> {
    const source = typeof from === 'string' ? from : await wholeOf(from, limits);
    const options = { autoClose: false };
    let zip: Zip | undefined;
    try {
      zip = new Zip(
        await (typeof source === 'string' ? openPromise(source, options) : fromBufferPromise(source, options)),
        limits,
      );
      await zip.readIndex();
      return zip;
    } catch (error) {
      zip?.close();
      throw damaged(error);
    }
  }

  private async readIndex(): Promise<void> {
    let size = this.file.entryCount * ENTRY_BYTES;
    for await (const entry of this.file.eachEntry()) {
      size += entry.fileNameLength + entry.extraFieldLength + entry.fileCommentLength;
      refuseOver("The workbook's list of parts", size, this.limits, 'workbookBytes');
      this.entries.set(entry.fileName.toLowerCase(), entry);
    }
  }

  has(part: string): boolean {
    return this.entries.has(part.toLowerCase());
  }

  async *read(part: string, limit: SizeLimit): AsyncGenerator<Buffer> {
    const entry = this.entries.get(part.toLowerCase());
    if (!entry) throw new Error('this part is missing');
    const [what, ratio] = [`Unpacked, the workbook's ${printable(part)}`, this.limits.workbookRatio];
    refuseOver(what, entry.uncompressedSize, this.limits, limit);
    if (swells(entry.uncompressedSize, entry.compressedSize, ratio))
      throw new Unreadable('too-long', `${what} is over ${ratio} times its size; ${raise('max_workbook_ratio')}`);
    yield* entryBytes(this.file, entry);
  }

  close(): void {
    this.file.close();
  }
}
