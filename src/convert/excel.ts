// What Excel can hold.

/** A sheet has 1,048,576, and the header takes one. */
export const MOST_ROWS = 1_048_575;
export const LONGEST_TEXT = 32_767;
/** Excel counts a 29 February 1900, so its days are right only from 1 March. */
export const FIRST_DAY = -25_508;

/** Excel reads `_x0041_` as `A`, and that is also the only way to hold what XML cannot. */
export function escaped(text: string): string {
  const unwritable = /_(?=x[\da-f]{4}_)|(?![\t\n])[\p{Cc}\ufffe\uffff]/giu;
  return text.replace(unwritable, (character) => `_x${character.charCodeAt(0).toString(16).padStart(4, '0')}_`);
}
