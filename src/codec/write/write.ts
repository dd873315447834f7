import type { Layout } from '../../contract/model.ts';
import type { Batch } from '../batch.ts';
import { decodeWith } from '../decode.ts';
import { plainDialect } from '../dialect.ts';
import { fill, inputOf, prefixed } from '../input.ts';
import { Pool } from '../pool.ts';
import type { Report } from '../report.ts';
import type { Fault } from '../types/field-type.ts';
import { nameFor } from './name.ts';
import { plainLayout } from './plain-layout.ts';
import { RowsDecoder } from './rows-decoder.ts';
import { type WriteOptions, writeBatches } from './writer.ts';

/** JSONL bytes. They are asked for again where the name, or a total in a header, must be known first. */
export type Rows = () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const BOM = Buffer.from('\uFEFF');
const decoders = new Pool<RowsDecoder>(2);

async function* batchesOf(layout: Layout, rows: Rows, batchBytes?: number): AsyncGenerator<Batch> {
  const plain = plainLayout(layout);
  const dialect = plainDialect(plain);
  const decoder = decoders.take(layout, '', () => new RowsDecoder(layout));
  const bytes = rows();
  const pieces = Symbol.asyncIterator in bytes ? bytes[Symbol.asyncIterator]() : bytes[Symbol.iterator]();
  try {
    const input = inputOf(pieces);
    const opening = Buffer.alloc(BOM.length);
    const length = await fill(input, opening, 0, opening.length);
    const stretch = {
      dialect,
      values: true,
      file: {},
      start: 0,
      line: 1,
      stop: Number.POSITIVE_INFINITY,
      guessed: false,
      batchBytes,
    };
    yield* decodeWith(
      decoder,
      plain,
      stretch,
      opening.equals(BOM) ? input : prefixed(opening.subarray(0, length), input),
    );
  } finally {
    decoders.give(layout, '', decoder);
    await pieces.return?.();
  }
}

/** The name that the layout's template gives these rows. `given` has values for its fields, in their plain form. */
export async function nameOfRows(
  layout: Layout,
  rows: Rows,
  given: Readonly<Record<string, string>> = {},
): Promise<string | Fault> {
  const batches = batchesOf(layout, rows);
  const { value: first } = await batches.next();
  await batches.return(undefined);
  return nameFor(layout, first!, given);
}

/** As `writeBatches`, from JSONL. */
export function writeRows(
  layout: Layout,
  name: string,
  rows: Rows,
  keep: (bytes: Buffer) => unknown,
  options: WriteOptions & { readonly batchBytes?: number } = {},
): Promise<Report> {
  return writeBatches(layout, name, () => batchesOf(layout, rows, options.batchBytes), keep, options);
}
