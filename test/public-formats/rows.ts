// Sums and groupings of rows, worked out apart from the layouts' own totals.
const SCALE = 9;

export const ofType = (rows, ...types) => rows.filter((row) => types.includes(row._record));

/** The rows from each one that `opens` up to the next. */
export function runsFrom(rows, opens) {
  const starts = rows.flatMap((row, i) => (opens.test(row._record) ? [i] : []));
  return starts.map((start, i) => rows.slice(start, starts[i + 1]));
}

export function countsBy(rows, keyOf) {
  const counts = {};
  for (const key of rows.map(keyOf)) if (key !== undefined) counts[key] = (counts[key] ?? 0) + 1;
  return counts;
}

function unitsOf(text) {
  const [whole, fraction = ''] = text.split('.');
  return BigInt(whole + fraction.padEnd(SCALE, '0'));
}

/** The exact sum as text. Values that are missing or unreadable add nothing. */
export function sum(values) {
  const units = values
    .filter((value) => value && value !== 'INVALID')
    .reduce((total, value) => total + unitsOf(value), 0n);
  const digits = String(units < 0n ? -units : units).padStart(SCALE + 1, '0');
  return `${units < 0n ? '-' : ''}${digits.slice(0, -SCALE)}.${digits.slice(-SCALE)}`;
}

export const cents = (...amounts) => Number(unitsOf(sum(amounts)) / 10n ** BigInt(SCALE - 2));
