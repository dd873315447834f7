// Writes a workbook as its rows come, in flat memory. Text is held inline, and no cell is ever a formula.
import { Zip, ZipDeflate } from 'fflate';
import { parseValue, typeOf } from '../expression/value.ts';
import { Failure } from '../finding/failure.ts';
import type { Plain } from '../store/store.ts';
import type { Sink } from './converter.ts';
import { escaped, FIRST_DAY, LONGEST_TEXT, MOST_ROWS } from './excel.ts';

export interface RowSheet {
  readonly name: string;
  /** A column's `type` is `number`, `date`, or anything else for text. */
  readonly columns: readonly { readonly label: string; readonly type: string }[];
  readonly pages: AsyncIterable<readonly (readonly Plain[])[]>;
}

const OFFICE = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${OFFICE}/spreadsheetml/2006/main"`;
const RELATED = `${OFFICE}/officeDocument/2006/relationships`;
/** Excel's number for 1 January 1970. */
const EPOCH = 25_569;
const EXACT_DIGITS = 15;

/** A cell's style is its place here, after the plain one and the heading's. */
const FORMATS = ['yyyy-mm-dd', '0', ...Array.from({ length: EXACT_DIGITS }, (_, at) => `0.${'0'.repeat(at + 1)}`)];
const [HEADING, DATE, WHOLE] = [1, 2, 3];

const STYLES = `<styleSheet ${MAIN}>
<numFmts>${FORMATS.map((format, at) => `<numFmt numFmtId="${164 + at}" formatCode="${format}"/>`).join('')}</numFmts>
<fonts><font/><font><b/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders>
<cellXfs><xf/><xf fontId="1" applyFont="1"/>${FORMATS.map((_, at) => `<xf numFmtId="${164 + at}" applyNumberFormat="1"/>`).join('')}</cellXfs>
</styleSheet>`;

const xmlText = (text: string): string => escaped(text).replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const tooLarge = (fault: string): Failure => new Failure('refused', `${fault}; export to csv instead`);

/** What follows a cell's place. A value that Excel would alter goes in as text. */
function cellXml(value: NonNullable<Plain>, type: string, style = 0): string {
  if (typeof value === 'boolean') return `t="b"><v>${Number(value)}</v>`;
  const text = String(value);
  const day = type === 'date' ? parseValue(text, typeOf('date')) : undefined;
  if (typeof day === 'number' && day >= FIRST_DAY) return `s="${DATE}"><v>${day + EPOCH}</v>`;
  const [, whole, fraction = ''] = (type === 'number' && /^-?(\d+)(?:\.(\d+))?$/.exec(text)) || [];
  if (whole && whole.length + fraction.length <= EXACT_DIGITS) return `s="${WHOLE + fraction.length}"><v>${text}</v>`;
  if (text.length > LONGEST_TEXT) throw tooLarge('an Excel cell holds 32,767 characters, and a value has more');
  return `s="${style}" t="inlineStr"><is><t xml:space="preserve">${xmlText(text)}</t></is>`;
}

const lettersOf = (column: number): string =>
  (column < 26 ? '' : lettersOf(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

async function* sheetXml({ name, columns, pages }: RowSheet): AsyncIterable<string> {
  const letters = columns.map((_, at) => lettersOf(at));
  let number = 0;
  const rowXml = (cells: readonly (string | null)[]): string => {
    if (number++ > MOST_ROWS) throw tooLarge(`an Excel sheet holds 1,048,575 rows, and ${name} has more`);
    const placed = cells.map((cell, at) => (cell === null ? '' : `<c r="${letters[at]}${number}" ${cell}</c>`));
    return `<row r="${number}">${placed.join('')}</row>`;
  };
  const widths = columns.map(
    ({ label }, at) =>
      `<col min="${at + 1}" max="${at + 1}" width="${Math.max(label.length + 2, 16)}" customWidth="1"/>`,
  );
  yield `<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/>`;
  yield `</sheetView></sheetViews><cols>${widths.join('')}</cols><sheetData>`;
  yield rowXml(columns.map(({ label }) => cellXml(label, 'text', HEADING)));
  for await (const rows of pages)
    yield rows
      .map((row) => rowXml(row.map((value, at) => (value === null ? null : cellXml(value, columns[at]!.type)))))
      .join('');
  yield '</sheetData></worksheet>';
}

/** Excel refuses a name that is long, comes twice, or has one of a few marks. */
function sheetNames(sheets: readonly RowSheet[]): string[] {
  const names = sheets.map(({ name }) =>
    name
      .replace(/[\\/?*[\]:'\p{Cc}]/gu, ' ')
      .trim()
      .slice(0, 27)
      .replace(/\p{Cs}/gu, ''),
  );
  const isAlone = (name: string): boolean =>
    names.filter((other) => other.toLowerCase() === name.toLowerCase()).length === 1;
  return names.map((name, at) => (name !== '' && isAlone(name) ? name : `${name} ${at + 1}`.trim()));
}

/** The files that say what the workbook holds. */
function frameOf(sheets: readonly RowSheet[]): Record<string, string> {
  const parts = [...sheets.map((_, at) => ['worksheet', `worksheets/sheet${at + 1}.xml`]), ['styles', 'styles.xml']];
  const relations = (targets: readonly string[][]): string => {
    const listed = targets.map(
      ([type, path], at) => `<Relationship Id="rId${at + 1}" Type="${RELATED}/${type}" Target="${path}"/>`,
    );
    return `<Relationships xmlns="${OFFICE}/package/2006/relationships">${listed.join('')}</Relationships>`;
  };
  const types = [['sheet.main', 'workbook.xml'], ...parts].map(
    ([type, path]) =>
      `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  const listed = sheetNames(sheets).map(
    (name, at) => `<sheet name="${xmlText(name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  );
  return {
    '[Content_Types].xml': `<Types xmlns="${OFFICE}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${types.join('')}</Types>`,
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATED}"><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations(parts),
    'xl/styles.xml': STYLES,
  };
}

export async function writeWorkbook(sheets: readonly RowSheet[], sink: Sink): Promise<void> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    ready.push(bytes);
  });
  const flush = (): Promise<void> => sink(Buffer.concat(ready.splice(0)));
  const add = async (path: string, pieces: AsyncIterable<string> | Iterable<string>): Promise<void> => {
    const file = new ZipDeflate(path, { level: 1 });
    zip.add(file);
    file.push(Buffer.from('<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'));
    for await (const piece of pieces) {
      file.push(Buffer.from(piece));
      await flush();
    }
    file.push(new Uint8Array(0), true);
  };
  for (const [path, text] of Object.entries(frameOf(sheets))) await add(path, [text]);
  for (const [at, sheet] of sheets.entries()) await add(`xl/worksheets/sheet${at + 1}.xml`, sheetXml(sheet));
  zip.end();
  await flush();
}
