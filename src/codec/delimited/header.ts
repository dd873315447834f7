import { charsetNamed } from '../../contract/charset.ts';
import { columnKey } from '../../contract/layout/locations.ts';
import type { DelimitedFraming, Field, Layout } from '../../contract/model.ts';
import { either } from '../../finding/nearest.ts';
import type { Column, Dialect } from '../dialect.ts';
import { locatedFields } from '../fields.ts';
import { printable } from '../judge/wording.ts';
import type { Opening } from '../opening.ts';
import { openingFault } from '../opening-fault.ts';
import { columnFindings } from './column-findings.ts';
import { Cursor } from './cursor.ts';
import { habitsShown } from './habits.ts';

const USUAL_SEPARATORS = [',', ';', '\t', '|'];
const MAX_TITLE_ROWS = 50;

interface Row {
  readonly cells: readonly string[];
  readonly line: number;
  readonly start: number;
  readonly end: number;
  readonly next: number;
  readonly nextLine: number;
}

/** The rows of the start of a file, up to `most`. `sample` has room for one more byte. */
function* rowsOf(sample: Buffer, start: number, layout: Layout, dialect: Dialect, most: number): Generator<Row> {
  const charset = charsetNamed(dialect.encoding)!;
  const cursor = new Cursor(layout.framing as DelimitedFraming, dialect, charset);
  Object.assign(cursor, { b: sample, end: sample.length - 1 });
  for (let [at, line, count] = [start, 0, 0]; at < cursor.end && count < most; count++) {
    const cells: string[] = [];
    const end = cursor.each(at, () =>
      cells.push((cursor.text(charset) ?? sample.toString('utf8', cursor.from, cursor.to)).trim()),
    );
    const next = cursor.pastRecord(end);
    const nextLine = dialect.rowsAreLines ? line + 1 : cursor.lines;
    yield { cells, line, start: at, end, next, nextLine };
    [at, line] = [next, nextLine];
  }
}

/** Finds the row that names the columns, under any title, and with it the separator and the file's habits. */
export function findHeader(
  data: Buffer,
  whole: boolean,
  opening: Opening,
  layout: Layout,
  separators?: readonly string[],
): Opening {
  const sample = Buffer.concat([data, Buffer.of(opening.dialect.newline)]);
  const fields = locatedFields(layout.records[0]!.items).filter((field) => !field.location.redefines);
  const byKey = new Map(fields.flatMap((field) => field.location.columns.map((column) => [columnKey(column), field])));
  const fieldsOf = (row: Row): (Field | undefined)[] => row.cells.map((cell) => byKey.get(columnKey(cell)));

  let best: { header: Row; above: Row[]; separator: string; score: number } | undefined;
  for (const separator of new Set(separators ?? [opening.dialect.separator, ...USUAL_SEPARATORS])) {
    const rows: Row[] = [];
    for (const row of rowsOf(sample, opening.start, layout, { ...opening.dialect, separator }, MAX_TITLE_ROWS)) {
      const score = new Set(fieldsOf(row).filter(Boolean)).size;
      if (score > (best?.score ?? 0)) best = { header: row, above: [...rows], separator, score };
      if (score === fields.length) break;
      rows.push(row);
    }
    if (best?.score === fields.length) break;
  }
  const refuse = (line: number, message: string): Opening => ({
    ...opening,
    findings: [openingFault('missing-header', message, opening.line + line)],
  });
  if (!best)
    return refuse(
      0,
      `No row names the columns, such as ${printable(either(fields.slice(0, 3).map((field) => field.location.columns[0]!)))}`,
    );

  const { header, above, separator } = best;
  const unquoted = sample.toString('latin1', header.start, header.end).replace(/"[^"]*"/g, '');
  if (unquoted.includes('\r'))
    return refuse(
      header.line,
      'The header row ends in CR, and later rows do not; save the file with one kind of line end',
    );
  const found = fieldsOf(header);
  const isData = ({ cells }: Row): boolean =>
    cells.filter(Boolean).length > Math.max(header.cells.length / 2, 1) &&
    cells.length === header.cells.length &&
    found.every((field, i) => field?.required !== true || cells[i]);
  const stray = above.find(isData);
  if (stray)
    return refuse(
      stray.line,
      `This row stands above the header, on line ${opening.line + header.line}, but looks like data and not like a title`,
    );

  const lastNamed = header.cells.findLastIndex(Boolean);
  const columns = found.map(
    (field, i): Column => (field ? { field: field.name! } : i > lastNamed ? 'unnamed' : 'unknown'),
  );
  const dialect = {
    ...opening.dialect,
    separator,
    columns,
    headerRow: sample.toString('latin1', header.start, header.end),
  };
  function* rows(): Generator<readonly string[]> {
    // A sample may end inside its last row, where 1,23 could be the start of 1,234.
    for (const { cells, end } of rowsOf(sample, header.next, layout, dialect, Number.POSITIVE_INFINITY))
      if (whole || end < data.length) yield cells;
  }
  return {
    dialect: { ...dialect, habits: habitsShown(layout, dialect, found, rows()) },
    start: Math.min(header.next, data.length),
    line: opening.line + header.nextLine,
    findings: columnFindings({ cells: header.cells, line: opening.line + header.line }, fields, found, layout, rows()),
  };
}
