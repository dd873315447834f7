import { isUtf8 } from 'node:buffer';
import { charsetNamed } from '../../contract/charset.ts';
import type { Field, Layout, Message } from '../../contract/model.ts';
import { valueText } from '../../expression/value.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Finding } from '../../finding/finding.ts';
import { either, nearest } from '../../finding/nearest.ts';
import { type Batch, ENTRY, FAULT, FAULT_FIELD, FAULT_KIND, FAULT_START, FAULT_TEXT, lineOf, TYPE } from '../batch.ts';
import type { Dialect } from '../dialect.ts';
import type { FieldTable } from '../fields.ts';
import { findShift, type Shift } from '../fixed/shift.ts';
import { faultCode, faultSeverity } from '../sink.ts';
import { shownText } from '../types/cell-mark.ts';
import { Fault } from '../types/field-type.ts';
import { codecs, readValue } from '../types/value.ts';
import type { Collector } from './collector.ts';
import type { Site, Sites, Span } from './site.ts';
import { SPOILING } from './trust.ts';
import { byteCount, FIELD_FAULTS, MASK, quoted, shortened } from './wording.ts';

/** Fills in one of the contract's own messages. With `wary`, every value in it is masked. */
export type Wording = (message: Message, found: string, wary: boolean) => string;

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
  private readonly word: Wording;
  private readonly searched = new Map<number, { times: number; shifts: number }>();

  constructor(layout: Layout, dialect: Dialect, fields: FieldTable, sites: Sites, collector: Collector, word: Wording) {
    this.layout = layout;
    this.dialect = dialect;
    this.fields = fields;
    this.sites = sites;
    this.collector = collector;
    this.word = word;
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
    const { name = 'The', length } = site.record ?? {};
    const common = { severity: 'error', record: site.record?.name ?? null, ordinal: site.ordinal, count: 1 } as const;
    const lengths =
      length === undefined || length === site.bytes.length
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
    const message = field
      ? cut
      : this.textOf(batch, fault) || `The ${name} record has ${byteCount(span[1] - span[0])} after its last field`;
    const code = spoiler < 0 ? 'record-length' : faultCode(batch.faults[fault * FAULT + FAULT_KIND]!);
    return {
      ...common,
      code,
      ...this.sites.locate(site, span),
      field: field?.name ?? null,
      message,
      ...lengths,
    };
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
    const words = this.explain(field, code, text, secret, site.bytes.subarray(...span), where.column);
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

  /** The words for a field's fault. */
  explain(
    field: Field,
    code: FindingCode,
    text: string,
    secret: boolean,
    bytes?: Buffer,
    column?: number | null,
  ): Pick<Finding, 'message' | 'expected' | 'found' | 'cause'> {
    const [name = ''] = field.location.columns;
    const label =
      name && name !== field.name && this.dialect.columns
        ? `${field.name} (column ${name})`
        : (field.name ?? `The area at column ${column}`);
    const own = field.messages[code] ?? field.messages.any;
    const found = secret && text ? MASK : code === 'cut' ? shownText(text) : shortened(text);
    if (code === 'required')
      return {
        message: own ? this.word(own, '', secret) : `${label} is required, and has no value`,
        expected: this.expected(field, code),
        found: 'nothing',
      };
    const cause = this.cause(field, code, text, bytes);
    const told =
      cause && !(secret && code !== 'wrong-encoding' && (/\d/.test(cause) || code === 'code')) ? cause : undefined;
    const message =
      own && code !== 'cut'
        ? this.word(own, found, secret)
        : `${label} ${FIELD_FAULTS[code]}: ${quoted(found)}${told ? `; ${told}` : ''}`;
    return { message, expected: this.expected(field, code), found, cause: told };
  }

  private expected(field: Field, code: FindingCode): string {
    if (code === 'wrong-encoding') return `text in ${this.layout.encoding}`;
    if (field.codes && code !== 'cut') return either(field.codes.map((value) => valueText(value, field.type)));
    return code === 'pattern'
      ? `text that matches ${field.pattern}`
      : codecs[field.type.kind].expected(field, this.dialect.habits);
  }

  private cause(field: Field, code: FindingCode, text: string, bytes?: Buffer): string | undefined {
    if (code === 'wrong-encoding') {
      const likely =
        bytes && isUtf8(bytes) && !this.dialect.transcoded
          ? 'UTF-8, so set `encoding: utf-8`'
          : 'another encoding, so set `encoding`, as in `encoding: windows-1252`';
      return `the layout says ${this.layout.encoding}, and the file seems to be in ${likely}`;
    }
    if (code === 'malformed') return 'put the cell in quotes and double those inside it, or set `bare_quotes: keep`';
    if (code === 'code') {
      const near = nearest(text, field.codes!.map(String));
      return near && field.type.kind === 'text' && text.length > 2 ? `did you mean ${near}?` : undefined;
    }
    const again = readValue(text, field, this.dialect.habits);
    if (again instanceof Fault && again.cause) return again.cause;
    if (code === 'bad-number' && this.dialect.habits.padded && /^\S+ +$/.test(text)) return 'it is not aligned right';
    if (code === 'bad-number' && /^[-+]?[\d.,OIl]*\d[\d.,OIl]*$/.test(text) && /[OIl]/.test(text))
      return 'a letter stands for a digit';
    return code === 'pattern' && /^\d+$/.test(text) && this.dialect.habits.loose && /^\\d\{\d+\}$/.test(field.pattern!)
      ? 'a spreadsheet may have dropped its leading zeros'
      : undefined;
  }
}
