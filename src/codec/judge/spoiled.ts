import { charsetNamed } from '../../contract/charset.ts';
import type { Field, Layout } from '../../contract/model.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Finding } from '../../finding/finding.ts';
import type { Batch } from '../batch.ts';
import type { Dialect } from '../dialect.ts';
import { type FieldTable, recordOpenings } from '../fields.ts';
import type { Shift } from '../fixed/shift.ts';
import { faultCode } from '../sink.ts';
import { fieldIdOf, kindOf, spanOf, textOf } from './noted.ts';
import { findingOf } from './parts.ts';
import type { Site, Sites, Span } from './site.ts';
import { byteCount } from './wording.ts';

/** Words the one finding of a record none of whose values can be trusted. */
export class SpoiledWording {
  private readonly layout: Layout;
  private readonly dialect: Dialect;
  private readonly fields: FieldTable;
  private readonly sites: Sites;

  constructor(layout: Layout, dialect: Dialect, fields: FieldTable, sites: Sites) {
    this.layout = layout;
    this.dialect = dialect;
    this.fields = fields;
    this.sites = sites;
  }

  shifted(site: Site, shift: Shift): Finding {
    const foreign = shift.wide && !['utf-8', 'multibyte'].includes(charsetNamed(this.dialect.encoding)!.family);
    const advice = foreign
      ? `; the layout says ${this.layout.encoding}, so mend the file or set \`encoding\``
      : '; if the sender counts characters, set `widths: characters`';
    const cause = shift.cause + (shift.wide ? advice : '');
    const message = `The ${site.record?.name} record is out of step; ${cause}`;
    return this.finding(site, foreign ? 'wrong-encoding' : 'record-length', shift.field, shift.span, message, cause);
  }

  /** Where no shift explains it, the fault speaks for itself. */
  atFault(site: Site, batch: Batch, fault: number, code = faultCode(kindOf(batch, fault))): Finding {
    const name = site.record?.name ?? 'The';
    const field = this.fields.entries[fieldIdOf(batch, fault)]?.field;
    const span = spanOf(batch, fault, site);
    const worded = (message: string): Finding => this.finding(site, code, field, span, message);
    // The count's own wording quotes it, and it may be digits of a sensitive value.
    if (code === 'repeat-count' && this.sites.conceals(site, [0, span[0]]))
      return worded(`The ${name} record has a count or a width that is out of range`);
    if (!field) return worded(textOf(batch, fault) || this.surplus(name, site.bytes.subarray(...span)));
    const place = `${span[0] < span[1] ? 'inside' : 'before'} ${field.name ?? 'its last constant'}`;
    return worded(`The ${name} record is cut short, ${place}`);
  }

  private surplus(name: string, bytes: Buffer): string {
    const text = charsetNamed(this.dialect.encoding)!.decode(bytes) ?? '';
    const joined = recordOpenings(this.layout).some(
      (opening) => text.startsWith(opening) && text.length > opening.length,
    );
    const cause = joined ? '; they start like another record, so a line end may be missing' : '';
    return `The ${name} record has ${byteCount(bytes.length)} after its last field${cause}`;
  }

  private finding(
    site: Site,
    code: FindingCode,
    field: Field | undefined,
    span: Span,
    message: string,
    cause?: string,
  ): Finding {
    const { record, ordinal, bytes } = site;
    const length = record?.repeatOf === undefined ? record?.length : undefined;
    const differs = length !== undefined && length !== bytes.length;
    const [expected, found] = differs ? [byteCount(length), byteCount(bytes.length)] : [];
    const what = {
      severity: 'error',
      code,
      record: record?.name ?? null,
      field: field?.name ?? null,
      ordinal,
    } as const;
    return findingOf(what, this.sites.locate(site, span), { message, expected, found, cause });
  }
}
