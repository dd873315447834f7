// A sheet reaches the delimited reader as text. A cell that is more than its text starts with its kind, between two
// U+FFFF. Unicode keeps that character for such use, and only a fast path made for it takes it.

/** A `result` is a formula's number, and a `part-date` is shown without its day or its year. */
export type CellKind = 'number' | 'result' | 'moment' | 'part-date' | 'flag' | 'error' | 'unsaved';

export interface TypedCell {
  readonly kind: CellKind;
  /** A number's digits as they were saved. */
  readonly digits: string;
  readonly shown: string;
}

export const MARK = '\uFFFF';
const MARKED = /\uFFFF([a-z-]+):([-\d.]*)\uFFFF/g;
const WHOLE = new RegExp(`^${MARKED.source}([^,]*)$`);

export const typedCell = (kind: CellKind, shown: string, digits = ''): string =>
  `${MARK}${kind}:${digits}${MARK}${shown}`;

export const untypedCell = (text: string): string => text.replaceAll(MARK, '\uFFFD');

export const shownText = (text: string): string => (text.includes(MARK) ? text.replace(MARKED, '') : text);

/** The same for a stretch of a row, which may start or end inside a mark. */
export function shownStretch(text: string): string {
  return text.includes(MARK) ? shownText(text).replace(/^[^,\uFFFF]*\uFFFF|\uFFFF[^,]*$/g, '') : text;
}

export function typedCellOf(text: string): TypedCell | undefined {
  const [, kind, digits = '', shown = ''] = WHOLE.exec(text) ?? [];
  return kind ? { kind: kind as CellKind, digits, shown } : undefined;
}
