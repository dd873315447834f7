// How one file's records of one type, and their sums, divide among what became of them.
import { cellValue, ENTRY, ROW, TYPE } from '../../codec/batch.ts';
import type { Outline } from '../../codec/inspect/outline.ts';
import type { FileKind } from '../../contract/interface/model.ts';
import type { Field, RecordType } from '../../contract/model.ts';
import { add, type Exact, parseDecimal } from '../../expression/exact.ts';
import { isInUnit } from '../../load/units.ts';
import { countOf, type FileEntry } from '../../store/ledger/files.ts';
import type { Outcome } from '../../store/ledger/findings.ts';
import type { Engine } from '../engine.ts';
import { plainSource } from '../receive/plain.ts';
import type { Amount } from './statement.ts';

export interface Counted {
  readonly kind: FileKind;
  readonly record: RecordType;
  readonly fields: readonly Field[];
}

export interface Share extends Amount {
  /** `loaded`, `rejected`, `ignored`, or the status of a file that stands as a whole. */
  readonly fate: string;
}

export const isStanding = ({ status }: FileEntry): boolean => ['accepted', 'partial', 'rejected'].includes(status);

/** Where records fail alone, the ledger has each one's outcome but not its values, so the file is read again. */
async function byOutcome(
  engine: Engine,
  file: FileEntry,
  { kind, record, fields }: Counted,
): Promise<Map<string, Amount>> {
  const found = new Map<string, { count: number; sums: Exact[] }>();
  if (file.pruned_at || kind.unit === null || fields.length === 0 || !isInUnit({ kind }, record.index)) return found;
  const outcomes = await engine.transact((transaction) =>
    transaction.query<Outcome>('select number, status from waybill.outcome where file_id = $1', [file.id]),
  );
  const fates = new Map(outcomes.map(({ number, status }) => [number, status]));
  let number = 0;
  for await (const batch of engine.read(kind.layout, plainSource(engine, file), false)) {
    const rows = batch.rows[record.index]!;
    for (let entry = 0; entry < batch.count * ENTRY; entry += ENTRY) {
      if (batch.index[entry + TYPE] === kind.unit) number++;
      if (batch.index[entry + TYPE] !== record.index) continue;
      const fate = fates.get(number) ?? 'loaded';
      if (!found.has(fate)) found.set(fate, { count: 0, sums: fields.map(() => 0) });
      const share = found.get(fate)!;
      share.count++;
      for (const [at, { cell, type }] of fields.entries()) {
        const value = cellValue(batch, rows, batch.index[entry + ROW]! * rows.stride + cell, type);
        share.sums[at] = add(share.sums[at]!, (value ?? 0) as Exact);
      }
    }
  }
  return found;
}

export function wholeOf(file: FileEntry, { record, fields }: Counted, outline?: Outline): Amount {
  const count = countOf(file.tally.filter((line) => line.record === record.name));
  const sumOf = ({ name, type }: Field): Exact | null =>
    parseDecimal(outline?.sums[`${record.name}.${name}`] ?? '', type.scale) ?? null;
  return { count, sums: fields.map((field) => (count === 0 ? 0 : sumOf(field))) };
}

export async function sharesOf(engine: Engine, file: FileEntry, counted: Counted, whole: Amount): Promise<Share[]> {
  const lines = file.tally.filter((line) => line.record === counted.record.name);
  const fates = [...new Set(lines.map(({ outcome }) => outcome))];
  if (!isStanding(file) || (file.status === 'rejected' && fates.length === 0)) return [{ fate: file.status, ...whole }];
  if (fates.length < 2) return fates.map((fate) => ({ fate, ...whole }));
  const read = await byOutcome(engine, file, counted);
  return fates.map((fate) => {
    const [count, share] = [countOf(lines, fate), read.get(fate)];
    return { fate, count, sums: share?.count === count ? share.sums : counted.fields.map(() => null) };
  });
}
