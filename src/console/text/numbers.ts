/** Puts commas in a count or a decimal. It works on the digits, so money loses nothing. Other text is left alone. */
export function grouped(value: number | string): string {
  return String(value).replace(/^-?(?:[1-9]\d*)(?=(\.\d+)?$)/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${grouped(count)} ${count === 1 ? one : many}`;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** For a chart's axis, where 1.2M is enough. */
export const rounded = (value: number): string => compact.format(value);

export function sizeText(bytes: number): string {
  if (bytes < 1000) return counted(bytes, 'byte');
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), 4);
  return `${(bytes / 1000 ** power).toFixed(1)} ${['kB', 'MB', 'GB', 'TB'][power - 1]}`;
}
