// One stretch of a file as text, with its fields and its faults at their places in that text.
import { type Batch, cellText, cellValue, EMPTY, INVALID } from '../../codec/batch.ts';
import type { Masks } from '../../codec/inspect/masks.ts';
import type { Piece } from '../../codec/inspect/pieces.ts';
import type { Place } from '../../codec/inspect/places.ts';
import type { Sites } from '../../codec/judge/site.ts';
import { printable } from '../../codec/judge/wording.ts';
import type { Layout } from '../../contract/model.ts';
import { valueText } from '../../expression/value.ts';
import type { Finding } from '../../finding/finding.ts';

export const MAX_SHOWN_BYTES = 16_384;
const MAX_HEX_BYTES = 64;

interface Stretch {
  readonly from: number;
  readonly width: number;
}

export interface DrawnField extends Stretch {
  readonly name: string;
  readonly record: string;
  readonly column: number;
  readonly type: string;
  readonly state: 'value' | 'empty' | 'absent' | 'invalid' | 'masked';
  readonly value: string | null;
  readonly hex?: string;
}

export interface Drawing {
  readonly text: string;
  readonly cut: boolean;
  readonly fields: DrawnField[];
  readonly marks: (Stretch & { readonly finding: Finding })[];
}

export interface Easel {
  readonly layout: Layout;
  readonly sites: Sites;
  readonly batch: Batch;
  /** Set for a viewer. */
  readonly masks?: Masks;
}

function readingOf({ batch, masks }: Easel, place: Place): Pick<DrawnField, 'state' | 'value' | 'hex'> {
  const { record, field, cell, from, to } = place;
  const rows = batch.rows[record.index]!;
  if (place.absent) return { state: 'absent', value: null };
  if (masks?.conceals(place)) return { state: 'masked', value: null };
  const hex = batch.bytes.toString('hex', from, Math.min(to, from + MAX_HEX_BYTES)).toUpperCase();
  if (rows.states[cell] === INVALID) return { state: 'invalid', value: printable(cellText(batch, rows, cell)), hex };
  const value = cellValue(batch, rows, cell, field.type);
  return {
    state: rows.states[cell] === EMPTY || value === null ? 'empty' : 'value',
    value: value === null ? null : printable(valueText(value, field.type)),
    ...(field.spelling.usage !== 'text' && { hex }),
  };
}

/** A finding marks its field, or failing that what its column and excerpt point to. `column` is the text's own. */
export function markOf(
  finding: Finding,
  fields: readonly DrawnField[],
  text: string,
  column = 0,
): Drawing['marks'][number] {
  const start = Math.min(Math.max((finding.column ?? 1) - 1 - column, 0), text.length);
  const named = fields.filter(({ name, record }) => name === finding.field && record === (finding.record ?? record));
  const field = named.find(({ from, width }) => start < from + width) ?? named[0];
  if (field) return { from: field.from, width: field.width, finding };
  const width = finding.column ? Math.min(finding.excerpt?.width ?? 1, text.length - start) : text.length;
  return { from: start, width, finding };
}

/** The text is decoded a field at a time, so that each field's place in it is exact in any encoding. */
export function draw(easel: Easel, piece: Piece, places: readonly Place[], findings: readonly Finding[]): Drawing {
  const { layout, sites, batch, masks } = easel;
  const end = Math.min(piece.to, piece.from + MAX_SHOWN_BYTES);
  const bytes = Buffer.from((masks?.bytes ?? batch.bytes).subarray(piece.from, end));
  if (layout.framing.format === 'xml') for (let at = 0; bytes[at] === 9; at++) bytes[at] = 32;
  const inside = (offset: number): number => Math.min(offset, end) - piece.from;
  const shown = places.filter(({ from }) => from <= end);
  const edges = new Set([0, bytes.length, ...shown.flatMap(({ from, to }) => [inside(from), inside(to)])]);
  const starts = new Map<number, number>();
  let [text, last] = ['', 0];
  for (const edge of [...edges].sort((a, b) => a - b)) {
    text += sites.shown(bytes.subarray(last, edge));
    starts.set(edge, text.length);
    last = edge;
  }
  const fields = shown.map((place): DrawnField => {
    const from = starts.get(inside(place.from))!;
    return {
      name: place.field.name!,
      record: place.record.name,
      from,
      width: starts.get(inside(place.to))! - from,
      column: place.from - piece.from + 1,
      type: place.field.type.kind,
      ...readingOf(easel, place),
    };
  });
  fields.sort((a, b) => a.from - b.from);
  return { text, cut: end < piece.to, fields, marks: findings.map((one) => markOf(one, fields, text, piece.column)) };
}
