import type { Layout, LayoutExpression } from '../../contract/model.ts';
import { run } from '../../expression/code.ts';
import { FunctionFault } from '../../expression/user-function.ts';
import { Failure } from '../../finding/failure.ts';
import { Automaton } from '../automaton.ts';
import { type Batch, ENTRY, FAULT, FAULT_RECORD, lineOf, NOTE, TYPE, UNKNOWN } from '../batch.ts';
import { cutsByType } from '../decoder.ts';
import type { Dialect } from '../dialect.ts';
import { FieldTable } from '../fields.ts';
import type { Report } from '../report.ts';
import { Breaches } from './breaches.ts';
import type { Collector } from './collector.ts';
import { Derived } from './derived.ts';
import { Faults } from './faults.ts';
import { Order } from './order.ts';
import { type JudgeProgram, judgeProgram } from './program.ts';
import type { Mode } from './rule-code.ts';
import { RuleWording } from './rules.ts';
import { type Site, Sites } from './site.ts';

/**
 * Holds a file's batches, in order, to its structure, its rules and its totals, and makes its findings.
 * It is compiled once and used for one file after another. The members marked `host` are for its compiled code.
 */
export class Judge {
  /** host: the next record that has faults, and whether the next record needs `consider` even if it is in place. */
  faulty = -1;
  uneasy = false;
  /** host */
  readonly derived: Derived;
  breaches!: Breaches;
  collector!: Collector;

  private readonly layout: Layout;
  private readonly automaton: Automaton;
  private readonly cuts: readonly boolean[];
  private readonly keepsValues: boolean;
  private readonly fields: FieldTable;
  private readonly program: JudgeProgram;
  private readonly wording: RuleWording;
  private report!: Report;
  private sites!: Sites;
  private order!: Order;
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
    this.keepsValues = mode.values;
    this.fields = new FieldTable(layout);
    this.derived = new Derived(layout);
    this.program = run(judgeProgram(layout, this.automaton, mode, this));
    this.wording = new RuleWording(layout, (message) => this.program.fill(message));
  }

  /** `known` is false if the file's name did not fit, so that rules on it are skipped. */
  start(report: Report, collector: Collector, dialect: Dialect, known: boolean): void {
    const { layout, automaton, program } = this;
    const sites = new Sites(layout, dialect);
    Object.assign(this, { report, collector, sites, ordinal: 1, lastLine: 1, uneasy: false });
    const around = { layout, dialect, automaton, program, sites, collector };
    this.order = new Order(around);
    const isSpoiled = (at: number): boolean => this.isSpoiled(at);
    this.breaches = new Breaches({ ...around, wording: this.wording, report, isSpoiled }, this.fields);
    this.faultReader = new Faults(layout, dialect, this.fields, sites, collector, this.breaches.fieldWording);
    this.derived.late.clear();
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
    this.batch = this.breaches.batch = batch;
    this.derived.start(batch);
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
    const lacksRecords = batch.final && !batch.halted && this.order.finish(this.lastLine);
    if (batch.cutShort || lacksRecords) report.cutShort = true;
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
    for (this.spoiled = at; this.isRepeat(this.spoiled + 1); ) this.spoiled++;
    return true;
  }

  /** host */
  consider(at: number, type: number): number {
    if (type === UNKNOWN) this.report.unknownRecords++;
    // A batch may end here, and what a stray record makes unknown must not depend on whether one does.
    if ((type >= 0 || type === UNKNOWN) && this.cuts.at(Math.max(type, -1))) this.program.pause();
    const position = this.order.consider(this.batch, at, type);
    this.uneasy = this.order.uneasy;
    // A record with no place is never visited, and its derived cells would keep an earlier batch's values.
    if (position < 0 && type >= 0 && this.keepsValues)
      for (const field of this.layout.records[type]!.fields) if (field.value) this.derived.store(field, at, undefined);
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

  private isRepeat(at: number): boolean {
    const { index, count } = this.batch;
    return at < count && this.layout.records[index[at * ENTRY + TYPE]!]?.repeatOf !== undefined;
  }

  /** Whether this record is the last spoiled one, or one of its repeats. */
  private isSpoiled(at: number): boolean {
    if (at > this.spoiled) return false;
    let top = this.spoiled;
    while (top > at && this.isRepeat(top)) top--;
    return top <= at;
  }
}
