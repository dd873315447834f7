// The stores' own spellings of values, brought to the one that `Plain` describes.

export function plainNumber(text: string): string | number {
  const number = Number(text);
  return Number.isSafeInteger(number) && !text.includes('.') ? number : text;
}

/** Sessions run in UTC, so the only offset is +00. */
export function plainTimestamp(text: string): string {
  return text.replace(' ', 'T').replace(/\+00$/, 'Z');
}

export function plainFloat(number: number): string | number {
  return Number.isFinite(number) ? number : String(number);
}
