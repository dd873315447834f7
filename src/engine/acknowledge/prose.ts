// A finding may quote anything that a file held, and the acknowledgement must still be written.
import { charsetNamed } from '../../contract/charset.ts';
import type { Field, Layout } from '../../contract/model.ts';

function withoutMarks(text: string, { framing }: Layout): string {
  if (framing.format !== 'delimited') return text;
  const marks = [framing.quote === null && framing.separator, framing.terminator];
  return marks.reduce<string>((left, mark) => (mark ? left.replaceAll(mark, ' ') : left), text);
}

/** Puts a blank for each control character, and `?` for each that the encoding lacks, and cuts it to the field's size. */
export function fitted(text: string, layout: Layout, { location, type }: Field): string {
  const charset = charsetNamed(layout.encoding)!;
  const { framing } = layout;
  const width = typeof location.width === 'number' ? location.width : Number.POSITIVE_INFINITY;
  const inBytes = framing.format === 'fixed' && framing.widths === 'bytes';
  const plain = withoutMarks(text.toWellFormed().replace(/[\p{Cc}\ufeff\ufffe\uffff]/gu, ' '), layout).trim();
  let [fit, used] = ['', 0];
  for (const character of [...plain].slice(0, type.size)) {
    const held = charset.encode(character) ? character : '?';
    used += inBytes ? charset.encode(held)!.length : 1;
    if (used > width) break;
    fit += held;
  }
  return fit.trimEnd();
}
