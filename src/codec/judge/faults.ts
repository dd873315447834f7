import { charsetNamed } from '../../contract/charset.ts';
import type { Field, Layout } from '../../contract/model.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Finding } from '../../finding/finding.ts';
import { type Batch, ENTRY, FAULT, FAULT_FIELD, FAULT_KIND, FAULT_START, FAULT_TEXT, lineOf, TYPE } from '../batch.ts';
import type { Dialect } from '../dialect.ts';
import { type FieldTable, recordOpenings } from '../fields.ts';
import { findShift, type Shift } from '../fixed/shift.ts';
import { faultCode, faultSeverity } from '../sink.ts';
import type { Collector } from './collector.ts';
import type { FieldWording } from './field-wording.ts';
import type { Site, Sites, Span } from './site.ts';
import { SPOILING } from './trust.ts';
import { byteCount } from './wording.ts';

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
  private readonly layout: Layout;
  private readonly dialect: Dialect;
  private readonly fields: FieldTable;
  private readonly sites: Sites;
  private readonly collector: Collector;
  private readonly wording: FieldWording;
  private readonly searched = new Map<number, { times: number; shifts: number }>();

  constructor(
    layout: Layout,
    dialect: Dialect,
    fields: FieldTable,
    sites: Sites,
    collector: Collector,
    wording: FieldWording,
  ) {
    this.layout = layout;
    this.dialect = dialect;
    this.fields = fields;
    this.sites = sites;
    this.collector = collector;
    this.wording = wording;
  }

  /** Reports the faults numbered `from` up to `to`, which are all of one record. Gives true if they spoil it. */
  report(batch: Batch, record: number, from: number, to: number): boolean {
    const part = (fault: number, which: number): number => batch.faults[fault * FAULT + which]!;
    const type = batch.index[record * ENTRY + TYPE]!;
    const line = lineOf(batch, record);
    let [spoiler, signature] = [-1, type];
    for (let fault = to - 1; fault >= from; fault--) {
      if (SPOILING.includes(faultCode(part(fault, FAULT_KIND)))) spoiler = fault;
      signature = (Math.imul(signature, 131) + part(fault, FAULT_KIND) * 4099 + part(fault, FAULT_FIELD)) | 0;
    }
    const faulty = (): Field[] =>
      Array.from(
        { length: (spoiler < 0 ? to : spoiler) - from },
        (_, i) => this.fields.entries[part(from + i, FAULT_FIELD)]?.field ?? [],
      ).flat();
    const mayShift =
      this.layout.framing.format === 'fixed' &&
      this.layout.framing.widths === 'bytes' &&
      type >= 0 &&
      batch.bytes.length > 0;
    const shift = (): Shift | undefined =>
      mayShift ? findShift(this.sites.of(batch, record), faulty(), this.dialect, this.sites.hasSecrets) : undefined;

    // A repeat whose count could not be read has that field's fault for its cause.
    const uncounted = spoiler > from && faultCode(part(spoiler, FAULT_KIND)) === 'repeat-count';
    if (!uncounted && (spoiler >= 0 || (mayShift && to - from > 1 && this.isShifted(signature, shift)))) {
      const key = -1 - 2 * (type + 1) - 1e6;
      if (this.collector.wants(key, 'error', line))
        this.collector.add(key, this.spoiled(batch, record, from, spoiler, shift()));
      return true;
    }
    for (let fault = from; fault < (uncounted ? spoiler : to); fault++) {
      const [kind, id] = [part(fault, FAULT_KIND), part(fault, FAULT_FIELD)];
      const key = id < 0 ? this.textOf(batch, fault) : kind * 1e6 + id;
      if (this.collector.wants(key, faultSeverity(kind), line))
        this.collector.add(key, this.finding(batch, record, fault));
    }
    return uncounted;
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

  private textOf({ faults, heap }: Batch, fault: number): string {
    return heap.toString('utf8', faults[fault * FAULT + FAULT_TEXT], faults[fault * FAULT + FAULT_TEXT + 1]);
  }

  private spanOf({ faults }: Batch, fault: number, { base }: Site): Span {
    return [faults[fault * FAULT + FAULT_START]! - base, faults[fault * FAULT + FAULT_START + 1]! - base];
  }

  private spoiled(batch: Batch, at: number, first: number, spoiler: number, shift: Shift | undefined): Finding {
    const site = this.sites.of(batch, at);
    const { name = 'The', length, repeatOf } = site.record ?? {};
    const common = { severity: 'error', record: site.record?.name ?? null, ordinal: site.ordinal, count: 1 } as const;
    const lengths =
      length === undefined || repeatOf !== undefined || length === site.bytes.length
        ? {}
        : { expected: byteCount(length), found: byteCount(site.bytes.length) };
    if (shift) {
      const foreign = shift.wide && !['utf-8', 'multibyte'].includes(charsetNamed(this.dialect.encoding)!.family);
      const advice = foreign
        ? `; the layout says ${this.layout.encoding}, so mend the file or set \`encoding\``
        : '; if the sender counts characters, set `widths: characters`';
      const cause = shift.cause + (shift.wide ? advice : '');
      const where = this.sites.locate(site, shift.span);
      return {
        ...common,
        code: foreign ? 'wrong-encoding' : 'record-length',
        ...where,
        field: shift.field.name ?? null,
        message: `The ${name} record is out of step; ${cause}`,
        ...lengths,
        cause,
      };
    }
    const fault = spoiler < 0 ? first : spoiler;
    const field = this.fields.entries[batch.faults[fault * FAULT + FAULT_FIELD]!]?.field;
    const span = this.spanOf(batch, fault, site);
    const cut = `The ${name} record is cut short, ${span[0] < span[1] ? 'inside' : 'before'} ${field?.name ?? 'its last constant'}`;
    const code = spoiler < 0 ? 'record-length' : faultCode(batch.faults[fault * FAULT + FAULT_KIND]!);
    let message = field ? cut : this.textOf(batch, fault) || this.surplus(name, site.bytes.subarray(...span));
    // The count's own wording quotes it, and it may be digits of a sensitive value.
    if (code === 'repeat-count' && this.sites.conceals(site, [0, span[0]]))
      message = `The ${name} record has a count or a width that is out of range`;
    return {
      ...common,
      code,
      ...this.sites.locate(site, span),
      field: field?.name ?? null,
      message,
      ...lengths,
    };
  }

  private surplus(name: string, bytes: Buffer): string {
    const text = charsetNamed(this.dialect.encoding)!.decode(bytes) ?? '';
    const joined = recordOpenings(this.layout).some(
      (opening) => text.startsWith(opening) && text.length > opening.length,
    );
    const cause = joined ? '; they start like another record, so a line end may be missing' : '';
    return `The ${name} record has ${byteCount(bytes.length)} after its last field${cause}`;
  }

  private finding(batch: Batch, at: number, fault: number): Finding {
    const site = this.sites.of(batch, at);
    const kind = batch.faults[fault * FAULT + FAULT_KIND]!;
    const code = faultCode(kind);
    const { field, record = site.record } = this.fields.entries[batch.faults[fault * FAULT + FAULT_FIELD]!] ?? {};
    const span = this.spanOf(batch, fault, site);
    const text = this.textOf(batch, fault);
    const ordinal = record && site.record && (field || !OF_THE_FILE.includes(code)) ? site.ordinal : undefined;
    const common = { severity: faultSeverity(kind), code, record: record?.name ?? null, ordinal, count: 1 };
    if (!field) return { ...common, ...this.sites.locate(site, span, 0), field: null, message: text };

    const secret = field.sensitive || this.sites.conceals(site, span);
    const where = this.sites.locate(site, span);
    const words = this.wording.explain(field, code, text, secret, site.bytes.subarray(...span), where.column);
    const totals = this.dialect.columns && !words.cause && TOTALS.test(site.bytes.toString('latin1', 0, 80));
    const cause = 'this looks like a row of totals, which is not data; remove it';
    return {
      ...common,
      ...where,
      field: field.name ?? null,
      ...words,
      ...(totals && { message: `${words.message}; ${cause}`, cause }),
    };
  }
}
