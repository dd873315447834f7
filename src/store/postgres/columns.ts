// A result as columns of text. Binary COPY frames each value by its length, so none is unescaped or made a string.
import type pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { type ColumnPage, EMPTY, HEAP } from '../../codec/batch.ts';
import { typeOf } from '../../expression/value.ts';

/** The signature, the flags and the length of an extension that never comes. */
const HEADER_BYTES = 19;
const TRAILER_BYTES = 2;

/** Calls `visit` for each value, with a length of -1 for null, and gives the number of rows. */
function scan(bytes: Buffer, width: number, visit?: (row: number, place: number, at: number, length: number) => void) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  let row = 0;
  for (let at = HEADER_BYTES; at < bytes.length - TRAILER_BYTES; row++) {
    at += 2;
    for (let place = 0; place < width; place++) {
      const length = view.getInt32(at);
      visit?.(row, place, at + 4, length);
      at += 4 + Math.max(length, 0);
    }
  }
  return row;
}

export async function copyColumns(client: pg.PoolClient, values: readonly string[], from: string): Promise<ColumnPage> {
  const texts = values.map((value) => `cast(${value} as text)`).join(', ');
  const pieces = await client.query(copyTo(`copy (select ${texts} from ${from}) to stdout (format binary)`)).toArray();
  const bytes = Buffer.concat(pieces);
  const count = scan(bytes, values.length);
  const columns = values.map(() => {
    const numbers = new Float64Array(count);
    return {
      type: typeOf('text'),
      states: new Uint8Array(count),
      numbers,
      spans: new Int32Array(numbers.buffer),
      bytes,
    };
  });
  scan(bytes, values.length, (row, place, at, length) => {
    const { states, spans } = columns[place]!;
    states[row] = length < 0 ? EMPTY : HEAP;
    spans[2 * row] = at;
    spans[2 * row + 1] = at + length;
  });
  return { count, columns };
}
