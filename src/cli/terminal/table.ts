import { type Line, printable, type Span, styled, textOf } from './line.ts';
import type { Screen } from './screen.ts';
import { keepStart, widthOf } from './width.ts';

export interface Column {
  readonly title: string;
  readonly align?: 'left' | 'right';
}

export const titled = (titles: readonly string[], align?: Column['align']): Column[] =>
  titles.map((title) => ({ title, align }));

const GAP = '  ';
const NARROWEST = 12;

/** Narrows the widest text columns until the table fits. Numbers are never cut. */
function narrow(columns: readonly Column[], widths: number[], room: number): void {
  let excess = widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - room;
  const texts = [...columns.keys()].filter((index) => columns[index]!.align !== 'right');
  for (; excess > 0 && texts.length > 0; excess--) {
    const widest = texts.reduce((a, b) => (widths[b]! > widths[a]! ? b : a));
    if (widths[widest]! <= NARROWEST) return;
    widths[widest]!--;
  }
}

export function drawTable(columns: readonly Column[], rows: readonly (readonly Span[])[], screen: Screen): Line[] {
  const all = [columns.map(({ title }) => styled(title, 'bold')), ...rows];
  const widths = columns.map((_, index) =>
    all.reduce((widest, row) => Math.max(widest, widthOf(printable(textOf(row[index] ?? '')))), 0),
  );
  narrow(columns, widths, screen.width);
  const drawRow = (row: readonly Span[]): Line =>
    columns.flatMap(({ align }, index) => {
      const cell = row[index] ?? '';
      const text = keepStart(printable(textOf(cell)), widths[index]!);
      const span = typeof cell === 'string' ? text : { ...cell, text };
      const padding = ' '.repeat(widths[index]! - widthOf(text));
      const last = index === columns.length - 1;
      if (align === 'right') return last ? [padding, span] : [padding, span, GAP];
      return last ? [span] : [span, padding, GAP];
    });
  const [header, ...body] = all.map(drawRow);
  return [header!, styled(widths.map((width) => '─'.repeat(width)).join(GAP), 'dim'), ...body];
}
