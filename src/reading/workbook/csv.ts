// A sheet is read as the CSV that it would be saved as, with one record for each of its rows.
import { tooLong } from '../../codec/limits.ts';
import type { DelimitedFraming, Layout } from '../../contract/model.ts';
import type { Row } from './rows.ts';
import { Unreadable } from './unreadable.ts';

const PIECE_LENGTH = 1 << 16;
const forSheets = new WeakMap<Layout, Layout>();

export function sheetLayout(layout: Layout): Layout {
  if (!forSheets.has(layout)) {
    const framing: DelimitedFraming = {
      ...(layout.framing as DelimitedFraming),
      separator: ',',
      quote: '"',
      lineEnd: 'lf',
      terminator: undefined,
      shortRecords: 'allow',
    };
    forSheets.set(layout, { ...layout, encoding: 'utf-8', framing });
  }
  return forSheets.get(layout)!;
}

/** Rows with no header are filled out to the widest type, unless a field would take the filling for its text. */
function leastCells({ framing, records }: Layout): number {
  const takesRest = records.some(({ fields }) => fields.some(({ location }) => location.rest));
  return (framing as DelimitedFraming).header || takesRest ? 0 : Math.max(...records.map(({ items }) => items.length));
}

const csvCell = (text: string): string => (/[",\p{Cc}\uFEFF]/u.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** A sheet leaves out the empty cells at a row's end. They are put back, so that they read as empty and not as absent. */
export async function* csvOf(sheet: AsyncIterable<readonly Row[]>, layout: Layout): AsyncGenerator<Buffer> {
  const { header } = layout.framing as DelimitedFraming;
  let [width, last] = [leastCells(layout), 0];
  for await (const rows of sheet) {
    let text = '';
    for (const { number, cells } of rows) {
      const isTooLong = cells.reduce((sum, cell) => sum + cell.length, 0) > layout.limits.recordBytes;
      // Shared strings can make a few rows of a sheet into any amount of text.
      if (isTooLong || text.length > PIECE_LENGTH) {
        yield Buffer.from(text);
        text = '';
      }
      if (isTooLong) throw new Unreadable('too-long', tooLong('This row', layout), number);
      if (header) width = Math.max(width, cells.length);
      const filling = ','.repeat(Math.max(width - cells.length, 0));
      text += `${'\n'.repeat(number - last - 1)}${cells.map(csvCell).join()}${filling}\n`;
      last = number;
    }
    yield Buffer.from(text);
  }
}
