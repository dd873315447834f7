/** `at-risk` and `at_risk` become `At risk`. */
export function sentence(name: string): string {
  return capital(name.replace(/[-_]+/g, ' ').trim());
}

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const listed = (items: readonly string[]): string => new Intl.ListFormat('en-GB').format(items);
