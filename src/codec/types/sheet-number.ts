// A spreadsheet holds a number in binary, and vouches for its first 15 digits.
import { decimalText, divide, parseDecimal, power10 } from '../../expression/exact.ts';
import { PAST_THE_LIMIT } from './damage.ts';
import type { Fault } from './field-type.ts';
import { plainDigits } from './loose-number.ts';

export const SOUND_DIGITS = 15;
/** A binary result that is this near to a number of up to `NOISY_SCALE` decimals stands for that number. */
const NOISE = 1e-9;
const NOISY_SCALE = 6;

const placesOf = (digits: string): number => digits.split('.')[1]?.length ?? 0;
const significant = (digits: string): number => digits.replace(/^[-0.]+|\./g, '').length;

/** The number at no more than so many decimals, and how far that moved it. */
function rounded(digits: string, places: number): { digits: string; moved: number } {
  const own = placesOf(digits);
  if (own <= places) return { digits, moved: 0 };
  const [units, step] = [parseDecimal(digits, own)!, power10(own - places)];
  const steps = divide(units, step, 'round')!;
  const moved = Math.abs(Number(`${BigInt(steps) * BigInt(step) - BigInt(units)}e-${own}`));
  return { digits: plainDigits(decimalText(steps, places))!, moved };
}

const soundPlaces = (digits: string): number => placesOf(digits) + SOUND_DIGITS - significant(digits);

export const shownDigits = (digits: string): string => rounded(digits, Math.max(soundPlaces(digits), 0)).digits;

/**
 * A number cell without its binary noise, for a field of this scale. Digits past the fifteenth are dropped only
 * where the field could not hold them. A subtraction brings noise forward: 100.1 - 100 is 0.0999999999999943.
 */
export function withoutNoise(digits: string, calculated: boolean, scale: number): string | Fault {
  if (!calculated && digits.length <= SOUND_DIGITS) return digits;
  const places = soundPlaces(digits);
  const shown = rounded(digits, Math.max(places, 0));
  if (places < 0 || shown.moved >= Math.max(10 ** -scale / 2, NOISE)) return PAST_THE_LIMIT;
  const near = rounded(digits, Math.min(scale, NOISY_SCALE));
  const noisy = (calculated || shown.moved > 0) && placesOf(shown.digits) > scale && near.moved < NOISE;
  return noisy ? near.digits : shown.digits;
}
