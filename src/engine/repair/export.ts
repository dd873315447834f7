// A file's failed records, for the sender to mend: the original with its other records cut out, so nothing is respelt.

import { BLANK, END, ENTRY, NOTE, START, TYPE } from '../../codec/batch.ts';
import { ZIP } from '../../codec/foreign-content.ts';
import { asUtf8, type Input, inputOf } from '../../codec/input.ts';
import { openFile } from '../../codec/open.ts';
import { charsetNamed } from '../../contract/charset.ts';
import type { FileKind } from '../../contract/interface/model.ts';
import { Failure } from '../../finding/failure.ts';
import { isInUnit } from '../../load/units.ts';
import type { Reading } from '../../reading/reader.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import type { Engine } from '../engine.ts';
import { plainBytes, plainSource } from '../receive/plain.ts';

/** From one offset up to another, in the bytes as the reader saw them. */
type Cut = readonly [from: number, to: number];

const PIECE_BYTES = 1 << 16;

/** An element is cut with all that it holds. A line is cut up to the next record, and the lines inside it go with it. */
async function* cuts(reading: Reading, kind: FileKind, failed: ReadonlySet<number>): AsyncGenerator<Cut> {
  const { framing, records } = kind.layout;
  const prefix = framing.format === 'fixed' ? (framing.prefix?.size ?? 0) : 0;
  let number = 0;
  let since: number | undefined;
  for await (const { count, index, offset } of reading) {
    for (let entry = 0; entry < count * ENTRY; entry += ENTRY) {
      const type = index[entry + TYPE]!;
      const start = offset + index[entry + START]! - prefix;
      const settled = type === kind.unit && !failed.has(++number);
      if (framing.format === 'xml') {
        if (settled) yield [start, offset + index[entry + END]!];
        continue;
      }
      const inside =
        type >= 0 && type !== kind.unit && (isInUnit({ kind }, type) || records[type]!.repeatOf !== undefined);
      if (inside || type === BLANK || type === NOTE) continue;
      if (since !== undefined && !settled) yield [since, start];
      since = settled ? (since ?? start) : undefined;
    }
  }
  if (since !== undefined) yield [since, Number.POSITIVE_INFINITY];
}

/** `tidy` drops the blank lines that would be left between two cuts. */
async function* without(input: Input, removed: AsyncIterable<Cut>, tidy: boolean): AsyncGenerator<Buffer> {
  let at = 0;
  async function* upTo(end: number): AsyncGenerator<Buffer> {
    while (at < end) {
      const piece = Buffer.allocUnsafe(Math.min(PIECE_BYTES, end - at));
      const count = await input(piece, 0, piece.length);
      if (count === 0) return;
      at += count;
      yield piece.subarray(0, count);
    }
  }
  for await (const [from, to] of removed) {
    for await (const piece of upTo(from)) if (!tidy || /\S/.test(piece.toString('latin1'))) yield piece;
    for await (const _ of upTo(to));
  }
  yield* upTo(Number.POSITIVE_INFINITY);
}

async function* encoded(pieces: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<Buffer> {
  const decode = charsetNamed('utf-8')!.decoder();
  const charset = charsetNamed(encoding)!;
  // A byte that was not valid has become U+FFFD, which the encoding may lack.
  const encode = (text: string): Buffer => charset.encode(text) ?? charset.encode(text.replaceAll('\ufffd', '?'))!;
  for await (const piece of pieces) yield encode(decode(piece));
}

/** `failed` holds the records' numbers among those of their type. */
export async function* failedRecords(
  engine: Engine,
  kind: FileKind,
  file: FileEntry,
  failed: ReadonlySet<number>,
): AsyncGenerator<Buffer> {
  const { layout } = kind;
  if (layout.framing.format !== 'xml' && layout.records[kind.unit!]!.repeatOf !== undefined) {
    throw new Failure(
      'refused',
      'its failed records are repeats inside other records, and cannot stand in a file alone',
    );
  }
  for await (const first of plainBytes(engine, file, { start: 0, end: ZIP.length })) {
    if (ZIP.equals(first))
      throw new Failure('refused', `${file.name} is a workbook; \`waybill show ${file.id}\` lists its failed rows`);
  }
  const [sample, whole] = [0, 1].map(() => plainBytes(engine, file)[Symbol.asyncIterator]());
  try {
    const { transcoded, fileEncoding } = (await openFile(layout, inputOf(sample!))).dialect;
    const input = transcoded ? asUtf8(inputOf(whole!), fileEncoding) : inputOf(whole!);
    const reading = engine.read(layout, plainSource(engine, file), false);
    const kept = without(input, cuts(reading, kind, failed), layout.framing.format === 'xml');
    yield* transcoded ? encoded(kept, fileEncoding) : kept;
  } finally {
    await Promise.all([sample!.return?.(), whole!.return?.()]);
  }
}
