// The contract's rules, as probes over many rows at once.
import type { Match, Rule } from '../contract/interface/model.ts';
import { testFormulas } from '../contract/interface/walk.ts';
import type { Field } from '../contract/model.ts';
import type { FindingCode } from '../finding/codes.ts';
import { allOf } from './conditions.ts';
import type { Probe } from './faults.ts';
import { type Frame, formulaSql, invalidSql, matchSql, messageSql, sharing, shownSql, tableSql } from './formula.ts';

/** Where a finding on a field points: the record type, the field, and its column where that never varies. */
export function placeOf(
  frame: Frame,
  name: string | undefined,
  field?: Field,
): Pick<Probe, 'record' | 'field' | 'column'> {
  const start = field?.location.start;
  return {
    record: frame.record === undefined ? undefined : frame.work.kind.layout.records[frame.record]!.name,
    field: field?.name ?? name,
    column: start === undefined || frame.work.kind.layout.framing.format !== 'fixed' ? undefined : start + 1,
  };
}

export function foundSql(frame: Frame, table: string, match: readonly Match[]): string {
  return `exists (select 1 from ${tableSql(frame, table)} t where ${matchSql(frame, 't', table, match)} ${sharing(frame, table)})`;
}

/** That a rule applies to the row in hand. It does not where it reads a value that the layout has already refused. */
export function appliesSql(frame: Frame, rule: Pick<Rule, 'test' | 'when'>): string {
  return allOf(rule.when && formulaSql(frame, rule.when), `not ${invalidSql(frame, testFormulas(rule))}`);
}

function codeOf({ test, verdict, use }: Rule): FindingCode {
  if (use) return 'substituted';
  if (verdict === 'hold' || verdict === 'ignore') return verdict === 'hold' ? 'held' : 'ignored';
  return ({ check: 'check', in: 'not-found', unique: 'repeated' } as const)[test.of];
}

/** The rows of `from` that meet `among` and break the rule. */
export function ruleProbe(frame: Frame, rule: Rule, from: string, among: string): Probe {
  const { test, subject } = rule;
  const applies = allOf(among, appliesSql(frame, rule));
  const probe = {
    from,
    verdict: rule.verdict,
    code: codeOf(rule),
    ...placeOf(frame, subject?.name, subject?.field),
    message: messageSql(frame, rule.message),
    found: subject && shownSql(frame, subject.value),
  };
  if (test.of === 'check') return { ...probe, broken: allOf(applies, `not (${formulaSql(frame, test.formula)})`) };
  if (test.of === 'in') {
    const given = test.match.map(({ value }) => `${formulaSql(frame, value)} is not null`);
    const column = test.match.find(({ value }) => value.text === subject?.value.text)?.column;
    const lookup = { table: test.table, column };
    return { ...probe, lookup, broken: allOf(applies, ...given, `not ${foundSql(frame, test.table, test.match)}`) };
  }
  const values = test.values.map((value) => formulaSql(frame, value));
  const repeated = `select ${values.map((value, at) => `${value} as u${at}`).join(', ')},
    min(s._row) as first_row, min(s._line) as first_line
    from ${from} s where ${applies} group by ${values.map((_, at) => at + 1).join(', ')} having count(*) > 1`;
  const same = allOf(...values.map((value, at) => `${value} = u.u${at}`));
  return {
    ...probe,
    from: `(select s.*, u.first_line from ${from} s join (${repeated}) u on ${same} and s._row > u.first_row)`,
    broken: applies,
    message: `${probe.message} || ' (first on line ' || cast(s.first_line as text) || ')'`,
  };
}

/**
 * Applies rules to the rows of `from` that meet `among`. Those that substitute go first, each in turn, so that the
 * rest see their values. `more` gives other probes to run in the same statement.
 */
export async function applyRules(
  frame: Frame,
  rules: readonly Rule[],
  rows: { readonly from: string; readonly among: string; substitute(rule: Rule, values: string): string },
  more: readonly Probe[] = [],
): Promise<void> {
  const { faults, transaction } = frame.work;
  const probeOf = (rule: Rule): Probe => ruleProbe(frame, rule, rows.from, rows.among);
  for (const rule of rules.filter(({ use }) => use)) {
    const probe = probeOf(rule);
    if ((await faults.probe([probe])) === 0) continue;
    const values = `(select s._row, ${formulaSql(frame, rule.use!)} as value from ${probe.from} s where ${probe.broken})`;
    await transaction.run(rows.substitute(rule, values));
  }
  await faults.probe([...rules.filter(({ use }) => !use).map(probeOf), ...more]);
}
