// A worksheet's XML. Text is held inline, and no cell is ever a formula.
import { parseValue, typeOf } from '../../expression/value.ts';
import { Failure } from '../../finding/failure.ts';
import type { Plain } from '../../store/store.ts';

export type Row = readonly Plain[];

export interface SheetColumn {
  readonly label: string;
  /** `number`, `date`, or anything else for text. */
  readonly type: string;
}

/** How to word a refusal of what Excel cannot hold. */
interface Refusals {
  readonly advice: string;
  placeOf(row: Row, number: number): string;
}

export const OFFICE = 'http://schemas.openxmlformats.org';
export const MAIN = `xmlns="${OFFICE}/spreadsheetml/2006/main"`;
/** A sheet has 1,048,576, and the header takes one. */
const MOST_ROWS = 1_048_575;
const LONGEST_TEXT = 32_767;
/** Excel counts a 29 February 1900, so its days are right only from 1 March. */
const FIRST_DAY = -25_508;
/** Excel's number for 1 January 1970. */
const EPOCH = 25_569;
const EXACT_DIGITS = 15;

/** A cell's style is its place here, after the plain one and the heading's. */
const FORMATS = ['yyyy-mm-dd', '0', ...Array.from({ length: EXACT_DIGITS }, (_, at) => `0.${'0'.repeat(at + 1)}`)];
const [HEADING, DATE, WHOLE] = [1, 2, 3];

export const STYLES = `<styleSheet ${MAIN}>
<numFmts>${FORMATS.map((format, at) => `<numFmt numFmtId="${164 + at}" formatCode="${format}"/>`).join('')}</numFmts>
<fonts><font/><font><b/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders>
<cellXfs><xf/><xf fontId="1" applyFont="1"/>${FORMATS.map((_, at) => `<xf numFmtId="${164 + at}" applyNumberFormat="1"/>`).join('')}</cellXfs>
</styleSheet>`;

/** Excel reads `_x0041_` as `A`, and that is also the only way to hold what XML cannot. */
const UNWRITABLE = /_(?=x[\da-f]{4}_)|(?![\t\n])[\p{Cc}\ufffe\uffff]/giu;

export function xmlText(text: string): string {
  if (!/[^ !#-%'-;=?-^`-~]/.test(text)) return text;
  return text
    .replace(UNWRITABLE, (character) => `_x${character.charCodeAt(0).toString(16).padStart(4, '0')}_`)
    .replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** What follows a cell's place. A value that Excel would alter goes in as text. */
function cellXml(value: NonNullable<Plain>, type: string, style = 0): string {
  if (typeof value === 'boolean') return `t="b"><v>${Number(value)}</v>`;
  const text = String(value);
  const day = type === 'date' ? parseValue(text, typeOf('date')) : undefined;
  if (typeof day === 'number' && day >= FIRST_DAY) return `s="${DATE}"><v>${day + EPOCH}</v>`;
  const [, whole, fraction = ''] = (type === 'number' && /^-?(\d+)(?:\.(\d+))?$/.exec(text)) || [];
  if (whole && whole.length + fraction.length <= EXACT_DIGITS) return `s="${WHOLE + fraction.length}"><v>${text}</v>`;
  return `s="${style}" t="inlineStr"><is><t xml:space="preserve">${xmlText(text)}</t></is>`;
}

const lettersOf = (column: number): string =>
  (column < 26 ? '' : lettersOf(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

export class Sheet {
  readonly #name: string;
  readonly #columns: readonly SheetColumn[];
  readonly #letters: readonly string[];
  readonly #refusals: Refusals;
  /** The number of the last row, counting the heading. */
  #last = 1;

  constructor(name: string, columns: readonly SheetColumn[], refusals: Refusals) {
    this.#name = name;
    this.#columns = columns;
    this.#letters = columns.map((_, at) => lettersOf(at));
    this.#refusals = refusals;
  }

  opening(): string {
    const widths = this.#columns.map(
      ({ label }, at) =>
        `<col min="${at + 1}" max="${at + 1}" width="${Math.max(label.length + 2, 16)}" customWidth="1"/>`,
    );
    const heading = this.#placed(
      this.#columns.map(({ label }) => cellXml(label, 'text', HEADING)),
      1,
    );
    return (
      `<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/>` +
      `</sheetView></sheetViews><cols>${widths.join('')}</cols><sheetData>${heading}`
    );
  }

  rows(rows: readonly Row[]): string {
    if (this.#last - 1 + rows.length > MOST_ROWS)
      throw this.#tooLarge(`an Excel sheet holds 1,048,575 rows, and ${this.#name} has more`);
    return rows.map((row) => this.#row(row, ++this.#last)).join('');
  }

  closing(): string {
    return '</sheetData></worksheet>';
  }

  #row(row: Row, number: number): string {
    const cells = this.#columns.map(({ label, type }, at) => {
      const value = row[at] ?? null;
      if (typeof value !== 'string' || value.length <= LONGEST_TEXT)
        return value === null ? null : cellXml(value, type);
      const place = this.#refusals.placeOf(row, number);
      throw this.#tooLarge(`an Excel cell holds 32,767 characters, and ${label} ${place} has more`);
    });
    return this.#placed(cells, number);
  }

  #placed(cells: readonly (string | null)[], number: number): string {
    const placed = cells.map((cell, at) => (cell === null ? '' : `<c r="${this.#letters[at]}${number}" ${cell}</c>`));
    return `<row r="${number}">${placed.join('')}</row>`;
  }

  #tooLarge(fault: string): Failure {
    return new Failure('refused', `${fault}; ${this.#refusals.advice}`);
  }
}
