export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'blue' | 'cyan';

export type Span = string | { readonly text: string; readonly styles: readonly Style[] };

/** What commands draw. Only `lineText` makes it into bytes, so no text from a file can steer a terminal. */
export type Line = Span | readonly Span[];

const escapes: Readonly<Record<Style, number>> = {
  bold: 1,
  dim: 2,
  red: 31,
  green: 32,
  yellow: 33,
  blue: 34,
  cyan: 36,
};

export const styled = (text: string, ...styles: Style[]): Span => ({ text, styles });
export const textOf = (span: Span): string => (typeof span === 'string' ? span : span.text);
const spansOf = (line: Line): readonly Span[] => (typeof line === 'string' || 'text' in line ? [line] : line);

/** Controls, and the marks that reorder text or break a line. */
export const unsafeCharacters = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Puts one visible character for each unsafe one, so that columns keep their places. */
export function printable(text: string): string {
  return text.replace(unsafeCharacters, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });
}

/** The same for a file's bytes, which keep their line ends. A piece may end inside a character, or between CR and LF. */
export function printableStream(): (bytes: Uint8Array) => string {
  const decoder = new TextDecoder();
  let held = '';
  return (bytes) => {
    const text = held + decoder.decode(bytes, { stream: true });
    held = text.endsWith('\r') ? '\r' : '';
    return text.slice(0, text.length - held.length).replace(/[^\r\n]+|\r(?!\n)/g, printable);
  };
}

export function lineText(line: Line, colour: boolean): string {
  const parts = spansOf(line).map((span) => {
    const text = printable(textOf(span));
    if (!colour || typeof span === 'string' || span.styles.length === 0) return text;
    return `\x1b[${span.styles.map((style) => escapes[style]).join(';')}m${text}\x1b[0m`;
  });
  return parts.join('');
}
