// A document, before it is HTML or Markdown. All its text is plain, and each renderer escapes it.

export type Inline = string | { readonly code: string } | { readonly strong: string };
export type Prose = Inline | readonly Inline[];

export interface Column {
  readonly title: string;
  readonly numeric?: boolean;
}

export type Block =
  | { readonly block: 'heading'; readonly level: 2 | 3 | 4; readonly text: string }
  | { readonly block: 'paragraph'; readonly text: Prose }
  | { readonly block: 'list'; readonly items: readonly Prose[] }
  | { readonly block: 'facts'; readonly rows: readonly (readonly [string, Prose])[] }
  | { readonly block: 'table'; readonly columns: readonly Column[]; readonly rows: readonly (readonly Prose[])[] }
  /** `faint` lines, such as a ruler, are no part of the file. */
  | { readonly block: 'listing'; readonly lines: readonly { readonly text: string; readonly faint?: boolean }[] };

export interface Page {
  readonly title: string;
  readonly subtitle?: string;
  readonly blocks: readonly Block[];
}

export type Fact = readonly [string, Prose | undefined | false];

export const code = (text: string): Inline => ({ code: text });
export const inlines = (...texts: readonly Prose[]): Inline[] => texts.flat();

export const heading = (level: 2 | 3 | 4, text: string): Block => ({ block: 'heading', level, text });
export const paragraph = (...texts: Prose[]): Block => ({ block: 'paragraph', text: inlines(...texts) });
export const listing = (lines: readonly string[]): Block => ({
  block: 'listing',
  lines: lines.map((text) => ({ text })),
});

function capitalised(text: Prose): Inline[] {
  const [first = '', ...rest] = inlines(text);
  return [typeof first === 'string' ? first.charAt(0).toUpperCase() + first.slice(1) : first, ...rest];
}

/** Those that have something to say. */
export function facts(rows: readonly Fact[]): Block {
  return { block: 'facts', rows: rows.flatMap(([label, text]) => (text ? [[label, capitalised(text)] as const] : [])) };
}

/** A table without its empty columns, or nothing if it has no rows. */
export function table(columns: readonly (string | Column)[], rows: readonly (readonly Prose[])[]): Block[] {
  const used = columns.map((_, i) => rows.some((row) => inlines(row[i] ?? '').some(Boolean)));
  const kept = <T>(cells: readonly T[]): T[] => cells.filter((_, i) => used[i]);
  const titled = columns.map((column) => (typeof column === 'string' ? { title: column } : column));
  return rows.length ? [{ block: 'table', columns: kept(titled), rows: rows.map(kept) }] : [];
}

/** Parts with a word between them, as in `a, b or c`. */
export function series(parts: readonly Prose[], last: string, between = ', '): Inline[] {
  return parts.flatMap((part, i) => inlines(i === 0 ? [] : i === parts.length - 1 ? last : between, part));
}
