import type { Plain } from '../store/store.ts';
import { putText } from './csv.ts';

const [COMMA, NEWLINE] = [0x2c, 0x0a];

/** Lines of CSV in UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe before it. */
export function csvLines(rows: readonly (readonly Plain[])[]): Uint8Array {
  const cells = rows.map((row) => row.map((value) => (value === null ? null : Buffer.from(String(value)))));
  const out = new Uint8Array(cells.flat().reduce((room, cell) => room + 2 * (cell?.length ?? 0) + 4, 0));
  let at = 0;
  for (const row of cells) {
    for (const cell of row) {
      if (cell) at = putText(out, at, cell, 0, cell.length);
      out[at++] = COMMA;
    }
    out[at - 1] = NEWLINE;
  }
  return out.subarray(0, at);
}
