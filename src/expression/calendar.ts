// Proleptic Gregorian arithmetic on days since 1970-01-01. Compiled readers call these for every record, so no Date is made.

export const MICROS_PER_DAY = 86_400_000_000;
const FIRST_DAY = -719_162;
const LAST_DAY = 2_932_896;

export function daysInMonth(year: number, month: number): number {
  if (month !== 2) return 30 + ((month + (month >> 3)) & 1);
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
}

/** The day number of a date, or null if there is no such date in the years 1 to 9999. */
export function dayOf(year: number, month: number, day: number): number | null {
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return null;
  const y = month > 2 ? year : year - 1;
  const sinceMarch = (((153 * (month > 2 ? month - 3 : month + 9) + 2) / 5) | 0) + day - 1;
  return y * 365 + (y >> 2) - ((y / 100) | 0) + ((y / 400) | 0) + sinceMarch - 719_468;
}

/** The nth day of a year, or null if the year has none. */
export function ordinalDay(year: number, nth: number): number | null {
  const first = dayOf(year, 1, 1);
  return first === null || nth < 1 || nth > 337 + daysInMonth(year, 2) ? null : first + nth - 1;
}

export function withinCalendar(day: number): number | null {
  return day >= FIRST_DAY && day <= LAST_DAY ? day : null;
}

/** A day number as the integer yyyyMMdd. */
export function civil(day: number): number {
  const shifted = day + 719_468;
  const era = (shifted / 146_097) | 0;
  const ofEra = shifted - era * 146_097;
  const year = ((ofEra - ((ofEra / 1460) | 0) + ((ofEra / 36_524) | 0) - ((ofEra / 146_096) | 0)) / 365) | 0;
  const sinceMarch = ofEra - (365 * year + (year >> 2) - ((year / 100) | 0));
  const m = ((5 * sinceMarch + 2) / 153) | 0;
  const month = m < 10 ? m + 3 : m - 9;
  return (year + era * 400 + (month > 2 ? 0 : 1)) * 10_000 + month * 100 + sinceMarch - (((153 * m + 2) / 5) | 0) + 1;
}

export const yearOf = (day: number): number => (civil(day) / 10_000) | 0;
export const dayOfYear = (day: number): number => day - dayOf(yearOf(day), 1, 1)! + 1;
