import { tooLong } from '../../codec/limits.ts';
import type { Book, Sheet } from './book.ts';
import { type Cell, cellText } from './cell.ts';
import { type Attributes, type Listener, parseInSteps } from './part.ts';
import { plainRow } from './plain.ts';
import { isRun } from './strings.ts';
import { Unreadable } from './unreadable.ts';

export interface Row {
  /** From 1. */
  readonly number: number;
  /** Up to the last that is not empty, with holes for those that are. */
  readonly cells: string[];
}

const MAX_ROWS = 1 << 20;
const MAX_COLUMNS = 1 << 14;
const [ZERO, NINE, BEFORE_A, LOWER_CASE] = [0x30, 0x39, 0x60, 0x20];

/** From 1: C7 is in column 3. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; at < reference.length; at++) {
    const code = reference.charCodeAt(at);
    if (code >= ZERO && code <= NINE) continue;
    const letter = (code | LOWER_CASE) - BEFORE_A;
    column = letter >= 1 && letter <= 26 ? 26 * column + letter : Number.NaN;
  }
  return column;
}

/** A row or a cell with no number of its own follows the one before. */
class RowListener implements Listener {
  readonly finished: Row[] = [];
  private readonly book: Book;
  private row: Row = { number: 0, cells: [] };
  private column = 0;
  /** Of the row's text so far, without its shared strings. */
  private length = 0;
  private cell?: Cell;

  constructor(book: Book) {
    this.book = book;
  }

  readonly shortcut = {
    element: 'row',
    parent: 'sheetData',
    take: (text: string, from: number): number => {
      let at = from;
      for (let row = plainRow(text, at); row; row = plainRow(text, at)) {
        this.openRow(row.place);
        for (const cell of row.cells) {
          this.openCell(cell.place);
          this.count(cell.value ?? '');
          this.closeCell(cell);
        }
        this.closeRow();
        at = row.end;
      }
      return at;
    },
  };

  open(name: string, { r: place, t: type = 'n', s: style = '0' }: Attributes, parent: string): void {
    if (name === 'row' && parent === 'sheetData') this.openRow(place);
    if (name !== 'c' || parent !== 'row') return;
    this.openCell(place);
    this.cell = { place, type, style: Number(style), formula: false, value: undefined };
  }

  close(name: string, text: string, parent: string): void {
    const { cell } = this;
    if (name === 'row') this.closeRow();
    if (!cell) return;
    if (name === 'f') cell.formula = true;
    else if (name === 'v' || isRun(name, parent)) {
      this.count(text);
      cell.value = (cell.value ?? '') + text;
    } else if (name === 'c') {
      this.closeCell(cell);
      this.cell = undefined;
    }
  }

  private openRow(place?: string): void {
    const number = Number(place ?? this.row.number + 1);
    if (!(Number.isInteger(number) && number > this.row.number && number <= MAX_ROWS))
      throw new Error(`row ${place ?? number} is out of place`);
    this.row = { number, cells: [] };
    this.column = this.length = 0;
  }

  private openCell(place?: string): void {
    const column = place === undefined ? this.column + 1 : columnOf(place);
    if (!(column > this.column && column <= MAX_COLUMNS)) throw new Error(`cell ${place ?? column} is out of place`);
    this.column = column;
  }

  private count(text: string): void {
    const { zip } = this.book;
    this.length += text.length;
    if (this.length > zip.limits.recordBytes)
      throw new Unreadable('too-long', tooLong('This row', zip), this.row.number);
  }

  private closeCell(cell: Cell): void {
    const content = cellText(cell, this.book);
    if (content !== '') this.row.cells[this.column - 1] = content;
  }

  private closeRow(): void {
    if (this.row.cells.length > 0) this.finished.push(this.row);
  }
}

/** The rows that are not empty, a few at a time. */
export async function* rowsOf(book: Book, { part }: Sheet): AsyncGenerator<Row[]> {
  const listener = new RowListener(book);
  for await (const _ of parseInSteps(book.zip, part, 'sheetBytes', listener)) yield listener.finished.splice(0);
}
