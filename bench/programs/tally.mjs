// What every side of a library case does with a record: counts it, and adds its amount exactly.
import { decimal } from '../totals.mjs';

let count = 0;
let pence = 0;

/** The amount is a decimal with two places, as a string. */
export function tally({ amount }) {
  count++;
  if (amount === null) return;
  let units = 0;
  for (let at = 0; at < amount.length; at++) {
    const digit = amount.charCodeAt(at) - 48;
    if (digit >= 0) units = units * 10 + digit;
  }
  pence += amount.charCodeAt(0) === 45 ? -units : units;
}

export const printTotals = () => console.log(decimal(pence, 2), count);
