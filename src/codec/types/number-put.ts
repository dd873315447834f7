import type { Field } from '../../contract/model.ts';
import { type Code, js, nothing } from '../../expression/code.ts';
import { decimalMarkOf, type Habits } from '../dialect.ts';
import { MAX_RUN } from './pairs.ts';

const POWERS = Float64Array.from({ length: 39 }, (_, exponent) => 10 ** exponent);

/** Writes `count` digits that end before `end`, and gives what is left of the number. */
export function putDigits(out: Buffer, end: number, count: number, value: number): number {
  let left = value;
  let at = end - 1;
  for (; at >= end - count && left > 0; at--) {
    const rest = left < 2 ** 31 ? ((left | 0) / 10) | 0 : Math.floor(left / 10);
    out[at] = 48 + (left - rest * 10);
    left = rest;
  }
  for (; at >= end - count; at--) out[at] = 48;
  return left;
}

function digitCount(value: number): number {
  let count = 1;
  while (value >= POWERS[count]!) count++;
  return count;
}

export function numberPut({ type, spelling }: Field, habits: Habits, width?: number): Code | undefined {
  const { sign, pad, align } = spelling;
  if (spelling.usage !== 'text' || spelling.signApart || (sign !== 'none' && sign !== 'optional' && sign !== 'leading'))
    return undefined;
  const decimals = spelling.point === 'implied' ? 0 : type.scale;
  const zeros = width !== undefined && pad === '0';
  const fraction = js`size = ${putDigits}(out, at + length, ${decimals}, size); out[at + length - ${decimals + 1}] = ${decimalMarkOf(habits).charCodeAt(0)};`;
  return js`let size = v < 0 ? 0 - v : v;
    if (size >= ${10 ** Math.min(type.precision, MAX_RUN)} || (${sign === 'none'} && v < 0)) break fast;
    const signs = v < 0 || ${sign === 'leading'} ? 1 : 0, tail = ${decimals ? decimals + 1 : 0};
    let length = signs + Math.max(${digitCount}(size) - ${decimals}, 1) + tail;
    if (length > ${width ?? 99}) break fast;
    ${zeros ? js`length = ${width};` : nothing}
    ${width === undefined || zeros ? nothing : js`for (let i = 0; i < ${width}; i++) out[o + i] = ${pad.charCodeAt(0)};`}
    const at = ${width !== undefined && align === 'right' ? js`o + ${width} - length` : js`o`};
    ${decimals ? fraction : nothing}
    ${putDigits}(out, at + length - tail, length - tail - signs, size);
    if (signs) out[at] = v < 0 ? 45 : 43;
    o += ${width ?? js`length`};`;
}
