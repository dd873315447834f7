// The fast path that writes a number.
import type { Field } from '../../contract/model.ts';
import { type Code, js, nothing } from '../../expression/code.ts';
import { decimalMarkOf, type Habits } from '../dialect.ts';
import { bytesAt, digitCount, digitsAt, putDigits, quotient } from './digits.ts';
import { MAX_RUN } from './pairs.ts';
import { OVERPUNCH } from './raw-number.ts';

const PUNCHES = Buffer.from(OVERPUNCH);
const [PLUS, MINUS, BLANK] = Buffer.from('+- ');

const decimalsOf = ({ type, spelling }: Field): number => (spelling.point === 'implied' ? 0 : type.scale);

/** The mark and the decimals, at `offset` from `o`. */
function fractionAt(offset: number, decimals: number, habits: Habits): Code {
  if (decimals === 0) return nothing;
  return js`out[o + ${offset}] = ${decimalMarkOf(habits).charCodeAt(0)};
    ${digitsAt(offset + 1, decimals, js`size - whole * ${10 ** decimals}`)}`;
}

/** With zeros for padding, each digit has a constant place. */
function zeroFilled(field: Field, habits: Habits, width: number): Code | undefined {
  const { sign } = field.spelling;
  const decimals = decimalsOf(field);
  const trails = sign === 'trailing' || sign === 'trailing-minus';
  const length = width - Number(trails) - (decimals ? decimals + 1 : 0);
  const signedLength = length - Number(sign === 'leading' || sign === 'optional');
  if (signedLength < 1 || sign === 'leading-overpunch') return undefined;
  const last = js`out[o + ${width - 1}]`;
  const signs = {
    none: nothing,
    optional: js`if (v < 0) out[o] = ${MINUS};`,
    leading: js`out[o] = v < 0 ? ${MINUS} : ${PLUS};`,
    trailing: js`${last} = v < 0 ? ${MINUS} : ${PLUS};`,
    'trailing-minus': js`${last} = v < 0 ? ${MINUS} : ${BLANK};`,
    overpunch: js`${last} = ${PUNCHES}[${last} - (v < 0 ? 38 : 48)];`,
  };
  return js`if (whole >= (v < 0 || ${sign === 'leading'} ? ${10 ** signedLength} : ${10 ** length})) break fast;
    ${digitsAt(0, length, js`whole`)} ${fractionAt(length, decimals, habits)} ${signs[sign]}
    o += ${width};`;
}

/** As many digits as the value has, with any padding before or after them. */
function floating(field: Field, habits: Habits, width?: number): Code | undefined {
  const { sign, pad, align } = field.spelling;
  if (sign !== 'none' && sign !== 'optional' && sign !== 'leading') return undefined;
  const decimals = decimalsOf(field);
  const tail = decimals ? decimals + 1 : 0;
  const padding = js`if (length > ${width}) break fast;
    ${bytesAt(0, Buffer.alloc(width ?? 0, pad.charCodeAt(0)))}
    ${align === 'right' ? js`o += ${width} - length;` : nothing}`;
  return js`const signed = v < 0 || ${sign === 'leading'}, count = ${digitCount}(whole);
    const length = count + (signed ? ${tail + 1} : ${tail}), end = o + ${width ?? js`length`};
    ${width === undefined ? nothing : padding}
    if (signed) out[o++] = v < 0 ? ${MINUS} : ${PLUS};
    ${putDigits}(view, o += count, count, whole);
    ${fractionAt(0, decimals, habits)}
    o = end;`;
}

function putPacked(out: Buffer, at: number, width: number, size: number, sign: number): void {
  let left = Math.floor(size / 10);
  out[at + width - 1] = ((size - left * 10) << 4) | sign;
  for (let place = at + width - 2; place >= at; place--) {
    const rest = Math.floor(left / 100);
    const pair = (left - rest * 100) | 0;
    out[place] = pair + 6 * ((pair / 10) | 0);
    left = rest;
  }
}

/** From the lowest byte, at `first`, in two's complement. */
function putBinary(out: Buffer, first: number, step: number, width: number, value: number): void {
  for (let byte = 0, left = value; byte < width; byte++, left = Math.floor(left / 256)) out[first + byte * step] = left;
}

function rawPut({ spelling: { usage, sign } }: Field, width: number): Code {
  const signed = sign !== 'none';
  const room = usage === 'packed' ? 10 ** (2 * width - 1) : 2 ** (8 * width - Number(signed));
  const put =
    usage === 'packed'
      ? js`${putPacked}(out, o, ${width}, Math.abs(v), ${signed ? js`v < 0 ? 13 : 12` : 15});`
      : js`${putBinary}(out, ${usage === 'binary' ? js`o + ${width - 1}, -1` : js`o, 1`}, ${width}, v);`;
  return js`if (Math.abs(v) >= ${Math.min(room, 10 ** MAX_RUN)} || (${!signed} && v < 0)) break fast; ${put} o += ${width};`;
}

export function numberPut(field: Field, habits: Habits, width?: number): Code | undefined {
  if (field.spelling.usage !== 'text') return width === undefined ? undefined : rawPut(field, width);
  const { sign, signApart, pad, align } = field.spelling;
  const decimals = decimalsOf(field);
  const zeros = width !== undefined && pad === '0';
  if (signApart || decimals > MAX_RUN || (zeros && align === 'left') || pad > '~') return undefined;
  const digits = zeros ? zeroFilled(field, habits, width) : floating(field, habits, width);
  return (
    digits &&
    js`const size = Math.abs(v), whole = ${decimals ? quotient(js`size`, 10 ** decimals) : js`size`};
    if (size >= ${10 ** Math.min(field.type.precision, MAX_RUN)} || (${sign === 'none'} && v < 0)) break fast;
    ${digits}`
  );
}
