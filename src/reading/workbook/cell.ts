// One cell of a sheet, as the text that the delimited reader takes for it.
import { typedCell, untypedCell } from '../../codec/types/cell-mark.ts';
import { plainDigits } from '../../codec/types/loose-number.ts';
import { shownDigits } from '../../codec/types/sheet-number.ts';
import type { Book } from './book.ts';
import { GENERAL, type NumberFormat } from './formats.ts';
import { unescaped } from './strings.ts';

export interface Cell {
  readonly type: string;
  readonly style: number;
  formula: boolean;
  value?: string;
}

const DAY = 86_400_000;
/** The serial number of 1970-01-01. */
const EPOCH = { 1900: 25_569, 1904: 24_107 };
/** The 1900 system counts a 29 February 1900, which never was. */
const LEAP_DAY = 60;
const LAST_DAY = Date.UTC(9999, 11, 31) / DAY;

function clock(milliseconds: number): string {
  const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, '0');
  return hours + new Date(milliseconds).toISOString().slice(13, milliseconds % 1000 ? 23 : 19);
}

/** Undefined for a number that a sheet cannot show as a date. */
function momentCell(serial: number, { shows }: NumberFormat, from1904: boolean): string | undefined {
  const milliseconds = Math.round(serial * DAY);
  const [day, time] = [Math.floor(milliseconds / DAY), milliseconds % DAY];
  const date = day - EPOCH[from1904 ? 1904 : 1900] + Number(!from1904 && day < LEAP_DAY);
  if (serial < 0 || date > LAST_DAY) return undefined;
  if (shows === 'duration' || (day === 0 && (shows === 'time' || !from1904)))
    return typedCell('moment', clock(milliseconds));
  const iso = !from1904 && day === LEAP_DAY ? '1900-02-29' : new Date(date * DAY).toISOString().slice(0, 10);
  return typedCell(shows === 'part-date' ? 'part-date' : 'moment', time ? `${iso}T${clock(time)}` : iso);
}

/** Excel prints a binary number to 17 digits, as 7.0095000000000001. Digits that are no such print are kept. */
function digitsOf(saved: string): string | undefined {
  const digits = plainDigits(saved);
  const count = digits?.replace(/^[-0.]+|\./g, '').length ?? 0;
  const isPrint = count > 15 && count <= 100 && plainDigits(Number(saved).toPrecision(count)) === digits;
  return isPrint ? plainDigits(String(Number(saved))) : digits;
}

/** Fills out a number with the zeros and dashes of its format. No digit is dropped. */
function masked(digits: string, mask: string): string {
  const [, sign, whole = '', fraction = ''] = /^(-?)(\d+)\.?(\d*)$/.exec(digits)!;
  const [places = '', decimals = ''] = mask.split('.');
  const left = [...whole];
  const filled = [...places].reverse().map((place) => (place === '0' ? (left.pop() ?? '0') : place));
  const after = fraction.padEnd(decimals.length, '0');
  return `${sign}${left.join('')}${filled.reverse().join('')}${after && `.${after}`}`;
}

function numberCell(saved: string, { style, formula }: Cell, book: Book): string {
  const digits = digitsOf(saved);
  if (digits === undefined) return typedCell('error', saved);
  const format = book.formats[style] ?? GENERAL;
  const moment = format.shows === 'number' ? undefined : momentCell(Number(saved), format, book.from1904);
  if (moment) return moment;
  const plain = shownDigits(digits);
  const shown = format.shows === 'number' && format.mask ? masked(plain, format.mask) : plain;
  return /^\d{1,15}$/.test(shown) && plain === digits ? shown : typedCell(formula ? 'result' : 'number', shown, digits);
}

export function cellText(cell: Cell, book: Book): string {
  const { type, formula, value } = cell;
  if (value !== undefined && (type === 'str' || type === 'inlineStr')) return untypedCell(unescaped(value));
  const saved = value?.trim() ?? '';
  if (formula && (saved === '' || (saved === '0' && book.uncalculated))) return typedCell('unsaved', '=…');
  if (type === 'e') return typedCell('error', saved);
  if (saved === '') return '';
  if (type === 'b') return typedCell('flag', saved === '1' || saved === 'true' ? 'TRUE' : 'FALSE');
  if (type === 'd')
    return typedCell('moment', saved.replace(/^(1899-12-3[01])?T|(?<!1899-12-3[01])T00:00:00(\.0+)?Z?$|Z$/g, ''));
  if (type !== 's') return numberCell(saved, cell, book);
  const shared = book.strings[Number(saved)];
  if (shared === undefined) throw new Error(`it has no shared string ${saved}`);
  return untypedCell(shared);
}
