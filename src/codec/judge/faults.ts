import type { Field, Layout } from '../../contract/model.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Finding } from '../../finding/finding.ts';
import { type Batch, ENTRY, lineOf, TYPE } from '../batch.ts';
import type { Dialect } from '../dialect.ts';
import type { FieldTable } from '../fields.ts';
import { findShift, type Shift } from '../fixed/shift.ts';
import { faultCode, faultSeverity } from '../sink.ts';
import type { Collector } from './collector.ts';
import type { FieldWording } from './field-wording.ts';
import { fieldIdOf, kindOf, spanOf, textOf } from './noted.ts';
import { findingOf } from './parts.ts';
import type { Sites } from './site.ts';
import { SpoiledWording } from './spoiled.ts';
import { SPOILING } from './trust.ts';

/** Faults that no one record can be blamed for. */
const OF_THE_FILE: readonly FindingCode[] = [
  'malformed',
  'doctype',
  'too-long',
  'unknown-record',
  'wrong-encoding',
  'late-element',
];
/** Records with the same faults are searched for a shift this often; if the answers agree, later ones share it. */
const SEARCHES = 12;
const TOTALS = /^\W*(?:grand |sub-?)?totals?\b/i;

/** Turns the faults that a decoder noted into findings. */
export class Faults {
  private readonly countsBytes: boolean;
  private readonly dialect: Dialect;
  private readonly fields: FieldTable;
  private readonly sites: Sites;
  private readonly collector: Collector;
  private readonly wording: FieldWording;
  private readonly spoiled: SpoiledWording;
  private readonly searched = new Map<number, { times: number; shifts: number }>();

  constructor(
    layout: Layout,
    dialect: Dialect,
    fields: FieldTable,
    sites: Sites,
    collector: Collector,
    wording: FieldWording,
  ) {
    this.countsBytes = layout.framing.format === 'fixed' && layout.framing.widths === 'bytes';
    this.dialect = dialect;
    this.fields = fields;
    this.sites = sites;
    this.collector = collector;
    this.wording = wording;
    this.spoiled = new SpoiledWording(layout, dialect, fields, sites);
  }

  /** Reports the faults numbered `from` up to `to`, which are all of one record. Gives true if they spoil it. */
  report(batch: Batch, record: number, from: number, to: number): boolean {
    const type = batch.index[record * ENTRY + TYPE]!;
    const line = lineOf(batch, record);
    let spoiler = -1;
    let signature = type;
    for (let fault = to - 1; fault >= from; fault--) {
      if (SPOILING.includes(faultCode(kindOf(batch, fault)))) spoiler = fault;
      signature = (Math.imul(signature, 131) + kindOf(batch, fault) * 4099 + fieldIdOf(batch, fault)) | 0;
    }
    const mayShift = this.countsBytes && type >= 0 && batch.bytes.length > 0;
    const shift = (): Shift | undefined =>
      mayShift ? this.shiftOf(batch, record, from, spoiler < 0 ? to : spoiler) : undefined;

    // A repeat whose count could not be read has that field's fault for its cause.
    const uncounted = spoiler > from && faultCode(kindOf(batch, spoiler)) === 'repeat-count';
    if (!uncounted && (spoiler >= 0 || (mayShift && to - from > 1 && this.isShifted(signature, shift)))) {
      const key = -1 - 2 * (type + 1) - 1e6;
      if (this.collector.wants(key, 'error', line))
        this.collector.add(key, this.spoiledFinding(batch, record, from, spoiler, shift()));
      return true;
    }
    for (let fault = from; fault < (uncounted ? spoiler : to); fault++) {
      const kind = kindOf(batch, fault);
      const id = fieldIdOf(batch, fault);
      const key = id < 0 ? textOf(batch, fault) : kind * 1e6 + id;
      if (this.collector.wants(key, faultSeverity(kind), line))
        this.collector.add(key, this.finding(batch, record, fault));
    }
    return uncounted;
  }

  private shiftOf(batch: Batch, record: number, from: number, to: number): Shift | undefined {
    const faulty: Field[] = [];
    for (let fault = from; fault < to; fault++)
      if (fieldIdOf(batch, fault) >= 0) faulty.push(this.fields.entries[fieldIdOf(batch, fault)]!.field);
    return findShift(this.sites.of(batch, record), faulty, this.dialect, this.sites.hasSecrets);
  }

  private spoiledFinding(batch: Batch, record: number, first: number, spoiler: number, shift?: Shift): Finding {
    const site = this.sites.of(batch, record);
    if (shift) return this.spoiled.shifted(site, shift);
    return spoiler < 0
      ? this.spoiled.atFault(site, batch, first, 'record-length')
      : this.spoiled.atFault(site, batch, spoiler);
  }

  private isShifted(signature: number, shift: () => Shift | undefined): boolean {
    const known = this.searched.get(signature) ?? { times: 0, shifts: 0 };
    if (this.searched.size < 10_000) this.searched.set(signature, known);
    if (known.times >= SEARCHES && known.shifts % known.times === 0 && !this.collector.each) return known.shifts > 0;
    const shifted = shift() !== undefined;
    known.times++;
    known.shifts += Number(shifted);
    return shifted;
  }

  private finding(batch: Batch, at: number, fault: number): Finding {
    const site = this.sites.of(batch, at);
    const kind = kindOf(batch, fault);
    const code = faultCode(kind);
    const { field, record = site.record } = this.fields.entries[fieldIdOf(batch, fault)] ?? {};
    const span = spanOf(batch, fault, site);
    const text = textOf(batch, fault);
    const ordinal = record && site.record && (field || !OF_THE_FILE.includes(code)) ? site.ordinal : undefined;
    const what = {
      severity: faultSeverity(kind),
      code,
      record: record?.name ?? null,
      field: field?.name ?? null,
      ordinal,
    };
    if (!field) return findingOf(what, this.sites.locate(site, span, 0), { message: text });

    const secret = field.sensitive || this.sites.conceals(site, span);
    const where = this.sites.locate(site, span);
    const words = this.wording.explain(field, code, text, secret, site.bytes.subarray(...span), where.column);
    if (!this.dialect.columns || words.cause || !TOTALS.test(site.bytes.toString('latin1', 0, 80)))
      return findingOf(what, where, words);
    const cause = 'this looks like a row of totals, which is not data; remove it';
    return findingOf(what, where, { ...words, message: `${words.message}; ${cause}`, cause });
  }
}
