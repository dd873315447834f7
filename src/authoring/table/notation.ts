// What a document's way of writing a type says, such as X(10), NUM(9,2), AN10 or CCYYMMDD.
import { checkDateFormat } from '../../contract/date-format.ts';
import { readPicture } from '../../contract/layout/picture.ts';
import { ExpressionError } from '../../expression/tree.ts';

type Family = 'text' | 'number' | 'money' | 'date' | 'time' | 'timestamp' | 'flag';

export interface Notation {
  readonly family?: Family;
  readonly width?: number;
  readonly scale?: number;
  /** A numeric COBOL picture, which says everything. */
  readonly picture?: string;
  readonly usage?: 'packed' | 'binary';
}

const FAMILIES: readonly (readonly [Family, RegExp])[] = [
  ['timestamp', /^(date ?time|timestamp)$/],
  ['date', /^(date|dt|d)$/],
  ['time', /^(time|tm)$/],
  ['flag', /^(bool(ean)?|flag|y\/n)$/],
  ['money', /^(curr(ency)?|money|amount|amt|dec(imal)?)$/],
  ['number', /^(n|9|num(eric|ber)?|int(eger)?|digits?|zoned)$/],
  ['text', /^(a|an|ans|a\/n|x|c|n?(var)?char2?|character|text|string|alpha|alpha-? ?num(eric)?|alphameric)$/],
];
const SIZED = /^(?:(\d+) ?)?([a-z][a-z/ -]*?2?|9)? ?(?:\((\d+)(?:[,.] ?(\d+))?\)|(\d+)(?:[,.v](\d+))?|[(@].*)?$/;
const MASK =
  /(?<![a-z])(?:(?:CC)?YY(?:YY)?|MON|MMM?|DDD?|HH(?:24)?|MI|NN|SS)(?:[-/.: T]?(?:(?:CC)?YY(?:YY)?|MON|MMM?|DDD?|HH(?:24)?|MI|NN|SS))+(?![a-z])/i;

function pictureIn(text: string, usage: Notation['usage']): Notation | undefined {
  const picture = text.toUpperCase();
  if (!/^(?:[SXAZ9V.+-](?:\(\d{1,5}\))?){2,}$|^[XA9Z]\(\d{1,5}\)$/.test(picture) || /^[-+.]+$/.test(picture))
    return undefined;
  try {
    const { type, width, scale } = readPicture(picture, { usage });
    return type === 'text' ? { family: 'text', width } : { family: 'number', width, scale, picture, usage };
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

export function notationOf(written: string): Notation | undefined {
  const [storage = ''] = /\b(comp(utational)?(-[345])?|packed( decimal)?|binary)\b/i.exec(written) ?? [];
  const usage = storage ? (/3|packed/i.test(storage) ? 'packed' : 'binary') : undefined;
  const text = written
    .replace(storage, '')
    .replace(/^pic(ture)?\b/i, '')
    .trim()
    .replace(/\.$/, '')
    .toLowerCase();
  const pictured = pictureIn(text.replaceAll(' ', ''), usage);
  if (pictured) return pictured;
  const mask = dateMaskIn(text);
  if (mask) return { family: mask.kind };
  const [, before, word = '', inside, insideScale, after, afterScale] = SIZED.exec(text) ?? [];
  const [family] = FAMILIES.find(([, words]) => words.test(text === '9' ? text : word.trim())) ?? [];
  if (!family) return usage ? { family: 'number', usage } : undefined;
  const [width, scale] = [text === '9' ? undefined : (inside ?? after ?? before), insideScale ?? afterScale];
  return { family, usage, width: Number(width) || undefined, scale: scale ? Number(scale) : undefined };
}

/** A mask such as DD/MM/CCYY or HHMMSS, as a layout's `format`. */
export function dateMaskIn(text: string): { kind: 'date' | 'time' | 'timestamp'; format: string } | undefined {
  const [mask] = MASK.exec(text) ?? [];
  if (!mask) return undefined;
  const [day = '', clock] = mask.toUpperCase().split(/HH(?:24)?/);
  const date = day
    .replace('CCYY', 'YYYY')
    .replaceAll('Y', 'y')
    .replace('MON', 'MMM')
    .replace(/(?<!D)DD(?!D)/, 'dd')
    .replace('T', "'T'");
  const format = date + (clock === undefined ? '' : `HH${clock.replace(/MM|MI|NN/, 'mm').replace('SS', 'ss')}`);
  const kind = clock === undefined ? 'date' : day ? 'timestamp' : 'time';
  try {
    checkDateFormat(format, kind);
    return { kind, format };
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}
