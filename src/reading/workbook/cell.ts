// One cell of a sheet, as the text that the delimited reader takes for it.
import { typedCell, untypedCell } from '../../codec/types/cell-mark.ts';
import { plainDigits } from '../../codec/types/loose-number.ts';
import { SOUND_DIGITS, shownDigits } from '../../codec/types/sheet-number.ts';
import { typeOf, valueText } from '../../expression/value.ts';
import type { Book } from './book.ts';
import { GENERAL, type NumberFormat } from './formats.ts';
import { unescaped } from './strings.ts';

export interface Cell {
  /** Such as C7. */
  readonly place?: string;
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
const DATE = typeOf('date');
/** A number as it would be written plainly, as most are saved. */
const PLAIN = /^(?!-0$)-?(?:0|[1-9]\d*)(?:\.\d*[1-9])?$/;

const padded = (number: number, width: number): string => String(Math.floor(number)).padStart(width, '0');

function clock(milliseconds: number): string {
  const [seconds, fraction] = [milliseconds / 1000, milliseconds % 1000];
  const whole = `${padded(seconds / 3600, 2)}:${padded((seconds / 60) % 60, 2)}:${padded(seconds % 60, 2)}`;
  return fraction ? `${whole}.${padded(fraction, 3)}` : whole;
}

/** Undefined for a number that a sheet cannot show as a date. */
function momentCell(serial: number, { shows }: NumberFormat, from1904: boolean): string | undefined {
  const milliseconds = Math.round(serial * DAY);
  const [day, time] = [Math.floor(milliseconds / DAY), milliseconds % DAY];
  const date = day - EPOCH[from1904 ? 1904 : 1900] + Number(!from1904 && day < LEAP_DAY);
  if (serial < 0 || date > LAST_DAY) return undefined;
  if (shows === 'duration' || (day === 0 && (shows === 'time' || !from1904)))
    return typedCell('moment', clock(milliseconds));
  const iso = !from1904 && day === LEAP_DAY ? '1900-02-29' : valueText(date, DATE);
  return typedCell(shows === 'part-date' ? 'part-date' : 'moment', time ? `${iso}T${clock(time)}` : iso);
}

/** Excel prints a binary number to 17 digits, as 7.0095000000000001. Digits that are no such print are kept. */
function withoutPrint(digits: string): string {
  const count = digits.replace(/^[-0.]+|\./g, '').length;
  const isPrint = count > SOUND_DIGITS && count <= 100 && plainDigits(Number(digits).toPrecision(count)) === digits;
  return isPrint ? plainDigits(String(Number(digits)))! : digits;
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
  const written = PLAIN.test(saved) ? saved : plainDigits(saved);
  if (written === undefined) return typedCell('error', saved);
  const format = book.formats[style] ?? GENERAL;
  const moment = format.shows === 'number' ? undefined : momentCell(Number(saved), format, book.from1904);
  if (moment) return moment;
  const isShort = written.length <= SOUND_DIGITS;
  const digits = isShort ? written : withoutPrint(written);
  const plain = isShort ? digits : shownDigits(digits);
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
