import { Masks } from '../../codec/inspect/masks.ts';
import { forInspection } from '../../codec/inspect/places.ts';
import type { Layout } from '../../contract/model.ts';
import { NotAllowed } from '../../finding/failure.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import type { Engine } from '../engine.ts';
import { Excursion, isInPlace } from './excursion.ts';
import { outlinesOf } from './outlines.ts';

const refusal = (why: string): NotAllowed =>
  new NotAllowed(`this file may hold sensitive values, and cannot be masked since ${why}; an operator can download it`);

async function* maskedPieces(excursion: Excursion, layout: Layout): AsyncGenerator<Uint8Array> {
  const { dialect } = excursion.opening;
  // Title rows above it are left out, since no field says what they hold.
  if (dialect.headerRow !== undefined) yield Buffer.from(`${dialect.headerRow}\n`, 'latin1');
  for await (const batch of excursion.batches(undefined, false))
    yield new Masks(layout, dialect, batch).bytes.subarray(batch.start);
}

/** The file with a `*` for each byte that may be sensitive. `defer` is given what must be closed afterwards. */
export async function maskedCopy(
  engine: Engine,
  file: FileEntry,
  layout: Layout | undefined,
  defer: (release: () => unknown) => void,
): Promise<AsyncIterable<Uint8Array>> {
  if (!layout) throw refusal("today's contracts give it no layout");
  const excursion = await Excursion.start(engine, file, forInspection(layout));
  defer(() => excursion.close());
  if (!excursion.readable) throw refusal('its layout cannot read it');
  if (!isInPlace(excursion.opening.dialect)) throw refusal('it is a workbook, or is converted as it is read');
  if ((await outlinesOf(engine, [[file, layout]])).get(file.id)!.lines === null)
    throw refusal('it cannot be read to its end');
  return maskedPieces(excursion, forInspection(layout));
}
