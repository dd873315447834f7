// Accounts for every due row: it is in its file, or was left out by a rule.
import { sentFrom } from '../contract/interface/sensitive.ts';
import type { MessageType } from '../contract/send/model.ts';
import { add, decimalText, type Exact, parseDecimal } from '../expression/exact.ts';
import type { Finding } from '../finding/finding.ts';
import type { Balance, TallyLine } from '../store/ledger/files.ts';
import type { Plain } from '../store/store.ts';
import { whySql } from './describe.ts';
import type { Stage } from './stage.ts';

/** Those past this many are in `waybill.left_out` alone. */
const LISTED = 100;
const SENT = 'sent';

export interface Account {
  /** The rows that are in the file, and those that are withheld from it. */
  readonly sent: number;
  readonly withheld: number;
  /** The rows that were left out. */
  readonly tally: readonly TallyLine[];
  readonly balances: readonly Balance[];
  readonly findings: readonly Finding[];
}

interface Share {
  readonly file: number;
  readonly rule: number | null;
  readonly count: number;
  readonly [sum: `s${number}`]: Plain;
}

const countOf = (shares: readonly Share[]): number => shares.reduce((sum, { count }) => sum + count, 0);

function totalOf(shares: readonly Share[], at: number, least: number): string {
  const texts = shares.map((share) => String(share[`s${at}`] ?? 0));
  const scale = Math.max(least, ...texts.map((text) => text.split('.')[1]?.length ?? 0));
  return decimalText(
    texts.reduce<Exact>((sum, text) => add(sum, parseDecimal(text, scale)!), 0),
    scale,
  );
}

function accountOf(due: Stage, message: MessageType, shares: readonly Share[], findings: readonly Finding[]): Account {
  const rules = message.rules.toSorted((a, b) => Number(b.withholds) - Number(a.withholds));
  const labelled = (label: string): Share[] =>
    shares.filter(({ rule }) => (rule === null ? SENT : message.rules[rule]!.label) === label);
  const labels = [...new Set(rules.map(({ label }) => label))];
  const { columns } = due.tables.get(message.due.table)!;
  const secret = sentFrom(message).flatMap(([table, column]) => (table === message.due.table ? column : []));
  const balances = message.sum.flatMap((name, at) => {
    // Anyone may read a balance, and a file of one row would give its value away.
    if (secret.includes(name)) return [];
    const { type, precision } = columns.find((column) => column.name === name)!;
    const total = (some: readonly Share[]): string => totalOf(some, at, precision === null ? 0 : type!.scale);
    const parts = [SENT, ...labels].map((label) => ({
      name: label,
      total: total(labelled(label)),
      count: countOf(labelled(label)),
    }));
    return { name, total: total(shares), parts };
  });
  const record = message.layout.records[message.record]!.name;
  const tally = shares.flatMap(({ rule, count }): TallyLine | [] => {
    const broken = message.rules[rule ?? -1];
    return broken ? { record, outcome: broken.withholds ? 'rejected' : 'ignored', reason: broken.label, count } : [];
  });
  const withheld = tally.reduce((sum, { outcome, count }) => sum + (outcome === 'rejected' ? count : 0), 0);
  const listed = findings.map((finding, at) => (at === LISTED - 1 ? { ...finding, count: withheld - at } : finding));
  return { sent: countOf(labelled(SENT)), withheld, tally, balances, findings: listed };
}

async function withheldFindings(due: Stage, message: MessageType, file: number): Promise<Finding[]> {
  const withholding = message.rules.flatMap(({ withholds }, at) => (withholds ? at : []));
  const rows = await due.transaction.query<{ why: string }>(
    `select ${whySql(due, message)} as why from ${due.table} p
     where p._rule in (${withholding}) and ${due.file} = ${file} order by p._n limit ${LISTED}`,
  );
  const record = message.layout.records[message.record]!.name;
  const place = { line: null, column: null, record, field: null };
  return rows.map(({ why }) => ({ severity: 'warning', code: 'withheld', ...place, message: why, count: 1 }));
}

async function sharesOf(due: Stage, message: MessageType, among?: string): Promise<Share[]> {
  const isOneShare =
    among === undefined && [message.per, message.rules, message.sum].every(({ length }) => length === 0);
  if (isOneShare) return [{ file: 1, rule: null, count: due.count }];
  const sums = message.sum.map((column, at) => `, sum(${due.column({ table: message.due.alias, column })}) as s${at}`);
  return due.transaction.query<Share>(
    `select ${due.file} as file, p._rule as rule, count(*) as count ${sums.join('')} from ${due.table} p
     where ${among ?? 'true'} group by 1, 2 order by 1, 2`,
  );
}

/** Each file's account, by its number. `among` is a condition on the due rows. */
export async function accountsOf(due: Stage, message: MessageType, among?: string): Promise<(file: number) => Account> {
  const shares = await sharesOf(due, message, among);
  const byFile = new Map<number, Share[]>();
  const findings = new Map<number, Finding[]>();
  for (const share of shares) {
    byFile.set(share.file, [...(byFile.get(share.file) ?? []), share]);
    if (message.rules[share.rule ?? -1]?.withholds && !findings.has(share.file))
      findings.set(share.file, await withheldFindings(due, message, share.file));
  }
  return (file) => accountOf(due, message, byFile.get(file) ?? [], findings.get(file) ?? []);
}
