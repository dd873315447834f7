import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import type { Room } from '../../codec/step.ts';
import type { Layout } from '../../contract/model.ts';
import { columnsOf, type Sink, type Table, type Writer } from '../table.ts';
import { Chunk } from './chunk.ts';
import type { Slices } from './encoder.ts';
import type { Metadata } from './schema.ts';

const MAGIC = Buffer.from('PAR1');
/** A row group is held until it is whole. It ends with the batch that takes it past either. */
const GROUP_ROWS = 1 << 18;
const GROUP_BYTES = 32 << 20;

export class ParquetWriter implements Writer<Slices> {
  readonly #sink: Sink;
  readonly #chunks: readonly Chunk[];
  readonly #groups: Metadata['row_groups'] = [];
  #unwritten: Uint8Array[] = [MAGIC];
  #offset = MAGIC.length;
  #rows = 0;

  constructor(layout: Layout, table: Table, sink: Sink) {
    this.#sink = sink;
    this.#chunks = columnsOf(layout, table).map((column) => new Chunk(column));
  }

  async add({ rows, slices }: Slices, room: Room): Promise<void> {
    for (const [at, chunk] of this.#chunks.entries()) chunk.add(room, slices[at]!, rows);
    this.#rows += rows;
    if (this.#rows < GROUP_ROWS && this.#chunks.reduce((sum, { bytes }) => sum + bytes, 0) < GROUP_BYTES) return;
    this.#closeGroup();
    await this.#flush();
  }

  async finish(): Promise<void> {
    if (this.#rows > 0) this.#closeGroup();
    const footer = new ByteWriter();
    writeMetadata(footer, {
      version: 1,
      created_by: 'waybill',
      schema: [{ name: 'schema', num_children: this.#chunks.length }, ...this.#chunks.map(({ element }) => element)],
      num_rows: this.#groups.reduce((sum, { num_rows }) => sum + num_rows, 0n),
      row_groups: this.#groups,
      metadata_length: 0,
    });
    this.#unwritten.push(footer.getBytes(), MAGIC);
    await this.#flush();
  }

  #closeGroup(): void {
    const group = { columns: [], total_byte_size: 0n, num_rows: BigInt(this.#rows) } as Metadata['row_groups'][number];
    for (const chunk of this.#chunks) {
      const { bytes, metadata } = chunk.close(this.#offset);
      group.columns.push({ file_offset: 0n, meta_data: metadata });
      group.total_byte_size += metadata.total_uncompressed_size;
      this.#offset += Number(metadata.total_compressed_size);
      this.#unwritten.push(...bytes);
    }
    this.#groups.push(group);
    this.#rows = 0;
  }

  #flush(): Promise<void> {
    return this.#sink(Buffer.concat(this.#unwritten.splice(0)));
  }
}
