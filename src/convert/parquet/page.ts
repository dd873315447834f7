import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { compressSync } from 'snappy';
import { Room } from '../../codec/step.ts';
import { putPacked, putRepeated, putRun } from './bits.ts';
import { codesOf, levelsOf, type Slice } from './slice.ts';

type Header = Omit<Parameters<typeof writePageHeader>[1], 'uncompressed_page_size' | 'compressed_page_size'>;

export interface Packed {
  readonly header: Uint8Array;
  readonly body: Uint8Array;
  /** With its header, before compression. */
  readonly size: number;
}

/** Where each page in turn is put together. */
const draft = new Room(new ArrayBuffer(0));

export function pack(header: Header, bytes: Uint8Array): Packed {
  const body = compressSync(bytes, { copyOutputData: true });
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
      this.levels.fill(1, hadNull ? this.rows : 0, this.rows + rows);
      if (slice.values < rows) this.levels.set(levelsOf(room, slice, rows), this.rows);
    }
    this.rows += rows;
    this.values += slice.values;
  }

  /** `renumbered` has the page's code for each of the slice's. */
  addCodes(room: Room, slice: Slice, renumbered: Int32Array): void {
    this.codes = grown(this.codes, this.values + slice.values);
    const { codes, values: first } = this;
    const added = codesOf(room, slice, slice.values);
    if (slice.entries === 1) codes.fill(renumbered[0]!, first, first + added.length);
    else for (let at = 0; at < added.length; at++) codes[first + at] = renumbered[added[at]!]!;
  }

  addPlain(room: Room, { plain, end }: Slice): void {
    this.plain.reserve(this.length, end - plain);
    this.length += room.bytes.copy(this.plain.bytes, this.length, plain, end);
  }

  /** Gives the page, and starts the next. `entries` counts the dictionary's. */
  close(entries: number, ofFlags: boolean): Packed {
    draft.reserve(0, 64 + this.length + 4 * this.rows);
    const start = this.putLevels(draft.view);
    let end: number;
    if (ofFlags) end = putPacked(draft.view, start, this.codes, this.values, 1);
    else if (this.coded) end = this.putCodes(draft.view, start, entries);
    else end = start + this.plain.bytes.copy(draft.bytes, start, 0, this.length);
    const header = {
      num_values: this.rows,
      encoding: this.coded ? 'RLE_DICTIONARY' : 'PLAIN',
      definition_level_encoding: 'RLE',
      repetition_level_encoding: 'RLE',
    } as const;
    this.rows = this.values = this.length = 0;
    this.coded = false;
    return pack({ type: 'DATA_PAGE', data_page_header: header }, draft.bytes.subarray(0, end));
  }

  private putLevels(out: DataView): number {
    const { rows, values, levels } = this;
    const isMixed = values > 0 && values < rows;
    const end = isMixed ? putRun(out, 4, levels, rows, 1) : putRepeated(out, 4, Number(values > 0), rows);
    out.setUint32(0, end - 4, true);
    return end;
  }

  private putCodes(out: DataView, at: number, entries: number): number {
    const bits = Math.max(32 - Math.clz32(entries - 1), 1);
    out.setUint8(at, bits);
    return entries === 1
      ? putRepeated(out, at + 1, 0, this.values)
      : putRun(out, at + 1, this.codes, this.values, bits);
  }
}
