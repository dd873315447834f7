import type { Landmark, Outline } from '../../codec/inspect/outline.ts';
import { forInspection } from '../../codec/inspect/places.ts';
import { charsetNamed } from '../../contract/charset.ts';
import type { Layout } from '../../contract/model.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import type { Engine } from '../engine.ts';
import { plainBytes } from '../receive/plain.ts';
import { Excursion, isInPlace } from './excursion.ts';
import { type Passage, passages } from './passages.ts';
import { rawPassage, rawPassages } from './raw.ts';

/** The first passage that is wanted is at or past each of these. */
export interface Start {
  readonly line: number;
  readonly ordinal: number;
  readonly offset: number;
}

export interface Subject {
  readonly file: FileEntry;
  readonly layout?: Layout;
  readonly outline?: Outline;
  readonly masked: boolean;
}

function nearest(landmarks: readonly Landmark[], { line, ordinal, offset }: Start): Landmark | undefined {
  return landmarks.findLast(
    (mark) => mark.line + Number(mark.column > 0) <= line || mark.ordinal <= ordinal || mark.offset <= offset,
  );
}

/** Bytes in which a line end can be found are shown in their own encoding, and others as UTF-8. */
function unopened(engine: Engine, { file, layout, masked }: Subject, start: Start): AsyncGenerator<Passage> {
  const encoding = layout && charsetNamed(layout.encoding)!.family !== 'wide' ? layout.encoding : 'utf-8';
  return rawPassages(plainBytes(engine, file), { offset: 0, line: 1, encoding, masked }, start.line);
}

async function* everyPassage(engine: Engine, subject: Subject, start: Start): AsyncGenerator<Passage> {
  const { file, outline, masked } = subject;
  if (!subject.layout) return yield* unopened(engine, subject, start);
  const layout = forInspection(subject.layout);
  const excursion = await Excursion.start(engine, file, layout);
  try {
    if (!excursion.readable) return yield* unopened(engine, subject, start);
    const { dialect, line } = excursion.opening;
    const { encoding, headerRow } = dialect;
    if (headerRow !== undefined)
      yield rawPassage({ offset: 0, line: line - 1, encoding, masked: false }, Buffer.from(headerRow, 'latin1'), 0);
    const halt = yield* passages({ layout, excursion, masked }, nearest(outline?.landmarks ?? [], start));
    if (!halt) return;
    // Transcoded bytes can be reached only from their start.
    const again = isInPlace(dialect) ? excursion : await Excursion.start(engine, file, layout);
    try {
      yield* rawPassages(
        again.bytes([[halt.offset, Number.POSITIVE_INFINITY]]),
        { ...halt, encoding, masked },
        start.line,
      );
    } finally {
      if (again !== excursion) await again.close();
    }
  } finally {
    await excursion.close();
  }
}

/** An archived file's records, in order. It reads from the landmark before `start`, and no further than is asked. */
export async function* passagesFrom(engine: Engine, subject: Subject, start: Start): AsyncGenerator<Passage> {
  for await (const passage of everyPassage(engine, subject, start)) {
    const { lastLine, ordinal, from, to } = passage;
    if (lastLine >= start.line && ordinal >= start.ordinal && (from >= start.offset || to > start.offset))
      yield passage;
  }
}
