import type { Field, Layout, LayoutExpression, RecordType, Rule } from '../../contract/model.ts';
import { run } from '../../expression/code.ts';
import { FunctionFault } from '../../expression/user-function.ts';
import { type Value, valueText } from '../../expression/value.ts';
import type { FindingCode } from '../../finding/codes.ts';
import { Failure } from '../../finding/failure.ts';
import type { Finding, Severity } from '../../finding/finding.ts';
import { Automaton } from '../automaton.ts';
import { type Batch, ENTRY, FAULT, FAULT_RECORD, INVALID, lineOf, NOTE, ROW, TYPE, UNKNOWN } from '../batch.ts';
import { cutsByType } from '../decoder.ts';
import type { Dialect } from '../dialect.ts';
import { FieldTable } from '../fields.ts';
import { storeValue } from '../memory.ts';
import type { Report } from '../report.ts';
import type { Collector } from './collector.ts';
import { Faults } from './faults.ts';
import { FieldWording } from './field-wording.ts';
import { Order } from './order.ts';
import { type JudgeProgram, judgeProgram } from './program.ts';
import type { Mode } from './rule-code.ts';
import { RuleWording } from './rules.ts';
import { type Site, Sites } from './site.ts';
import { MASK } from './wording.ts';

/** A record in the batch in hand, one kept from an earlier batch, or the file as a whole. */
type At = number | Site | null;

/**
 * Holds a file's batches, in order, to its structure, its rules and its totals, and makes its findings.
 * It is compiled once and used for one file after another. The members marked `host` are for its compiled code.
 */
export class Judge {
  /** host: the next record that has faults, and whether the next record needs `consider` even if it is in place. */
  faulty = -1;
  uneasy = false;
  /** Values computed for records of earlier batches, by ordinal and cell. A writer needs them before it starts. */
  readonly lateValues = new Map<number, Map<Field, Value>>();
  collector!: Collector;

  private readonly layout: Layout;
  private readonly automaton: Automaton;
  private readonly cuts: readonly boolean[];
  private readonly fields: FieldTable;
  private readonly program: JudgeProgram;
  private readonly wording: RuleWording;
  private readonly waryWording: RuleWording;
  private readonly ruleKeys: ReadonlyMap<Rule, number>;
  private report!: Report;
  private sites!: Sites;
  private order!: Order;
  private fieldWording!: FieldWording;
  private faultReader!: Faults;
  private batch!: Batch;
  private parents = new Float64Array(0);
  private nextFault = 0;
  private ordinal = 1;
  private lastLine = 1;
  /** The last record whose faults spoiled it, or the last of that record's repeats. */
  private spoiled = -1;

  constructor(layout: Layout, mode: Mode) {
    this.layout = layout;
    this.automaton = new Automaton(layout);
    this.cuts = mode.placed ? [] : cutsByType(layout);
    this.fields = new FieldTable(layout);
    this.program = run(judgeProgram(layout, this.automaton, mode, this));
    this.wording = new RuleWording(layout, (message) => this.program.fill(message));
    this.waryWording = new RuleWording(layout, (message) => this.program.fill(message), true);
    this.ruleKeys = new Map(
      [...layout.rules, ...layout.records.flatMap((record) => record.rules)].map((rule, i) => [rule, -1 - i]),
    );
  }

  /** `known` is false if the file's name did not fit, so that rules on it are skipped. */
  start(report: Report, collector: Collector, dialect: Dialect, known: boolean): void {
    const { layout, automaton, program } = this;
    const sites = new Sites(layout, dialect);
    Object.assign(this, { report, collector, sites, ordinal: 1, lastLine: 1, uneasy: false });
    this.order = new Order({ layout, dialect, automaton, program, sites, collector });
    this.fieldWording = new FieldWording(layout, dialect, (message, found, wary) =>
      (wary ? this.waryWording : this.wording).message(message, found),
    );
    this.faultReader = new Faults(layout, dialect, this.fields, sites, collector, this.fieldWording);
    this.lateValues.clear();
    program.start(
      Object.fromEntries(
        Object.entries(report.file).map(([name, { value }]) => [name, known ? (value ?? undefined) : undefined]),
      ),
    );
  }

  step(batch: Batch, parents: boolean): void {
    try {
      this.judge(batch, parents);
    } catch (error) {
      throw error instanceof FunctionFault ? this.failureOf(error) : error;
    }
  }

  /** The user's code is at fault and the file may be sound, so there is no finding and no verdict. */
  private failureOf({ call, message, detail, cause }: FunctionFault): Failure {
    const at = this.program.cursor();
    const line = at < this.batch.count ? lineOf(this.batch, at) : this.lastLine;
    const place = `${this.report.name || 'the input'}, line ${line}: ${message}`;
    if (this.wording.isSecret(call as LayoutExpression))
      return new Failure('usage', `${place}; no more is shown, since it was given a sensitive value`);
    return new Failure('usage', detail ? `${place}: ${detail}` : place, { cause });
  }

  private judge(batch: Batch, parents: boolean): void {
    const { layout, report, collector } = this;
    this.batch = batch;
    batch.firstOrdinal = this.ordinal;
    if (parents && this.parents.length < batch.count) this.parents = new Float64Array(2 * batch.count);
    // A record that has no place in the structure is given no parent, and must not keep an earlier batch's.
    batch.parents = this.parents.fill(0, 0, batch.count);
    [this.nextFault, this.spoiled] = [0, -1];
    this.faulty = batch.faultCount ? batch.faults[FAULT_RECORD]! : -1;
    this.program.step(batch);
    this.ordinal += batch.count;
    if (batch.count) this.lastLine = lineOf(batch, batch.count - 1);
    for (const { name, index } of layout.records) {
      if (batch.rows[index]!.count)
        report.records[name] =
          (Object.hasOwn(report.records, name) ? report.records[name]! : 0) + batch.rows[index]!.count;
    }

    if (batch.halted) this.program.forget();
    else if (batch.final) this.order.finish(this.lastLine);
    if (batch.final) this.program.finish();
    else this.program.pause();
    batch.findings = collector.each?.splice(0) ?? [];
  }

  /** host: reports the record's faults, and says whether they spoil all its values. */
  faults(at: number): boolean {
    const { batch } = this;
    const from = this.nextFault;
    while (this.nextFault < batch.faultCount && batch.faults[this.nextFault * FAULT + FAULT_RECORD] === at)
      this.nextFault++;
    this.faulty = this.nextFault < batch.faultCount ? batch.faults[this.nextFault * FAULT + FAULT_RECORD]! : -1;
    if (at <= this.spoiled) return true;
    if (!this.faultReader.report(batch, at, from, this.nextFault)) return false;
    const isRepeat = (record: number): boolean =>
      record < batch.count && this.layout.records[batch.index[record * ENTRY + TYPE]!]?.repeatOf !== undefined;
    for (this.spoiled = at; isRepeat(this.spoiled + 1); ) this.spoiled++;
    return true;
  }

  /** host */
  consider(at: number, type: number): number {
    if (type === UNKNOWN) this.report.unknownRecords++;
    // A batch may end here, and what a stray record makes unknown must not depend on whether one does.
    if ((type >= 0 || type === UNKNOWN) && this.cuts.at(Math.max(type, -1))) this.program.pause();
    const position = this.order.consider(this.batch, at, type);
    this.uneasy = this.order.uneasy;
    if (position < 0 && at === this.faulty) {
      if (type !== NOTE) this.spoiled = at;
      this.faults(at);
    }
    return position;
  }

  /** host */
  keep(at: number): Site {
    return this.sites.keep(this.batch, at);
  }

  /** host: undefined is a value that an earlier fault has made unknown. */
  store(field: Field, at: number | Site, value: Value | undefined): void {
    if (typeof at !== 'number') {
      this.lateValues.set(at.ordinal, (this.lateValues.get(at.ordinal) ?? new Map()).set(field, value ?? null));
      return;
    }
    const { batch } = this;
    const [rows, row] = [batch.rows[batch.index[at * ENTRY + TYPE]!]!, batch.index[at * ENTRY + ROW]!];
    storeValue(batch, rows, row, field.cell, value === undefined ? '' : value);
    if (value === undefined) rows.states[row * rows.width + field.cell] = INVALID;
  }

  /** host */
  total(record: RecordType, field: Field, declared: Value | undefined, computed: Value | undefined): void {
    const secret =
      field.sensitive ||
      record.rules.some((rule) => rule.field === field.name && this.wording.isSecret(rule.expression));
    const text = (value: Value | undefined): string | null =>
      value === null || value === undefined ? null : secret ? MASK : valueText(value, field.type);
    this.report.totals.push({
      record: record.name,
      field: field.name!,
      declared: text(declared),
      computed: text(computed),
    });
  }

  private find(
    key: number,
    severity: Severity,
    code: FindingCode,
    at: At,
    name: string | undefined,
    words: (wording: RuleWording, record?: RecordType, field?: Field) => Pick<Finding, 'message'>,
  ): void {
    const line = typeof at === 'number' ? lineOf(this.batch, at) : (at?.line ?? 0);
    if (
      (typeof at === 'number' && at <= this.spoiled && this.isSpoiled(at)) ||
      !this.collector.wants(key, severity, line)
    )
      return;
    const site = typeof at === 'number' ? this.sites.of(this.batch, at) : at;
    const where = site ? this.sites.locateField(site, name, code === 'required') : { line: null, column: null };
    const field = site?.record?.fields.find((candidate) => candidate.name === name);
    const wary = site && (field && !field.value ? this.sites.spanOf(site, name)[1] : site.bytes.length) > site.trusted;
    this.collector.add(key, {
      severity,
      code,
      ...where,
      record: site?.record?.name ?? null,
      field: name ?? null,
      ...words(wary ? this.waryWording : this.wording, site?.record, field),
      ordinal: site?.ordinal,
      count: 1,
    });
  }

  /** Whether this record is the last spoiled one, or one of its repeats. */
  private isSpoiled(at: number): boolean {
    let top = this.spoiled;
    while (top > at && this.layout.records[this.batch.index[top * ENTRY + TYPE]!]?.repeatOf !== undefined) top--;
    return top <= at;
  }

  /** host */
  fieldFault(field: Field, code: 'required' | 'overflow', at: At, value: Value = null): void {
    const key = -3e6 - 2 * this.fields.idOf(field) - Number(code === 'overflow');
    this.find(key, 'error', code, at, field.name, () =>
      this.fieldWording.explain(field, code, value === null ? '' : valueText(value, field.type), field.sensitive),
    );
  }

  /** host */
  checkFailed(rule: Rule, at: At, read: (Value | undefined)[]): void {
    this.find(this.ruleKeys.get(rule)!, rule.severity, rule.code, at, rule.field, (wording, record, field) =>
      wording.check(rule, record?.index ?? -1, field, read),
    );
  }

  /** host */
  notEqual(rule: Rule, at: At, actual: NonNullable<Value>, wanted: NonNullable<Value>): void {
    this.find(this.ruleKeys.get(rule)!, rule.severity, rule.code, at, rule.field, (wording, _, field) =>
      wording.equals(rule, field!, actual, wanted),
    );
  }
}
