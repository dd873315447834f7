// Cuts a batch into the stretches that are shown one under another.
import type { Layout } from '../../contract/model.ts';
import { type Batch, END, ENTRY, lineOf, NOTE, START, TYPE } from '../batch.ts';

export interface Piece {
  /** In the batch's bytes, without the line end. */
  readonly from: number;
  readonly to: number;
  readonly line: number;
  readonly lastLine: number;
  /** Characters of the line that come before it. */
  readonly column: number;
  /** The entries that start in it run from `first` up to `after`. */
  readonly first: number;
  readonly after: number;
}

const entry = (batch: Batch, at: number, part: number): number => batch.index[at * ENTRY + part]!;

/** Each record with its repeats. The note of a fault that stopped the reading is no record. */
function* recordPieces(layout: Layout, batch: Batch, newline: number | undefined): Generator<Piece> {
  const count = batch.count - Number(batch.halted && entry(batch, batch.count - 1, TYPE) === NOTE);
  for (let first = 0, after = 1; first < count; first = after++) {
    while (after < count && layout.records[entry(batch, after, TYPE)]?.repeatOf !== undefined) after++;
    const [from, line] = [entry(batch, first, START), lineOf(batch, first)];
    const to = Math.max(entry(batch, first, END), from);
    let lastLine = line;
    if (newline !== undefined) for (let at = from; at < to; at++) lastLine += Number(batch.bytes[at] === newline);
    yield { from, to, line, lastLine, column: 0, first, after };
  }
}

/** Each line, which is cut again wherever a record opens after something else: a document may be one long line. */
function* documentPieces(batch: Batch): Generator<Piece> {
  const { bytes, used, count } = batch;
  let [from, line, column, first] = [batch.start, batch.firstLine, batch.firstColumn, 0];
  while (from < used) {
    let [to, after, width, filled] = [from, first, 0, false];
    for (; to < used && bytes[to] !== 10; to++) {
      const opens = after < count && entry(batch, after, START) <= to;
      if (opens && filled && entry(batch, after, TYPE) >= 0) break;
      while (after < count && entry(batch, after, START) <= to) after++;
      filled ||= bytes[to]! > 32;
      width += Number((bytes[to]! & 0xc0) !== 0x80);
    }
    const ended = to < used && bytes[to] === 10;
    // The blanks before the next batch's first tag belong to that batch's line.
    if (filled || ended)
      yield { from, to: to - Number(to > from && bytes[to - 1] === 13), line, lastLine: line, column, first, after };
    [from, line, column, first] = ended ? [to + 1, line + 1, 0, after] : [to, line, column + width, after];
  }
}

/** `newline` is given where a record's own line ends count as lines. */
export const piecesOf = (layout: Layout, batch: Batch, newline?: number): Iterable<Piece> =>
  layout.framing.format === 'xml' ? documentPieces(batch) : recordPieces(layout, batch, newline);
