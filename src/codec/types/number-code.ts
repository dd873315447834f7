// The fast paths of numbers. Each takes at most 15 digits, which a JavaScript number holds exactly.
import type { Field } from '../../contract/model.ts';
import { type Code, js, nothing } from '../../expression/code.ts';
import { byteOf, decimalMarkOf } from '../dialect.ts';
import type { Setting } from './field-type.ts';
import { digitRun, holds, MAX_RUN, SIGN_SHIFT } from './pairs.ts';
import { OVERPUNCH, readRawNumber } from './raw-number.ts';

const P = js`p`;
const DIGIT_BITS = (1 << SIGN_SHIFT) - 1;
const POWERS = Float64Array.from({ length: 39 }, (_, exponent) => 10 ** exponent);

/** For each byte: its digit, plus 10 if it carries a minus; or -1. */
function punches({ charset }: Setting): Int8Array {
  const table = new Int8Array(256).fill(-1);
  for (const [i, character] of [...OVERPUNCH, ...'0123456789'].entries()) table[byteOf(charset, character)] = i % 20;
  return table;
}

function rawWindow({ type, spelling }: Field, width: number): Code {
  const limit = Math.min(10 ** type.precision, Number.MAX_SAFE_INTEGER);
  return js`v = ${readRawNumber}(b, p, p + ${width}, ${spelling.usage}, ${spelling.sign !== 'none'});
    if (typeof v !== 'number' || v >= ${limit} || v <= ${-limit} || (${spelling.sign === 'none'} && v < 0)) break fast;`;
}

export function numberWindow(field: Field, width: number, setting: Setting): Code | undefined {
  const { type, spelling } = field;
  const { sign, pad, point } = spelling;
  const { charset, habits, kept } = setting;
  if (spelling.usage !== 'text') return rawWindow(field, width);
  if (
    spelling.align === 'left' ||
    !' 0'.includes(pad) ||
    sign === 'leading-overpunch' ||
    (point === 'free' && type.scale)
  )
    return undefined;
  if (sign === 'overpunch' && point === 'exact' && type.scale) return undefined;

  const byte = (character: string): number => byteOf(charset, character);
  const trailing = sign === 'trailing' || sign === 'trailing-minus';
  const leading = sign === 'leading' || sign === 'optional';
  const decimals = point === 'exact' ? type.scale : 0;
  // The field is: padding that must be idle, a run of padding and digits, perhaps decimals, and perhaps a last byte.
  const wholeEnd = width - Number(trailing || sign === 'overpunch') - (decimals ? decimals + 1 : 0);
  const later = decimals + Number(sign === 'overpunch');
  const ownColumn = Number(leading && (spelling.signApart || (pad === '0' && sign === 'leading')));
  const length = Math.min(wholeEnd - ownColumn, MAX_RUN - later, pad === '0' ? type.precision - later : MAX_RUN);
  const most = Math.min(length, type.precision - later);
  if (most < 1) return undefined;
  const start = wholeEnd - length;
  const run = digitRun(js`whole`, P, start, length, charset);

  const steps = [
    js`if (!${holds(P, ownColumn, Buffer.alloc(start - ownColumn, byte(pad)))}) break fast; ${run.load} const shape = ${run.shape};`,
  ];
  let negative = js`false`;
  const floats = leading && !ownColumn && (pad === ' ' || start === 0);
  if (floats) {
    const signs = js`shape >> ${SIGN_SHIFT}`;
    const placed = sign === 'leading' ? js`${signs} === digits + 1` : js`(shape === digits || ${signs} === digits + 1)`;
    const filled = pad === '0' ? js`&& (digits | ${signs}) === ${2 ** length - 1}` : nothing;
    steps.push(js`const digits = shape & ${DIGIT_BITS};
      if (!(digits > 0 && digits < ${2 ** most} && (digits & (digits + 1)) === 0 && ${placed} ${filled})) break fast;`);
    negative = js`shape !== digits && view.getUint8(p + ${wholeEnd - 33} + Math.clz32(digits)) === ${byte('-')}`;
  } else {
    steps.push(
      pad === '0'
        ? js`if (shape !== ${2 ** length - 1}) break fast;`
        : js`if (shape <= 0 || shape >= ${2 ** most} || (shape & (shape + 1)) !== 0) break fast;`,
    );
  }
  if (ownColumn || trailing) {
    const plus = byte(sign === 'leading' || sign === 'trailing' ? '+' : ' ');
    steps.push(
      js`const mark = view.getUint8(p + ${trailing ? width - 1 : 0}); if (mark !== ${byte('-')} && mark !== ${plus}) break fast;`,
    );
    negative = js`mark === ${byte('-')}`;
  }
  let value = run.value;
  if (decimals) {
    const fraction = digitRun(js`fraction`, P, wholeEnd + 1, decimals, charset);
    steps.push(
      js`${fraction.load} if (view.getUint8(p + ${wholeEnd}) !== ${byte(decimalMarkOf(habits))} || ${fraction.shape} !== ${2 ** decimals - 1}) break fast;`,
    );
    value = js`${value} * ${10 ** decimals} + ${fraction.value}`;
  }
  if (sign === 'overpunch') {
    steps.push(js`const punch = ${punches(setting)}[view.getUint8(p + ${width - 1})]; if (punch < 0) break fast;`);
    [value, negative] = [js`${value} * 10 + punch % 10`, js`punch > 9`];
  }
  return js`${steps} ${kept ? js`v = ${value}; const minus = 0 - v; if (${negative}) v = minus;` : nothing}`;
}

export function numberScan(
  { type, spelling }: Field,
  { charset, habits, kept }: Setting,
  limit?: Code,
): Code | undefined {
  const { sign, point } = spelling;
  if (
    spelling.usage !== 'text' ||
    charset.family === 'ebcdic' ||
    (sign !== 'none' && sign !== 'optional' && sign !== 'leading')
  )
    return undefined;
  const scale = point === 'implied' ? 0 : type.scale;
  const most = Math.min(type.precision, MAX_RUN) - scale;
  if (most < 1) return undefined;
  const valued = (code: Code): Code => (kept ? code : nothing);
  const within = limit ? js`q < ${limit} &&` : nothing;
  const digits = js`while (${within} (digit = b[q] - 48) >>> 0 < 10) { ${valued(js`v = v * 10 + digit;`)} q++; }`;
  const signs = {
    none: js`const negative = false;`,
    optional: js`const negative = b[q] === 45; if (negative) q++;`,
    leading: js`const negative = b[q] === 45; if (!negative && b[q] !== 43) break fast; q++;`,
  };
  const mark = decimalMarkOf(habits);
  // Three digits after a mark of no settled role may be thousands.
  const doubt = (mark === '.' ? habits.dot : habits.comma) === 'decimal' ? nothing : js`|| q - after === 3`;
  const fraction = js`if (${within} b[q] === ${mark.charCodeAt(0)}) {
      const after = ++q;
      ${digits}
      if (q - after ${point === 'exact' ? js`!==` : js`>`} ${scale} ${doubt}) break fast;
      ${valued(js`v *= ${POWERS}[${scale} + after - q];`)}
    } else ${point === 'exact' ? js`break fast;` : js`{ ${valued(js`v *= ${10 ** scale};`)} }`}`;
  return js`${signs[sign]} const first = q; let digit; v = 0;
    ${digits}
    if (q === first || q - first > ${most}) break fast;
    ${scale ? fraction : nothing}
    ${valued(js`if (negative) v = 0 - v;`)}`;
}
