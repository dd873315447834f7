import type { Layout } from '../contract/model.ts';
import { exactSize } from '../contract/scalars.ts';
import { raise } from '../finding/limit.ts';
import { type Batch, FAULT } from './batch.ts';
import { columnAt } from './columns.ts';
import { type Decoder, looksBack, MAX_BATCH_RECORDS } from './decoder.ts';
import { DelimitedDecoder } from './delimited/decoder.ts';
import type { Dialect } from './dialect.ts';
import { FixedDecoder } from './fixed/decoder.ts';
import { uniformLength } from './fixed/unbroken.ts';
import { fill, type Input } from './input.ts';
import { BATCH_BYTES } from './limits.ts';
import { createBatch, MARGIN, resetBatch, sharedBytes } from './memory.ts';
import { Pool } from './pool.ts';
import type { Report } from './report.ts';
import { Sink } from './sink.ts';
import { holdOn } from './step.ts';
import { XmlDecoder } from './xml/decoder.ts';

/** A part of a file to decode. Its input starts at `start`. */
export interface Stretch {
  readonly dialect: Dialect;
  readonly values: boolean;
  readonly file: Report['file'];
  readonly start: number;
  readonly line: number;
  /** Records that start here or later are another stretch's. */
  readonly stop: number;
  /** Whether `start` is only a guess, so that reading begins after the next line end. */
  readonly guessed: boolean;
  readonly batchBytes?: number;
}

const DECODERS = { fixed: FixedDecoder, delimited: DelimitedDecoder, xml: XmlDecoder };
/** Read beyond a batch's bytes, so that its last record is usually whole. */
const AHEAD = 8192;
/** A held record costs this much in the batch's index alone, however short it is. */
const LEAST_RECORD_BYTES = 32;
const decoders = new Pool<Decoder>(8);
/**
 * Room for as many as a thread ever has out at once. Shared memory does not hasten a collection, so one batch dropped
 * for each file added 5 MB a file to a day's load.
 */
const batches = new Pool<Batch>(64);

export const emptyBatch = (layout: Layout, values: boolean): Batch =>
  resetBatch(batches.take(layout, String(values), () => createBatch(layout, values)));

/** Lets a batch's memory be filled again. */
export function recycle(layout: Layout, values: boolean, batch: Batch): void {
  const held = holdOn(batch);
  if (held) void held.then(() => recycle(layout, values, batch));
  else if (batch.bytes.length <= 4 * BATCH_BYTES) batches.give(layout, String(values), batch);
}

/** The step between the places where a file can be read from without what came before: 1 for any line end, 0 for none. */
export function splitStep(layout: Layout, dialect: Dialect): number {
  const { framing, structure } = layout;
  if (
    framing.format === 'xml' ||
    dialect.transcoded ||
    looksBack(layout) ||
    structure.groups.some((group) => group.held)
  )
    return 0;
  if (framing.format === 'delimited') return Number(!framing.continuation && !framing.terminator);
  if (!dialect.unbroken) return 1;
  const length = uniformLength(layout) ?? 0;
  return framing.prefix || framing.widths === 'characters' || length === 1 ? 0 : length;
}

/** A parent's faults may be noted after its children's. */
export function sortFaults({ faults, faultCount }: Batch): void {
  let sorted = true;
  for (let i = 1; i < faultCount && sorted; i++) sorted = faults[(i - 1) * FAULT]! <= faults[i * FAULT]!;
  if (sorted) return;
  const copy = faults.slice(0, faultCount * FAULT);
  const order = Array.from({ length: faultCount }, (_, i) => i * FAULT).sort((a, b) => copy[a]! - copy[b]!);
  for (const [i, from] of order.entries()) faults.set(copy.subarray(from, from + FAULT), i * FAULT);
}

function refuseHeld(layout: Layout, dialect: Dialect, batch: Batch): void {
  const sink = new Sink(layout, dialect);
  const { start, offset, firstColumn } = batch;
  sink.batch = Object.assign(resetBatch(batch), { start, used: start, offset, firstColumn });
  const excess = `takes more than ${exactSize(layout.limits.groupBytes)}; ${raise('max_group_size')}`;
  sink.halt('too-long', start, 0, `A group from here on must be held whole for its derived fields, and ${excess}`);
}

/** Turns a stretch of a file into batches whose records are not yet judged. Each is the caller's until it is recycled. */
export async function* decodeStretch(layout: Layout, stretch: Stretch, input: Input): AsyncGenerator<Batch> {
  const { dialect, values } = stretch;
  const key = JSON.stringify([dialect, values]);
  // Where one record never steers the next, a decoder keeps nothing between calls, and can serve many stretches at once.
  const shared = splitStep(layout, dialect) > 0;
  const decoder = decoders.take(layout, key, () => new DECODERS[layout.framing.format](layout, dialect, values));
  if (shared) decoders.give(layout, key, decoder);
  try {
    yield* decodeWith(decoder, layout, stretch, input);
  } finally {
    if (!shared) decoders.give(layout, key, decoder);
  }
}

export async function* decodeWith(
  decoder: Decoder,
  layout: Layout,
  stretch: Stretch,
  input: Input,
): AsyncGenerator<Batch> {
  const { dialect, values, batchBytes = BATCH_BYTES } = stretch;
  const { groupBytes, recordBytes } = layout.limits;
  const mostRecords = 2 * MAX_BATCH_RECORDS + groupBytes / LEAST_RECORD_BYTES;
  decoder.reset(stretch.file);
  let [offset, line, column, carried, ended] = [stretch.start, stretch.line, 0, Buffer.alloc(0), false];
  for (let first = true; ; first = false) {
    const batch = emptyBatch(layout, values);
    Object.assign(batch, { offset, firstLine: line, firstColumn: column });
    const stop = stretch.stop - offset < 2 * batchBytes ? stretch.stop - offset : batchBytes;
    let end = 0;
    const least = Math.max(stop, carried.length) + AHEAD;
    const most = least + BATCH_BYTES + groupBytes + 2 * recordBytes;
    for (let wanted = least; ; wanted = Math.min(wanted + Math.max(wanted - stop, AHEAD), most)) {
      if (batch.bytes.length < wanted + MARGIN)
        batch.bytes = sharedBytes(Math.max(wanted + 8 * AHEAD, Math.min(2 * end, most)), end ? batch.bytes : undefined);
      const fresh = end === 0;
      if (fresh) end = carried.copy(batch.bytes);
      if (!ended) end = await fill(input, batch.bytes, end, wanted);
      ended ||= end < wanted;
      if (fresh && first && stretch.guessed)
        batch.start = batch.used = batch.bytes.subarray(0, end).indexOf(dialect.newline) + 1 || end;
      if (decoder.decode(batch, end, stop, ended)) break;
      if (end < most && batch.count < mostRecords) continue;
      refuseHeld(layout, dialect, batch);
      break;
    }
    batch.final = batch.halted || (ended && batch.used >= end);
    sortFaults(batch);
    carried = Buffer.from(batch.bytes.subarray(batch.used, end));
    [offset, line] = [offset + batch.used, line + batch.lines];
    if (layout.framing.format !== 'fixed') column = columnAt(batch, batch.used, dialect.newline);
    const last = batch.final || offset >= stretch.stop;
    yield batch;
    if (last) return;
  }
}
