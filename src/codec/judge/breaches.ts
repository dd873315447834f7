import type { Field, RecordType, Rule } from '../../contract/model.ts';
import { type Value, valueText } from '../../expression/value.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Severity } from '../../finding/finding.ts';
import { type Batch, lineOf } from '../batch.ts';
import type { FieldTable } from '../fields.ts';
import type { Report } from '../report.ts';
import { FieldWording } from './field-wording.ts';
import type { Surroundings } from './order.ts';
import { findingOf, type Words } from './parts.ts';
import { RuleWording } from './rules.ts';
import type { Site } from './site.ts';
import { MASK } from './wording.ts';

/** A record in the batch in hand, one kept from an earlier batch, or the file as a whole. */
type At = number | Site | null;

interface Around extends Surroundings {
  readonly wording: RuleWording;
  readonly report: Report;
  isSpoiled(at: number): boolean;
}

/** What a judge's compiled code calls when one file breaks a rule, or gives a total. */
export class Breaches {
  batch!: Batch;
  readonly fieldWording: FieldWording;
  private readonly around: Around;
  private readonly fields: FieldTable;
  private readonly waryWording: RuleWording;
  private readonly ruleKeys = new Map<Rule, number>();

  constructor(around: Around, fields: FieldTable) {
    const { layout, dialect, program, wording } = around;
    this.around = around;
    this.fields = fields;
    this.waryWording = new RuleWording(layout, (message) => program.fill(message), true);
    this.fieldWording = new FieldWording(layout, dialect, (message, found, wary) =>
      (wary ? this.waryWording : wording).message(message, found),
    );
  }

  total(record: RecordType, field: Field, declared: Value | undefined, computed: Value | undefined): void {
    const { wording, report } = this.around;
    const secret =
      field.sensitive || record.rules.some((rule) => rule.field === field.name && wording.isSecret(rule.expression));
    const text = (value: Value | undefined): string | null =>
      value === null || value === undefined ? null : secret ? MASK : valueText(value, field.type);
    report.totals.push({ record: record.name, field: field.name!, declared: text(declared), computed: text(computed) });
  }

  fieldFault(field: Field, code: 'required' | 'overflow', at: At, value: Value = null): void {
    const key = -3e6 - 2 * this.fields.idOf(field) - Number(code === 'overflow');
    this.find(key, 'error', code, at, field.name, () =>
      this.fieldWording.explain(field, code, value === null ? '' : valueText(value, field.type), field.sensitive),
    );
  }

  checkFailed(rule: Rule, at: At, read: (Value | undefined)[]): void {
    this.find(this.keyOf(rule), rule.severity, rule.code, at, rule.field, (wording, record, field) =>
      wording.check(rule, record?.index ?? -1, field, read),
    );
  }

  notEqual(rule: Rule, at: At, actual: NonNullable<Value>, wanted: NonNullable<Value>): void {
    this.find(this.keyOf(rule), rule.severity, rule.code, at, rule.field, (wording, _, field) =>
      wording.equals(rule, field!, actual, wanted),
    );
  }

  private keyOf(rule: Rule): number {
    if (!this.ruleKeys.has(rule)) this.ruleKeys.set(rule, -1 - this.ruleKeys.size);
    return this.ruleKeys.get(rule)!;
  }

  private find(
    key: number,
    severity: Severity,
    code: FindingCode,
    at: At,
    name: string | undefined,
    word: (wording: RuleWording, record?: RecordType, field?: Field) => Words,
  ): void {
    const { sites, collector, wording, isSpoiled } = this.around;
    if (typeof at === 'number' && isSpoiled(at)) return;
    if (!collector.wants(key, severity, typeof at === 'number' ? lineOf(this.batch, at) : (at?.line ?? 0))) return;
    const site = typeof at === 'number' ? sites.of(this.batch, at) : at;
    const where = site ? sites.locateField(site, name, code === 'required') : { line: null, column: null };
    const field = site?.record?.fields.find((candidate) => candidate.name === name);
    const wary = site && (field && !field.value ? sites.spanOf(site, name)[1] : site.bytes.length) > site.trusted;
    const what = { severity, code, record: site?.record?.name ?? null, field: name ?? null, ordinal: site?.ordinal };
    collector.add(key, findingOf(what, where, word(wary ? this.waryWording : wording, site?.record, field)));
  }
}
