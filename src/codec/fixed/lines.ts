import type { Layout, RecordType } from '../../contract/model.ts';
import { type Batch, UNKNOWN } from '../batch.ts';
import { looksBack } from '../decoder.ts';
import type { Dialect } from '../dialect.ts';
import { tooLong } from '../limits.ts';
import { findNewline, withoutCtrlZ } from './bytes.ts';
import type { FixedRecords } from './records.ts';

/** After this many lines of a batch were shorter than their type, the rest are searched from their start. */
const MAX_MISSES = 8;

/** How many of a record's first bytes its fields look at, every one. A line end among them cannot go unnoticed. */
function coveredLength(record: RecordType): number {
  let covered = 0;
  for (const item of record.items) {
    if (item.item === 'field' && (item.value || item.location.redefines)) continue;
    if (
      item.item === 'repeat' ||
      item.when ||
      item.location.start !== covered ||
      item.location.rest ||
      typeof item.location.width !== 'number'
    )
      break;
    covered += item.location.width;
  }
  return covered;
}

/** For each type, the bytes that the search for its line's end may skip. They must hold whatever told it its type. */
function skippableLengths(layout: Layout): Int32Array {
  const identifiers = layout.records.flatMap((record) => record.identifiers);
  const reach = Math.max(0, ...identifiers.map(({ location }) => location.start! + Number(location.width)));
  return Int32Array.from(layout.records.map(coveredLength), (length) =>
    length >= reach && !looksBack(layout) ? length : 0,
  );
}

/** Finds fixed-width records by their line ends. */
export class Lines {
  private readonly layout: Layout;
  private readonly newline: number;
  private readonly records: FixedRecords;
  private readonly covered: Int32Array;

  constructor(layout: Layout, dialect: Dialect, records: FixedRecords) {
    this.layout = layout;
    this.newline = dialect.newline;
    this.records = records;
    this.covered = skippableLengths(layout);
  }

  decode(batch: Batch, view: DataView, dataEnd: number, stop: number, final: boolean): boolean {
    const { records, newline, covered } = this;
    const { sink, program } = records;
    const { recordBytes } = this.layout.limits;
    const b = batch.bytes;
    const end = final ? withoutCtrlZ(b, batch.used, dataEnd) : dataEnd;
    b[end] = newline;
    for (let misses = 0; batch.used < end; ) {
      const s = batch.used;
      // Most lines are as long as their type says, so the search for the line's end starts there, and saves a pass
      // over every byte. If the line was shorter, some field meets its end and strays, and the line is read again.
      let type =
        misses < MAX_MISSES && b[s] !== records.filler ? program.identify(b, view, s, end, batch.lines) : UNKNOWN;
      const skipped = type >= 0 && s + covered[type]! < end && b[s] !== records.blank ? covered[type]! : 0;
      // A line that needed the exact path is often followed by another.
      if (skipped > 0 && !sink.strayed) {
        program.sweeps[type]?.(batch, view, end, stop, skipped);
        if (batch.used > s) continue;
      }
      const lineEnd = findNewline(view, s + skipped, newline);
      if (lineEnd - s > recordBytes && findNewline(view, s, newline) === lineEnd)
        return sink.halt('too-long', s, batch.lines, tooLong('This line', this.layout));
      if (lineEnd === end && !final) return false;
      let e = lineEnd;
      while (e > s && b[e - 1] === 13) e--;
      if (skipped === 0) type = records.typeOf(b, view, s, e, batch.lines);
      if (records.ends(batch, type, stop)) return true;

      const { count } = batch;
      sink.strayed = false;
      records.read(type, b, view, s, e, batch.lines);
      if (sink.strayed && skipped > 0 && findNewline(view, s, newline) !== lineEnd) {
        sink.truncate(count);
        this.rereadLine(batch, view, findNewline(view, s, newline));
        misses++;
      } else {
        batch.used = lineEnd + 1;
      }
      batch.lines++;
    }
    if (final) batch.used = dataEnd;
    return final;
  }

  private rereadLine(batch: Batch, view: DataView, lineEnd: number): void {
    const { records } = this;
    const { bytes, used, lines } = batch;
    let e = lineEnd;
    while (e > used && bytes[e - 1] === 13) e--;
    records.read(records.typeOf(bytes, view, used, e, lines), bytes, view, used, e, lines);
    batch.used = lineEnd + 1;
  }
}
