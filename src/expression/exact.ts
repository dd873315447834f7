/**
 * A whole number of any size. It is a `number` whenever that is exact and a `bigint` only otherwise,
 * so `===` and `<` work on any two. A decimal is such a count of its smallest unit; its type holds the scale.
 */
export type Exact = number | bigint;

const SAFE = Number.MAX_SAFE_INTEGER;

export function exact(value: bigint): Exact {
  return value >= -SAFE && value <= SAFE ? Number(value) : value;
}

export function add(a: Exact, b: Exact): Exact {
  if (typeof a === 'number' && typeof b === 'number') {
    const sum = a + b;
    if (sum <= SAFE && sum >= -SAFE) return sum;
  }
  return exact(BigInt(a) + BigInt(b));
}

export function negate(a: Exact): Exact {
  return typeof a === 'number' ? 0 - a : -a;
}

export function multiply(a: Exact, b: Exact): Exact {
  if (typeof a === 'number' && typeof b === 'number') {
    const product = a * b;
    if (product <= SAFE && product >= -SAFE) return product + 0;
  }
  return exact(BigInt(a) * BigInt(b));
}

export function power10(exponent: number): Exact {
  return exact(10n ** BigInt(exponent));
}

/** The remainder, with the sign of `a`. Null when dividing by zero. */
export function remainder(a: Exact, b: Exact): Exact | null {
  if (b === 0) return null;
  if (typeof a !== 'number' || typeof b !== 'number') return exact(BigInt(a) % BigInt(b));
  // Once V8 has seen a large number here, `%` is a slow call for small ones too.
  return (a | 0) === a && (b | 0) === b ? ((a | 0) % (b | 0)) | 0 : (a % b) + 0;
}

/** `round` takes a half away from zero. */
export type Rounding = 'round' | 'trunc' | 'floor' | 'ceil';

export function divide(a: Exact, b: Exact, rounding: Rounding): Exact | null {
  const left = remainder(a, b);
  if (left === null) return null;
  const whole =
    typeof a === 'number' && typeof b === 'number' ? (a - Number(left)) / b + 0 : exact(BigInt(a) / BigInt(b));
  if (left === 0 || rounding === 'trunc') return whole;
  const away = a < 0 === b < 0 ? 1 : -1;
  if (rounding === 'round') return multiply(absolute(left), 2) >= absolute(b) ? add(whole, away) : whole;
  return (rounding === 'ceil') === away > 0 ? add(whole, away) : whole;
}

export function absolute(a: Exact): Exact {
  return a < 0 ? negate(a) : a;
}

export function decimalText(units: Exact, scale: number): string {
  if (scale === 0) return String(units);
  const digits = String(absolute(units)).padStart(scale + 1, '0');
  return `${units < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** Reads a plain decimal at this scale. Undefined if it is not one, or would need rounding. */
export function parseDecimal(text: string, scale: number): Exact | undefined {
  const [, sign, whole = '', fraction = ''] = /^([+-]?)(\d*)(?:\.(\d*))?$/.exec(text) ?? [];
  if (whole + fraction === '' || /[1-9]/.test(fraction.slice(scale))) return undefined;
  const digits = whole + fraction.slice(0, scale).padEnd(scale, '0');
  const units = digits.length <= 15 ? Number(digits) : exact(BigInt(digits));
  return sign === '-' ? negate(units) : units;
}
