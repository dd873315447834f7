// Reads a file's records one by one, for the few fields that some terms need.
import { cellValue, ENTRY, INVALID, ROW, TYPE } from '../../codec/batch.ts';
import type { Report } from '../../codec/report.ts';
import type { Needs } from '../../contract/acknowledgement/model.ts';
import { keysOf } from '../../contract/acknowledgement/terms.ts';
import type { Layout, RecordType } from '../../contract/model.ts';
import type { Source } from '../../reading/source.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import type { Engine } from '../engine.ts';
import { plainSource } from '../plain.ts';
import { addToTotals, startTotals, type Values } from './values.ts';

export const fieldsNeeded = ({ name, fields }: RecordType, needs: Needs) =>
  fields.map((field) => ({ key: `${name}.${field.name}`, field })).filter(({ key }) => needs.fields.includes(key));

interface Walk {
  readonly report: Report;
  /** The fields of which some value could not be read. */
  readonly spoilt: ReadonlySet<string>;
  /** Whether every line was read as a record. */
  readonly whole: boolean;
}

/** Puts each record's fields into `values`, and then calls `visit`. */
export async function walkRecords(
  engine: Engine,
  layout: Layout,
  source: Source,
  needs: Needs,
  values: Values,
  visit: (record: RecordType) => void,
): Promise<Walk> {
  const wanted = layout.records.map((record) => fieldsNeeded(record, needs));
  const spoilt = new Set<string>();
  const reading = engine.read(layout, source, true);
  let ended = false;
  for await (const batch of reading) {
    for (let at = 0; at < batch.count; at++) {
      const type = batch.index[at * ENTRY + TYPE]!;
      if (type < 0) continue;
      const rows = batch.rows[type]!;
      const row = batch.index[at * ENTRY + ROW]! * rows.stride;
      for (const { key, field } of wanted[type]!) {
        const value = cellValue(batch, rows, row + field.cell, field.type);
        if (value === null && (field.required === true || rows.states[row + field.cell] === INVALID)) spoilt.add(key);
        values.set(key, value);
      }
      visit(layout.records[type]!);
    }
    ended = batch.final && !batch.halted;
  }
  return { report: reading.report, spoilt, whole: ended && reading.report.unknownRecords === 0 };
}

/** Adds what the terms need from an archived file. A sum, least or greatest that would miss something unreadable is null. */
export async function learnFrom(
  engine: Engine,
  layout: Layout,
  file: FileEntry,
  needs: Needs,
  values: Values,
): Promise<void> {
  const { totals, fields } = needs;
  if (fields.length + totals.length === 0) return;
  startTotals(totals, values);
  const source = plainSource(engine, file);
  const { spoilt, whole } = await walkRecords(engine, layout, source, needs, values, ({ name }) =>
    addToTotals(totals, name, values, values),
  );
  for (const { key, value, filter } of totals.filter(({ name }) => name !== 'count')) {
    const read = keysOf(value, filter);
    if (read.some((field) => !whole || spoilt.has(field))) values.set(key, null);
  }
}
