// A sample file as a specification shows it.
import { charsetNamed } from '../../contract/charset.ts';
import type { Layout } from '../../contract/model.ts';
import { everyField } from '../../contract/uses.ts';
import type { Made } from '../broken/break.ts';
import { Specimen } from '../broken/specimen.ts';
import { type Block, listing, paragraph } from './page.ts';

/** Columns that fit across a printed page. */
const ACROSS = 100;
const MOST_LINES = 70;
const MOST_CHARACTERS = 400;

function ruler(from: number, to: number): string[] {
  const columns = Array.from({ length: to - from }, (_, i) => from + i + 1);
  const tens = columns.filter((column) => column % 10 === 0).map((column) => String(column).padStart(10));
  return [tens.join(''), columns.map((column) => column % 10).join('')];
}

/** Wide records are shown in strips, each under its own stretch of the ruler. */
function ruled(records: readonly string[]): Block[] {
  const width = Math.min(Math.max(...records.map((record) => record.trimEnd().length)), 10 * ACROSS);
  return Array.from({ length: Math.ceil(width / ACROSS) }, (_, strip): Block => {
    const [from, to] = [strip * ACROSS, Math.min((strip + 1) * ACROSS, width)];
    const marks = ruler(from, to).map((text) => ({ text, faint: true }));
    return {
      block: 'listing',
      lines: [...marks, ...records.map((record) => ({ text: record.slice(from, to).trimEnd() }))],
    };
  });
}

export async function excerptBlocks(layout: Layout, made: Made): Promise<Block[]> {
  const opening = 'The values are made up.';
  if (layout.framing.format !== 'fixed') {
    const lines = (charsetNamed(layout.encoding)!.decode(made.bytes) ?? '').trimEnd().split(/\r?\n/);
    const cut = lines
      .slice(0, MOST_LINES)
      .map((line) => (line.length > MOST_CHARACTERS ? `${line.slice(0, MOST_CHARACTERS)}…` : line));
    return [
      paragraph(
        opening,
        lines.length > MOST_LINES ? ` These are the first ${MOST_LINES} of ${lines.length} lines.` : '',
      ),
      listing(cut),
    ];
  }
  const specimen = await Specimen.of({ ...layout, placesEveryField: true }, made);
  const hasRaw = layout.records.flatMap(everyField).some(({ spelling }) => spelling.usage !== 'text');
  const records = specimen.spots
    .filter(({ record }) => record.repeatOf === undefined)
    .map((spot) => {
      const bytes = Buffer.from(specimen.bytes.subarray(spot.from, spot.to));
      const raw = spot.fields.filter(({ field }) => field.spelling.usage !== 'text');
      for (const { from, to } of raw) bytes.fill(specimen.charset.encode('#')!, from - spot.from, to - spot.from);
      return specimen.charset.decode(bytes) ?? '';
    });
  return [
    paragraph(
      opening,
      ' The ruler gives the positions, and is no part of the file.',
      hasRaw ? ' A # stands for a byte that is not text.' : '',
    ),
    ...ruled(records),
  ];
}
