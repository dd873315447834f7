// Everything that rules and the layout hold against a file's records, in one temporary table that later statements join.
import type { Verdict } from '../contract/interface/model.ts';
import type { FindingCode } from '../finding/codes.ts';
import type { Finding } from '../finding/finding.ts';
import { storable } from '../store/ledger/rows.ts';
import { quoteTable, quoteText, type TableName } from '../store/names.ts';
import type { ColumnDefinition, Transaction } from '../store/store.ts';
import { allOf, anyOf } from './conditions.ts';
import { analyse } from './work.ts';

export interface Fault {
  /** The ordinal of the record that it stops: the unit, or for `ignore` the record itself. Null stops the file. */
  readonly target: number | null;
  readonly ordinal: number | null;
  readonly file_id: number;
  readonly line: number | null;
  /** Tells apart the rules that share a code and a field, and orders a record's messages. The layout's have 0. */
  readonly rule: number;
  readonly verdict: Verdict;
  readonly code: FindingCode;
  readonly record: string | null;
  readonly field: string | null;
  readonly message: string;
  readonly found: string | null;
  /** The finding's other properties, as JSON. */
  readonly detail: string;
}

/** A test of many rows. Its SQL calls the row in hand `s`. */
export interface Probe {
  readonly from: string;
  readonly broken: string;
  readonly verdict: Verdict;
  readonly code: FindingCode;
  readonly record?: string;
  readonly field?: string;
  readonly column?: number;
  readonly lookup?: Finding['lookup'];
  /** SQL. */
  readonly message: string;
  readonly found?: string;
}

const WORTH_A_PASS = 4;
/** PostgreSQL selects at most 1,664 values, and DuckDB nests an expression at most 1,000 deep. */
const MOST_IN_A_PASS = 500;

const numbers = ['target', 'ordinal', 'file_id', 'line', 'rule'] as const;
const texts = ['verdict', 'code', 'record', 'field', 'message', 'found', 'detail'] as const;
const columns: ColumnDefinition[] = [
  ...numbers.map((name) => ({ name, type: { kind: 'integer', scale: 0 } as const })),
  ...texts.map((name) => ({ name, type: { kind: 'text', scale: 0 } as const })),
];

export function layoutFault(finding: Finding, fileId: number, ordinalsBefore: number): Fault {
  const { severity, code, line, record, field, message, found, ordinal } = finding;
  const { column, excerpt, expected, cause, lookup } = finding;
  return {
    target: null,
    ordinal: ordinal === undefined ? null : ordinal + ordinalsBefore,
    file_id: fileId,
    line,
    rule: 0,
    verdict: severity === 'error' ? 'reject' : 'warn',
    code,
    record,
    field,
    message: storable(message),
    found: found === undefined ? null : storable(found),
    detail: JSON.stringify({ column, excerpt, expected, cause, lookup }),
  };
}

export class Faults {
  /** How many there are. While there are none, no statement needs to join them. */
  size = 0;
  private readonly transaction: Transaction;
  private name: TableName | undefined;
  private readonly ruleNumbers = new Map<string, number>();

  constructor(transaction: Transaction) {
    this.transaction = transaction;
  }

  /** Quoted. It exists once something was added or probed. */
  get table(): string {
    return quoteTable(this.name!);
  }

  async add(faults: readonly Fault[]): Promise<void> {
    if (faults.length === 0) return;
    const rows = faults.map((fault) => [...numbers, ...texts].map((name) => fault[name]));
    this.size += await this.transaction.appendRows(await this.open(), columns, rows);
  }

  /** Runs any number of probes, and gives the number of faults that they found. */
  async probe(probes: readonly Probe[]): Promise<number> {
    if (probes.length === 0) return 0;
    await this.open();
    const idle = await this.idleAmong(probes);
    const selects = probes.map((probe) => this.select(probe)).filter((_, at) => !idle.includes(probes[at]!));
    if (selects.length === 0) return 0;
    const found = await this.transaction.run(`insert into ${this.table} ${selects.join(' union all ')}`);
    this.size += found;
    if (found > 0) await analyse(this.transaction, this.table);
    return found;
  }

  /**
   * Each probe reads all its rows, and most find nothing. One pass rules those out.
   * A test with a subquery stays out of it, since PostgreSQL makes a join of one only in a `where`.
   */
  private async idleAmong(probes: readonly Probe[]): Promise<Probe[]> {
    const { from } = probes[0]!;
    const plain = probes
      .filter((probe) => probe.from === from && !probe.broken.includes('(select '))
      .slice(0, MOST_IN_A_PASS);
    if (plain.length < WORTH_A_PASS) return [];
    const tests = plain.map(({ broken }, at) => `bool_or(${broken}) as p${at}`);
    const any = anyOf(...plain.map(({ broken }) => broken));
    const [found] = await this.transaction.query(`select ${tests.join(', ')} from ${from} s where ${any}`);
    return plain.filter((_, at) => !found![`p${at}`]);
  }

  /** That none of the records whose ordinals are in these columns is ignored. */
  notIgnored(...ordinals: string[]): string {
    return allOf(...ordinals.map((ordinal) => this.spared(ordinal, 'ignore')));
  }

  notRejected(row: string): string {
    return allOf(this.spared(`${row}._unit`, 'reject'));
  }

  /** That a row is still to be written. */
  live(row: string): string {
    return allOf(this.spared(`${row}._unit`, 'reject'), this.spared(`${row}._ordinal`, 'ignore'));
  }

  private spared(ordinal: string, verdict: Verdict): string | false {
    return (
      this.size > 0 &&
      `not exists (select 1 from ${this.table} x where x.verdict = '${verdict}' and x.target = ${ordinal})`
    );
  }

  private async open(): Promise<TableName> {
    if (this.name) return this.name;
    this.name = await this.transaction.temporary('faults', columns);
    if (this.transaction.dialect.needsIndexes) await this.transaction.script(`create index on ${this.table} (target)`);
    return this.name;
  }

  private select(probe: Probe): string {
    const text = (value: string | undefined): string =>
      `cast(${value === undefined ? 'null' : quoteText(value)} as text)`;
    // A rule that runs in several rounds keeps its number.
    const rule = [probe.code, probe.record, probe.field, probe.message].join('\n');
    if (!this.ruleNumbers.has(rule)) this.ruleNumbers.set(rule, this.ruleNumbers.size + 1);
    const values = [
      probe.verdict === 'ignore' ? 's._ordinal' : 's._unit',
      's._ordinal, s._file_id, s._line',
      this.ruleNumbers.get(rule),
      ...[probe.verdict, probe.code, probe.record, probe.field].map(text),
      probe.message,
      probe.found ?? text(undefined),
      text(JSON.stringify({ column: probe.column ?? null, lookup: probe.lookup })),
    ];
    return `select ${values.join(', ')} from ${probe.from} s where ${probe.broken}`;
  }
}
