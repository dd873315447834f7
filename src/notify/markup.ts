const entities: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** For the text of an HTML element, and for Slack, which has the same three. It will not do inside an attribute. */
export const escapeMarkup = (text: string): string => text.replace(/[&<>]/g, (character) => entities[character]!);
