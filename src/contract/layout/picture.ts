import { ExpressionError } from '../../expression/tree.ts';
import type { ItemSource } from './field-schema.ts';

export type Pictured = Pick<ItemSource, 'type' | 'scale' | 'precision' | 'point' | 'sign' | 'pad'> & {
  readonly width: number;
  readonly signApart?: boolean;
};

const NUMBER = /^(?<lead>S|\++|-+)?(?<whole>Z*9*)(?:(?<point>[V.])(?<fraction>9*))?(?<trail>[+-])?$/;

function binaryWidth(digits: number): number {
  return digits <= 4 ? 2 : digits <= 9 ? 4 : 8;
}

/** The keys that a COBOL picture stands for. `usage` and `sign` are the field's own, and change its width. */
export function readPicture(picture: string, { usage = 'text', sign: ownSign }: ItemSource): Pictured {
  const spelt = picture
    .toUpperCase()
    .replace(/(.)\((\d{1,5})\)/g, (_, symbol: string, times: string) => symbol.repeat(Number(times)));
  if (/^[XA9]+$/.test(spelt) && /[XA]/.test(spelt)) return { type: 'text', width: spelt.length };

  const { lead = '', whole = '', point, fraction = '', trail } = NUMBER.exec(spelt)?.groups ?? {};
  const floating = Math.max(lead.length - 1, 0);
  const precision = floating + whole.length + fraction.length;
  if (precision === 0 || (lead && trail)) {
    throw new ExpressionError('expected a picture such as X(10), 9(6), S9(5)V99, 9(11).99, Z(5)9 or +9(7)', 0);
  }
  const signs: Record<string, ItemSource['sign']> = { S: 'overpunch', '+': 'leading', '-': 'optional' };
  const pictured = trail ? (trail === '+' ? 'trailing' : 'trailing-minus') : (signs[lead.charAt(0)] ?? 'none');
  const sign = ownSign ?? pictured;
  const ownColumn = pictured !== 'none' && sign !== 'none' && !sign.endsWith('overpunch');
  const shown = precision + Number(point === '.') + Number(ownColumn);
  return {
    type: fraction ? 'decimal' : 'integer',
    scale: fraction.length,
    precision,
    point: point === '.' ? 'exact' : 'implied',
    sign,
    signApart: lead.length === 1 && lead !== 'S',
    pad: floating || whole.startsWith('Z') ? ' ' : '0',
    width: usage === 'packed' ? (precision >> 1) + 1 : usage === 'text' ? shown : binaryWidth(precision),
  };
}
