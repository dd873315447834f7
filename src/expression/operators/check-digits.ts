import { js } from '../code.ts';
import { literalOf, type Operators, signature } from '../operator.ts';

/** Digits count as themselves and letters as 10 to 35. Anything else is NaN. */
function worth(code: number): number {
  if (code >= 48 && code <= 57) return code - 48;
  return (code | 32) >= 97 && (code | 32) <= 122 ? (code | 32) - 87 : Number.NaN;
}

function weightedSum(text: string, ...weights: number[]): number | null {
  let sum = 0;
  for (let i = 0, nth = 0; i < text.length; i++) {
    sum += worth(text.charCodeAt(i)) * weights[nth]!;
    if (++nth === weights.length) nth = 0;
  }
  return Number.isNaN(sum) ? null : sum;
}

function mod97(text: string): number | null {
  let left = 0;
  for (let i = 0; i < text.length; i++) {
    const value = worth(text.charCodeAt(i));
    left = (left * (value > 9 ? 100 : 10) + value) % 97;
  }
  return Number.isNaN(left) ? null : left;
}

function luhn(text: string): boolean {
  let sum = 0;
  for (let i = 0; i < text.length; i++) {
    const digit = worth(text.charCodeAt(text.length - 1 - i));
    if (!(digit <= 9)) return false;
    sum += i % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
  }
  return sum % 10 === 0;
}

export const checkDigits: Operators = {
  weighted_sum: {
    takes: 'text, then the weights written out, which repeat from its left',
    type(args) {
      const small = args.slice(1).every((arg) => Math.abs(Number(literalOf(arg))) <= 1e6);
      return args.length > 1 && small
        ? signature(
            args.map((_, i) => (i ? 'integer' : 'text')),
            'integer',
          )(args)
        : undefined;
    },
    js: (args) => js`${weightedSum}(${args.map((arg) => js`${arg},`)})`,
  },
  /** For weights that run from the right. It has no SQL, since DuckDB keeps an accent with its letter and PostgreSQL does not. */
  reverse: { takes: 'text', type: signature(['text'], 'text'), js: ([text]) => js`[...${text}].reverse().join('')` },
  mod97: { takes: 'text', type: signature(['text'], 'integer'), js: ([text]) => js`${mod97}(${text})` },
  luhn: { takes: 'text', type: signature(['text'], 'flag'), js: ([text]) => js`${luhn}(${text})` },
};
