import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writeRleBitPackedHybrid } from 'hyparquet-writer/src/encoding.js';
import { compress } from 'snappy';
import { Room } from '../../codec/step.ts';
import { codesOf, levelsOf, type Slice } from './slice.ts';

type Header = Omit<Parameters<typeof writePageHeader>[1], 'uncompressed_page_size' | 'compressed_page_size'>;

export interface Packed {
  readonly header: Uint8Array;
  readonly body: Uint8Array;
  /** With its header, before compression. */
  readonly size: number;
}

/** Compresses on Node's own threads, so `bytes` must be left alone. */
export async function pack(header: Header, bytes: Uint8Array): Promise<Packed> {
  const body = await compress(bytes);
  const writer = new ByteWriter(64);
  writePageHeader(writer, { ...header, uncompressed_page_size: bytes.length, compressed_page_size: body.length });
  return { header: writer.getBytes(), body, size: writer.offset + bytes.length };
}

function grown(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const larger = new Int32Array(2 * length);
  larger.set(array);
  return larger;
}

/** A data page that is being filled, with codes, flags or plain values. */
export class Page {
  rows = 0;
  /** The bytes of its plain values. */
  length = 0;
  coded = false;
  private values = 0;
  private readonly plain = new Room(new ArrayBuffer(0));
  private codes: Int32Array = new Int32Array(0);
  /** Filled only once a row is null. */
  private levels: Int32Array = new Int32Array(0);

  /** Call it after the slice's values have been added. */
  addRows(room: Room, slice: Slice, rows: number): void {
    const hadNull = this.values < this.rows;
    if (hadNull || slice.values < rows) {
      this.levels = grown(this.levels, this.rows + rows);
      if (!hadNull) this.levels.fill(1, 0, this.rows);
      const { levels, rows: first } = this;
      const added = levelsOf(room, slice, rows);
      for (let row = 0; row < rows; row++) levels[first + row] = added[row]!;
    }
    this.rows += rows;
    this.values += slice.values;
  }

  /** `renumbered` has the page's code for each of the slice's. */
  addCodes(room: Room, slice: Slice, renumbered: Int32Array): void {
    this.codes = grown(this.codes, this.values + slice.values);
    const { codes, values: first } = this;
    const added = codesOf(room, slice, slice.values);
    for (let at = 0; at < added.length; at++) codes[first + at] = renumbered[added[at]!]!;
  }

  addPlain(room: Room, { plain, end }: Slice): void {
    this.plain.reserve(this.length, end - plain);
    this.length += room.bytes.copy(this.plain.bytes, this.length, plain, end);
  }

  /** Gives the page, and starts the next. `entries` counts the dictionary's. */
  close(entries: number, ofFlags: boolean): { bytes: number; packed: Promise<Packed> } {
    const { rows, values, coded } = this;
    const writer = new ByteWriter(64 + this.length + (rows >> 2) + (coded ? 2 * values : 0));
    this.writeLevels(writer);
    if (ofFlags) {
      writeFlags(writer, this.codes.subarray(0, values));
    } else if (coded) {
      const bits = Math.max(32 - Math.clz32(entries - 1), 1);
      writer.appendUint8(bits);
      writeRleBitPackedHybrid(writer, this.codes.subarray(0, values), bits);
    } else {
      writer.ensure(this.length);
      writer.index += this.plain.bytes.copy(new Uint8Array(writer.buffer), writer.index, 0, this.length);
    }
    this.rows = this.values = this.length = 0;
    this.coded = false;
    const levels = { definition_level_encoding: 'RLE', repetition_level_encoding: 'RLE' } as const;
    const header = { num_values: rows, encoding: coded ? 'RLE_DICTIONARY' : 'PLAIN', ...levels } as const;
    return { bytes: writer.index, packed: pack({ type: 'DATA_PAGE', data_page_header: header }, writer.getBytes()) };
  }

  private writeLevels(writer: ByteWriter): void {
    writer.appendUint32(0);
    if (this.values < this.rows) {
      writeRleBitPackedHybrid(writer, this.levels.subarray(0, this.rows), 1);
    } else {
      // One run of ones.
      writer.appendVarInt(this.rows << 1);
      writer.appendUint8(1);
    }
    writer.view.setUint32(0, writer.index - 4, true);
  }
}

function writeFlags(writer: ByteWriter, flags: Int32Array): void {
  for (let first = 0; first < flags.length; first += 8) {
    let byte = 0;
    for (let at = Math.min(first + 8, flags.length) - 1; at >= first; at--) byte = (byte << 1) | flags[at]!;
    writer.appendUint8(byte);
  }
}
