import type { Room } from '../../codec/step.ts';
import type { Exact } from '../../expression/exact.ts';
import type { Column } from '../table.ts';
import { Dictionary } from './dictionary.ts';
import { type Packed, Page, pack } from './page.ts';
import { endOf, FLAG, TEXT, widthOf } from './plain.ts';
import { type Element, elementOf, type Metadata } from './schema.ts';
import { MOST_ENTRIES, type Slice } from './slice.ts';

type ChunkMetadata = NonNullable<Metadata['row_groups'][number]['columns'][number]['meta_data']>;
type Bound = Exact | Buffer;

/** A page ends with the slice that takes it past either. */
const PAGE_ROWS = 1 << 14;
const PAGE_BYTES = 1 << 17;
/** Bounds stay in memory until the file ends, so longer text has none. */
const LONGEST_BOUND = 1024;

const FLAG_CODES = Int32Array.of(0, 1);
const renumbered = new Int32Array(MOST_ENTRIES);

const isBefore = (one: Bound, other: Bound): boolean =>
  typeof one === 'object' ? one.compare(other as Buffer) < 0 : one < (other as Exact);

/** One column of the row group that is being filled. Its slices' dictionaries are merged into one. */
export class Chunk {
  readonly element: Element;
  private readonly width: number;
  private readonly dictionary: Dictionary;
  private readonly page = new Page();
  private pages: Packed[] = [];
  private pageBytes = 0;
  private rows = 0;
  private nulls = 0;
  private least?: Bound;
  private most?: Bound;

  constructor(column: Column) {
    this.element = elementOf(column);
    this.width = widthOf(column.type);
    this.dictionary = new Dictionary(this.width);
  }

  /** What it holds, before compression. */
  get bytes(): number {
    return this.pageBytes + this.page.length + this.dictionary.length;
  }

  add(room: Room, slice: Slice, rows: number): void {
    const { page } = this;
    if (slice.values > 0) {
      const coded = slice.entries > 0;
      if (coded !== page.coded) this.closePage();
      page.coded = coded;
      if (this.width === FLAG) page.addCodes(room, slice, FLAG_CODES);
      else if (coded) page.addCodes(room, slice, this.merge(room.view, slice));
      else page.addPlain(room, slice);
      this.widen(this.boundOf(room, slice.least), this.boundOf(room, slice.most));
    }
    page.addRows(room, slice, rows);
    this.rows += rows;
    this.nulls += rows - slice.values;
    if (page.rows >= PAGE_ROWS || page.length >= PAGE_BYTES) this.closePage();
  }

  /** Gives the chunk's bytes, which will stand at `offset`, and starts the next. */
  close(offset: number): { bytes: Uint8Array[]; metadata: ChunkMetadata } {
    const { dictionary, rows, pages } = this;
    this.closePage();
    const coded = dictionary.count > 0;
    const header = { num_values: dictionary.count, encoding: 'PLAIN' } as const;
    const entries = dictionary.entries.bytes.subarray(0, dictionary.length);
    if (coded) pages.unshift(pack({ type: 'DICTIONARY_PAGE', dictionary_page_header: header }, entries));
    const stored = pages.map(({ header, body }) => header.length + body.length);
    const metadata: ChunkMetadata = {
      type: this.element.type!,
      encodings: coded ? ['PLAIN', 'RLE', 'RLE_DICTIONARY'] : ['PLAIN', 'RLE'],
      path_in_schema: [this.element.name],
      codec: 'SNAPPY',
      num_values: BigInt(rows),
      total_uncompressed_size: BigInt(pages.reduce((sum, { size }) => sum + size, 0)),
      total_compressed_size: BigInt(stored.reduce((sum, size) => sum + size, 0)),
      dictionary_page_offset: coded ? BigInt(offset) : undefined,
      data_page_offset: BigInt(offset + (coded ? stored[0]! : 0)),
      statistics: this.statistics(),
    };
    dictionary.clear();
    Object.assign(this, { pages: [], pageBytes: 0, rows: 0, nulls: 0, least: undefined, most: undefined });
    return { bytes: pages.flatMap(({ header, body }) => [header, body]), metadata };
  }

  private closePage(): void {
    if (this.page.rows === 0) return;
    const packed = this.page.close(this.dictionary.count, this.width === FLAG);
    this.pages.push(packed);
    this.pageBytes += packed.size;
  }

  private merge(view: DataView, slice: Slice): Int32Array {
    const { dictionary, width } = this;
    for (let at = slice.plain, code = 0; at < slice.end; code++) {
      const end = endOf(view, at, width);
      renumbered[code] = dictionary.codeOf(view, width === TEXT ? at + 4 : at, end);
      at = end;
    }
    return renumbered;
  }

  private boundOf(room: Room, value: Exact): Bound {
    if (this.width !== TEXT) return value;
    return room.bytes.subarray(Number(value) + 4, endOf(room.view, Number(value), TEXT));
  }

  private widen(least: Bound, most: Bound): void {
    const kept = (bound: Bound): Bound => (typeof bound === 'object' ? Buffer.from(bound) : bound);
    if (this.least === undefined || isBefore(least, this.least)) this.least = kept(least);
    if (this.most === undefined || isBefore(this.most, most)) this.most = kept(most);
  }

  private statistics(): ChunkMetadata['statistics'] {
    const told = (bound?: Bound): bigint | number | string | undefined => {
      if (typeof bound === 'object') return bound.length <= LONGEST_BOUND ? bound.toString() : undefined;
      // The library would scale a decimal that is given as a number.
      return bound !== undefined && this.element.converted_type === 'DECIMAL' ? BigInt(bound) : bound;
    };
    return { null_count: BigInt(this.nulls), min_value: told(this.least), max_value: told(this.most) };
  }
}
