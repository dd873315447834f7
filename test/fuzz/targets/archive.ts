// A damaged archived file gives its original bytes, or says that it is damaged.
import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { compress, FOOTER_BYTES, writeHeader, writeTail } from '../../../src/archive/format.ts';
import { unpack } from '../../../src/archive/unpack.ts';
import { agree } from '../agree.ts';
import { type Target, unlessRefused } from '../case.ts';
import { mutate } from '../mutate.ts';
import { sampleOf } from './samples.ts';

const NUMBERS = [0, 1, 2, 63, 65, 256, 1 << 20, 2 ** 31, 2 ** 32 - 1];

/** The header states the size of a block, so a small file can have many. */
async function stored(content, hash, blockBytes) {
  const blocks = [];
  for (let at = 0; at < content.length; at += blockBytes)
    blocks.push(await compress(content.subarray(at, at + blockBytes)));
  const header = writeHeader();
  header.writeUInt32LE(blockBytes, 12);
  const entries = blocks.map((block) => ({ length: block.length, checksum: crc32(block) }));
  return Buffer.concat([header, ...blocks, writeTail(entries, { size: content.length, hash })]);
}

/** Changes the version, the size of a block, the last entry or the file's size. */
function withNumber(dice, bytes) {
  const footer = bytes.length - FOOTER_BYTES;
  bytes.writeUInt32LE(dice.pick(NUMBERS), dice.pick([8, 12, footer - 8, footer, footer + 4]));
  return bytes;
}

export const archive: Target = async (dice) => {
  const { content, name } = await sampleOf(dice);
  const hash = createHash('sha256').update(content).digest('hex');
  const sound = await stored(content, hash, dice.pick([256, 1000, 1 << 20]));
  const [start, end] = dice.oneIn(2)
    ? [0, content.length]
    : dice.many(2, () => dice.below(content.length)).sort((a, b) => a - b);
  async function check(bytes) {
    const packed = { place: name, length: bytes.length, read: async (at, length) => bytes.subarray(at, at + length) };
    const given = await unlessRefused(() => buffer(unpack(packed, hash, start, end)));
    if (given) agree('wrong bytes', given, content.subarray(start, end));
    return Boolean(given);
  }
  return {
    about: `${name} from ${start} to ${end}`,
    bytes: dice.oneIn(3) ? withNumber(dice, sound) : mutate(dice, sound),
    check,
  };
};
