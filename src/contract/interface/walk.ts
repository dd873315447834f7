// The parts of a kind of file, flattened, for those who must prepare for all of them.
import type { FileKind, Formula, Name, Rule, Step } from './model.ts';

export const formulasAmong = (formulas: readonly (Formula | string | undefined)[]): Formula[] =>
  formulas.filter((formula) => typeof formula === 'object');

/** Those that decide whether a rule is broken. */
export function testFormulas({ test, when }: Pick<Rule, 'test' | 'when'>): Formula[] {
  if (test.of === 'check') return formulasAmong([test.formula, when]);
  return formulasAmong([...(test.of === 'in' ? test.match.map(({ value }) => value) : test.values), when]);
}

export function ruleFormulas(rule: Rule): Formula[] {
  return [...testFormulas(rule), ...formulasAmong([rule.subject?.value, rule.use, ...rule.message])];
}

export function stepFormulas(step: Step): Formula[] {
  const values = step.assignments.flatMap((assignment) => [assignment.value, assignment.default]);
  return [...formulasAmong([step.when, step.where, ...values]), ...mergedFormulas(step)];
}

/** Those that are worked out once the incoming row has been merged. */
export function mergedFormulas({ rules, newest, numbering, onChange, assignments }: Step): Formula[] {
  const marks = assignments.map(({ column, default: value }) =>
    onChange?.columns.includes(column) ? value : undefined,
  );
  return [...formulasAmong([newest, ...marks]), ...(numbering?.by ?? []), ...rules.flatMap(ruleFormulas)];
}

/** The earlier step whose changes a step reads, if any. */
export function watchedBy({ source }: Step): number | undefined {
  return source.of === 'changes' ? source.step : source.of === 'table' ? source.among?.step : undefined;
}

export const isWatched = (kind: FileKind, step: Step): boolean =>
  kind.steps.some((other) => watchedBy(other) === step.index);

function amongFormulas({ source }: Step): Formula[] {
  const among = source.of === 'table' ? source.among : undefined;
  return among ? formulasAmong([among.where, ...among.match.map(({ value }) => value)]) : [];
}

export function everyRule(kind: FileKind): Rule[] {
  return [...kind.rules, ...kind.steps.flatMap((step) => step.rules)];
}

/** The names in some formulas, with those inside their aggregates. */
export function namesIn(formulas: readonly Formula[]): Name[] {
  const names = formulas.flatMap((formula) => formula.reads);
  return [...names, ...names.flatMap((name) => (name.of === 'aggregate' ? name.reads : []))];
}

export function everyName(kind: FileKind): Name[] {
  const own = formulasAmong([kind.businessDate, kind.sequence, kind.countedAs, kind.order, ...(kind.identity ?? [])]);
  return namesIn([
    ...own,
    ...kind.rules.flatMap(ruleFormulas),
    ...kind.steps.flatMap(stepFormulas),
    ...kind.steps.flatMap(amongFormulas),
  ]);
}

export function tablesIn(names: readonly Name[]): string[] {
  return names.flatMap((name) => {
    if (name.of === 'lookup') return name.table;
    return name.of === 'aggregate' && typeof name.over === 'string' ? name.over : [];
  });
}

/** The tables that a kind reads, other than as the targets of its steps. */
export function tablesRead(kind: FileKind): string[] {
  return [
    ...kind.steps.flatMap(({ source }) => (source.of === 'table' ? source.table : [])),
    ...everyRule(kind).flatMap(({ test }) => (test.of === 'in' ? test.table : [])),
    ...tablesIn(everyName(kind)),
  ];
}
