// A file's records from a landmark on, each under its true line, and drawn only if it is wanted.
import { type Batch, ENTRY, lineOf, START, TYPE } from '../../codec/batch.ts';
import { columnAt } from '../../codec/columns.ts';
import { Masks } from '../../codec/inspect/masks.ts';
import type { Landmark } from '../../codec/inspect/outline.ts';
import { type Piece, piecesOf } from '../../codec/inspect/pieces.ts';
import { type Place, placesOf } from '../../codec/inspect/places.ts';
import { Sites } from '../../codec/judge/site.ts';
import type { Layout } from '../../contract/model.ts';
import type { Finding } from '../../finding/finding.ts';
import { type Drawing, draw } from './draw.ts';
import type { Excursion } from './excursion.ts';

export interface Passage {
  /** Where it starts and ends in the file. */
  readonly from: number;
  readonly to: number;
  readonly line: number;
  readonly lastLine: number;
  /** The highest of the records that have started by its end. */
  readonly ordinal: number;
  readonly record: string | null;
  /** Only until the next is asked for. `kept` are the ledger's findings for its lines. */
  draw(kept: readonly Finding[]): Drawing;
}

type Position = Omit<Landmark, 'context'>;

/** What was skipped upsets the order of records. The ledger has any true finding of these kinds. */
const OF_ORDER = ['misplaced-record', 'missing-record'];

/** Where the landmark falls in what is read, if that is in this batch. */
function jointIn(layout: Layout, batch: Batch, offset: number): Position | undefined {
  for (let at = 0; at < batch.count; at++) {
    const start = batch.index[at * ENTRY + START]!;
    if (batch.offset + start < offset) continue;
    const column = layout.framing.format === 'xml' ? columnAt(batch, start) : 0;
    return { offset, line: lineOf(batch, at), column, ordinal: batch.firstOrdinal + at };
  }
  return undefined;
}

/** Turns a place in what was read into its place in the whole file. */
function shifter(joint: Position, landmark: Position) {
  return {
    offset: (offset: number): number => offset + landmark.offset - joint.offset,
    line: (line: number): number => line + landmark.line - joint.line,
    ordinal: (ordinal: number): number => ordinal + landmark.ordinal - joint.ordinal,
    column: (line: number, column: number): number =>
      column + (line === joint.line ? landmark.column - joint.column : 0),
  };
}

function* passagesIn(view: View, batch: Batch, joint: Position, landmark: Position): Generator<Passage> {
  const { layout, excursion, masked } = view;
  const { dialect } = excursion.opening;
  const shift = shifter(joint, landmark);
  const isXml = layout.framing.format === 'xml';
  const sites = new Sites(layout, dialect);
  let masks: Masks | undefined;
  let everyPlace: Place[] | undefined;
  const placesIn = (first: number, after: number): Place[] =>
    Array.from({ length: after - first }, (_, i) =>
      placesOf(sites, batch, first + i, sites.of(batch, first + i)),
    ).flat();
  const fresh = batch.findings.flatMap((finding): Finding[] => {
    const { line, column, ordinal, code } = finding;
    if (line === null || OF_ORDER.includes(code)) return [];
    const moved = {
      line: shift.line(line),
      column: column && shift.column(line, column),
      ordinal: ordinal && shift.ordinal(ordinal),
    };
    return [{ ...finding, ...moved }];
  });

  /** A rule's finding has its record's line and no column, and in XML its field may be lines further on. */
  const fieldOf = ({ column, ordinal, field }: Finding): Place | undefined => {
    if (!isXml || column || ordinal === undefined) return undefined;
    const at = ordinal - shift.ordinal(batch.firstOrdinal);
    if (at < 0 || at >= batch.count || ordinal < landmark.ordinal) return undefined;
    return placesIn(at, at + 1).find((place) => place.field.name === field && !place.absent);
  };

  const drawn = (piece: Piece, [line, lastLine]: readonly [number, number], kept: readonly Finding[]): Drawing => {
    if (masked) masks ??= new Masks(layout, dialect, batch);
    const column = shift.column(piece.line, piece.column);
    const width = piece.to - piece.from;
    const [least, most] = [piece.first, piece.after].map((at) => shift.ordinal(batch.firstOrdinal + at));
    const isHere = (one: Finding): boolean => {
      const place = fieldOf(one);
      if (place) return piece.from <= place.from && place.from < piece.to;
      if (one.line === null || one.line < line || one.line > lastLine) return false;
      if (!isXml) return true;
      if (one.column) return one.column > column && one.column <= column + Math.max(width, 1);
      return one.ordinal === undefined ? column === 0 : least! <= one.ordinal && one.ordinal < most!;
    };
    const own = fresh.filter(isHere);
    const isNew = (one: Finding): boolean => !own.some(({ code, field }) => code === one.code && field === one.field);
    if (isXml) everyPlace ??= placesIn(0, batch.count);
    const places =
      everyPlace?.filter(({ from }) => piece.from <= from && from < piece.to) ?? placesIn(piece.first, piece.after);
    return draw({ layout, sites, batch, masks }, { ...piece, column }, places, [
      ...own,
      ...kept.filter(isHere).filter(isNew),
    ]);
  };

  const counted = layout.framing.format === 'delimited' && !dialect.rowsAreLines ? dialect.newline : undefined;
  for (const piece of piecesOf(layout, batch, counted)) {
    const [from, to] = [batch.offset + piece.from, batch.offset + piece.to];
    if (from < joint.offset && to <= joint.offset) continue;
    const lines = [shift.line(piece.line), shift.line(piece.lastLine)] as const;
    const type = piece.first < piece.after ? batch.index[piece.first * ENTRY + TYPE]! : -1;
    yield {
      from: shift.offset(from),
      to: shift.offset(to),
      line: lines[0],
      lastLine: lines[1],
      ordinal: shift.ordinal(batch.firstOrdinal + piece.after - 1),
      record: layout.records[type]?.name ?? null,
      draw: (kept) => drawn(piece, lines, kept),
    };
  }
}

export interface View {
  /** From `forInspection`. */
  readonly layout: Layout;
  readonly excursion: Excursion;
  readonly masked: boolean;
}

/** Where a fault stopped the reading, if one did, is what it returns. */
export async function* passages(
  view: View,
  landmark?: Landmark,
): AsyncGenerator<Passage, Pick<Position, 'offset' | 'line'> | undefined> {
  const { layout, excursion } = view;
  const { start, line } = excursion.opening;
  const opening = { offset: start, line, column: 0, ordinal: 1 };
  const context = landmark?.context.reduce((bytes, [from, to]) => bytes + to - from, 0) ?? 0;
  let joint = context === 0 ? opening : undefined;
  for await (const batch of excursion.batches(landmark, true)) {
    joint ??= jointIn(layout, batch, start + context);
    if (!joint) continue;
    yield* passagesIn(view, batch, joint, landmark ?? opening);
    const shift = shifter(joint, landmark ?? opening);
    if (batch.halted)
      return { offset: shift.offset(batch.offset + batch.used), line: shift.line(batch.firstLine + batch.lines) };
  }
  return undefined;
}
