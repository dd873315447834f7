// Takes from a file's records the few fields and totals that some terms need.
import { type Batch, cellValue, ENTRY, INVALID, ROW, TYPE } from '../../codec/batch.ts';
import type { Report } from '../../codec/report.ts';
import type { Needs } from '../../contract/acknowledgement/model.ts';
import { keysOf } from '../../contract/acknowledgement/terms.ts';
import type { Layout, RecordType } from '../../contract/model.ts';
import type { Value } from '../../expression/value.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import { insertRows } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { plainSource } from '../receive/plain.ts';
import { contractHash } from '../tables/bind.ts';
import { addToTotals, startTotals, type Values } from './values.ts';

export const fieldsNeeded = ({ name, fields }: RecordType, needs: Needs) =>
  fields.map((field) => ({ key: `${name}.${field.name}`, field })).filter(({ key }) => needs.fields.includes(key));

const isNeeded = ({ fields, totals }: Needs): boolean => fields.length + totals.length > 0;
const basisOf = (layout: Layout, needs: Needs): string => `${contractHash(layout)} ${contractHash(needs)}`;

export class Reckoning {
  /** The totals so far, and the fields of the latest record of each type. */
  readonly values: Values;
  private readonly layout: Layout;
  private readonly needs: Needs;
  private readonly wanted;
  /** The fields of which some value could not be read. */
  private readonly spoilt = new Set<string>();
  private ended = false;

  constructor(layout: Layout, needs: Needs) {
    this.layout = layout;
    this.needs = needs;
    this.values = startTotals(needs.totals, new Map());
    this.wanted = layout.records.map((record) => fieldsNeeded(record, needs));
  }

  /** `visit` is called once each record is in `values`. */
  take(batch: Batch, visit?: (record: RecordType) => void): void {
    const { values } = this;
    for (let at = 0; at < batch.count; at++) {
      const type = batch.index[at * ENTRY + TYPE]!;
      if (type < 0) continue;
      const [rows, record] = [batch.rows[type]!, this.layout.records[type]!];
      const row = batch.index[at * ENTRY + ROW]! * rows.stride;
      for (const { key, field } of this.wanted[type]!) {
        const value = cellValue(batch, rows, row + field.cell, field.type);
        if (value === null && (field.required === true || rows.states[row + field.cell] === INVALID))
          this.spoilt.add(key);
        values.set(key, value);
      }
      addToTotals(this.needs.totals, record.name, values, values);
      visit?.(record);
    }
    this.ended = batch.final && !batch.halted;
  }

  /** A sum, least or greatest that would miss something unreadable is null. */
  finish(report: Report): Values {
    const whole = this.ended && report.unknownRecords === 0;
    for (const { key, value, filter } of this.needs.totals.filter(({ name }) => name !== 'count'))
      if (keysOf(value, filter).some((field) => !whole || this.spoilt.has(field))) this.values.set(key, null);
    return this.values;
  }

  /** Saves reading the file a second time, which took half as long again as loading it. */
  async keep(transaction: Transaction, fileId: number, report: Report): Promise<void> {
    // A load may leave failed records out of its batches.
    if (report.errors > 0) return;
    const values = [...this.finish(report)];
    const figures = JSON.stringify(values, (_, value) => (typeof value === 'bigint' ? { wide: String(value) } : value));
    await insertRows(transaction, 'reckoning', [{ file_id: fileId, basis: basisOf(this.layout, this.needs), figures }]);
  }
}

/** For a load, which has the file's batches in hand anyway. Nothing sensitive is to be kept in the ledger. */
export function reckoningFor(layout: Layout, needs: Needs | undefined): Reckoning | undefined {
  if (!needs || !isNeeded(needs)) return undefined;
  const isSensitive = layout.records.some((record) => fieldsNeeded(record, needs).some(({ field }) => field.sensitive));
  return isSensitive ? undefined : new Reckoning(layout, needs);
}

/** What the terms need of a file: from its load if that kept it, and otherwise from the archive. */
export async function reckon(
  engine: Engine,
  layout: Layout,
  file: FileEntry,
  needs: Needs,
): Promise<Iterable<[string, Value]>> {
  if (!isNeeded(needs)) return [];
  const [kept] = await engine.transact((transaction) =>
    transaction.query<{ figures: string }>('select figures from waybill.reckoning where file_id = $1 and basis = $2', [
      file.id,
      basisOf(layout, needs),
    ]),
  );
  if (kept) return JSON.parse(kept.figures, (_, value) => (value?.wide ? BigInt(value.wide) : value));
  const reckoning = new Reckoning(layout, needs);
  const reading = engine.read(layout, plainSource(engine, file), true);
  for await (const batch of reading) reckoning.take(batch);
  return reckoning.finish(reading.report);
}
