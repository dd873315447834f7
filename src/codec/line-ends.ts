import { charsetNamed } from '../contract/charset.ts';
import type { Layout } from '../contract/model.ts';
import { byteOf, type Dialect } from './dialect.ts';
import { isIdle } from './fixed/bytes.ts';
import { uniformLength } from './fixed/unbroken.ts';

/** Only line ends outside quotes count, since a cell may hold any. */
function endsLinesInCr(sample: Buffer, start: number, quote: string | null): boolean {
  if (!sample.includes(13, start)) return false;
  const pieces = quote ? sample.toString('latin1', start).split(quote) : [sample.toString('latin1', start)];
  const outside = pieces.filter((_, i) => i % 2 === 0).join(' ');
  return /^[^\r\n]*\r(?!\r*\n)/.test(outside) && !/\r\n./.test(outside);
}

/** How the start of a fixed-width or delimited file ends its records. */
export function lineEnds(
  sample: Buffer,
  start: number,
  layout: Layout,
  dialect: Dialect,
): Pick<Dialect, 'newline' | 'unbroken'> {
  const { framing } = layout;
  const charset = charsetNamed(dialect.encoding)!;
  const candidates = [...(charset.family === 'ebcdic' ? '\n\x85\r' : '\n\r')].map((character) =>
    byteOf(charset, character),
  );
  const first = (byte: number): number => (sample.includes(byte, start) ? sample.indexOf(byte, start) : sample.length);
  const bareCr = framing.format === 'delimited' && endsLinesInCr(sample, start, framing.quote);
  const seen = candidates.find((byte) => first(byte) < sample.length) ?? dialect.newline;
  const newline = framing.format === 'delimited' ? (bareCr ? 13 : dialect.newline) : seen;
  const oneLine = isIdle(sample, first(newline), sample.length, 32, newline);
  if (framing.format === 'delimited') return { newline, unbroken: framing.terminator !== undefined && oneLine };
  const length = uniformLength(layout) ?? Number.POSITIVE_INFINITY;
  const runsOn =
    oneLine &&
    first(newline) - start > 1.5 * length &&
    !isIdle(sample, start + length, sample.length, byteOf(charset, ' '), newline);
  // Records that should run on may have been given line ends on their way, as a text transfer from a mainframe does.
  const firstLine = Math.min(first(newline), first(13)) - start;
  const broken =
    !oneLine && layout.records.some((record) => record.repeatOf === undefined && record.length === firstLine);
  return { newline, unbroken: (dialect.unbroken && !broken) || runsOn };
}
