// One row of a field table as a field of a layout.
import { formatWidth } from '../../contract/date-format.ts';
import { namesCode } from '../names.ts';
import type { Keys } from '../sketch.ts';
import { dateMaskIn, type Notation, notationOf } from './notation.ts';
import type { Said } from './rows.ts';
import { codesIn, decimalsIn, exampleIn, wordsOf } from './wording.ts';

type Typed = [keys: Keys, guess?: string];

const MOST_DIGITS = 38;

function moment(said: Said, kind: 'date' | 'time' | 'timestamp', width: number | undefined): Typed {
  if (width === undefined)
    return [{ type: kind }, `The table gives no format, so it is read as ISO 8601. Set \`format\` if it is not.`];
  const usual = {
    date: { 8: 'yyyyMMdd' },
    time: { 4: 'HHmm', 6: 'HHmmss' },
    timestamp: { 12: 'yyyyMMddHHmm', 14: 'yyyyMMddHHmmss' },
  };
  const format = (usual[kind] as Record<number, string>)[width];
  const example = exampleIn(said);
  const yearIsLast = kind === 'date' && example !== undefined && !/^(19|20)\d\d[01]\d[0-3]\d$/.test(example);
  if (!format || yearIsLast)
    return [
      { width },
      `The table does not say how this ${kind} is written, so it is kept as text. Set \`type: ${kind}\` and a \`format\`, such as ddMMyy or MM/dd/yyyy.`,
    ];
  return [
    { type: kind, format },
    `The table gives no format. ${kind === 'time' ? 'The hour' : 'The year, then the month, then the day,'} is taken to come first.`,
  ];
}

function number(said: Said, name: string, notation: Notation, width: number | undefined): Typed {
  const { picture, usage, family } = notation;
  const words = wordsOf(said);
  const scale = notation.scale || (decimalsIn(said) ?? (family === 'money' ? 2 : 0));
  if (!scale && !usage && !/^[S+-]/.test(picture ?? '') && (namesCode(name) || Number(width) > MOST_DIGITS))
    return [
      { width, pattern: width ? `\\d{${width}}` : '\\d+' },
      'These digits are taken for a code, and kept as text with their leading zeros.',
    ];
  if (picture && (notation.width === width || !width) && scale === notation.scale)
    return [width ? { picture, usage } : { type: scale ? 'decimal' : 'integer', scale: scale || undefined }];
  const sized: Keys = scale ? { type: 'decimal', scale } : { type: 'integer' };
  if (!width || usage) return [{ ...sized, width, usage }];
  const hasPoint =
    scale > 0 &&
    !/implied|assumed|no (decimal )?point|pence|cents/i.test(words) &&
    /\d\.\d|explicit|(with|including) (a |the )?(decimal )?point/i.test(words.replace(said.type ?? '', ''));
  const isSigned = /\bsigned\b|negative|leading sign/i.test(words) && !/unsigned|no sign|never negative/i.test(words);
  const whole = width - scale - Number(hasPoint) - Number(isSigned);
  if (whole < 1 || width > MOST_DIGITS)
    return [{ width }, `${scale} decimals do not suit ${width} positions, so it is kept as text.`];
  const blankFilled = /(space|blank)[- ](filled|padded)|leading (spaces|blanks)/i.test(words);
  const digits = blankFilled && whole > 1 ? `Z(${whole - 1})9` : `9(${whole})`;
  const made = `${isSigned ? '+' : ''}${digits}${scale ? `${hasPoint ? '.' : 'V'}${'9'.repeat(scale)}` : ''}`;
  const doubts = [
    picture && notation.width !== width && `Its picture, ${picture}, does not take ${width} positions.`,
    scale > 0 &&
      !hasPoint &&
      !/implied/i.test(words) &&
      `It is taken to have ${scale} decimals, with no point written.`,
    isSigned && 'Its sign is taken to come first.',
  ];
  return [{ picture: made }, doubts.filter(Boolean).join(' ') || undefined];
}

/** The keys that give a field its type and its width. With no width, the file is delimited. */
export function typed(said: Said, name: string, width: number | undefined): Typed {
  const notation = notationOf(said.type ?? '') ?? notationOf(said.type?.split(' ')[0] ?? '') ?? {};
  const mask = dateMaskIn(wordsOf(said)) ?? dateMaskIn(said.name ?? '');
  if (mask && (width === undefined || formatWidth(mask.format) === width))
    return [{ type: mask.kind, format: mask.format }];
  const byName = notation.scale ? undefined : /(?:^|_)(date|time)$/.exec(name)?.[1];
  const family = byName && !/date|time/.test(notation.family ?? '') ? (byName as 'date' | 'time') : notation.family;
  if (family === 'date' || family === 'time' || family === 'timestamp') return moment(said, family, width);
  if (family === 'flag' && (width ?? 1) === 1) return [{ type: 'flag' }, 'It is taken to be Y or N.'];
  const codes = codesIn(said);
  if (codes.length > 1 && codes.every((code) => code.length <= (width ?? code.length)))
    return [{ width, codes }, 'Its description is taken to list every code.'];
  if (family === 'number' || family === 'money') return number(said, name, notation, width);
  return [{ width }, said.type && !family ? `The type "${said.type}" is not known, so it is kept as text.` : undefined];
}
