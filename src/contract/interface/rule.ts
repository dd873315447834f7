import { FLAG } from '../../expression/value.ts';
import type { Path } from '../document.ts';
import { compileMessage } from '../message.ts';
import { formulaAt, formulaOf, nameFormula, readsRow } from './formula.ts';
import { matchesOf, matchOf } from './match.ts';
import type { Formula, Rule } from './model.ts';
import { recordNamed } from './names.ts';
import type { RuleSource } from './schema.ts';
import type { Reach, Setting } from './setting.ts';
import { testFormulas } from './walk.ts';

function testOf(
  setting: Setting,
  reach: Reach,
  path: Path,
  source: RuleSource,
  subject: Formula | undefined,
): Rule['test'] | undefined {
  const { document } = setting;
  if ([source.check, source.in, source.unique].filter((test) => test !== undefined).length !== 1) {
    return void document.report(path, 'a rule has one of `check`, `in` and `unique`');
  }
  if (source.with && !source.in) document.report([...path, 'with'], '`with` goes with `in`', 'key');
  if (source.unique) {
    const values = source.unique.flatMap((text, at) => formulaAt(setting, reach, [...path, 'unique', at], text) ?? []);
    return values.length > 0 ? { of: 'unique', values } : undefined;
  }
  if (source.in === undefined) {
    const formula = formulaAt(setting, reach, [...path, 'check'], source.check, FLAG);
    return formula && { of: 'check', formula };
  }
  const dot = source.in.lastIndexOf('.');
  // With no field to look up, a dotted name is a schema's table.
  const hasColumn = dot > 0 && source.field !== undefined;
  if (!hasColumn && !source.with)
    return void document.report([...path, 'in'], '`in` needs a `field` and TABLE.COLUMN, or a TABLE and `with`');
  const table = hasColumn ? source.in.slice(0, dot) : source.in;
  const own = hasColumn ? matchOf(setting, [...path, 'in'], table, source.in.slice(dot + 1), subject) : [];
  return {
    of: 'in',
    table,
    match: [...own, ...matchesOf(setting, reach, [...path, 'with'], table, source.with ?? {})],
  };
}

function defaultMessage(test: Rule['test'], subject: Rule['subject'], use: Formula | undefined): Rule['message'] {
  const listed = (values: readonly Formula[]): Rule['message'] =>
    values.flatMap((value, at) => [`${at > 0 ? ', ' : ''}${value.text.replace(/^\w+\.(\w+)$/, '$1')} `, value]);
  const ending = use ? [', so ', use, ' is used'] : [];
  if (test.of === 'in') return [...listed(test.match.map(({ value }) => value)), ` is not in ${test.table}`, ...ending];
  if (test.of === 'unique') return [...listed(test.values), ' comes again'];
  return [
    ...(subject ? [...listed([subject.value]), ' breaks'] : ['This breaks']),
    ` the rule ${test.formula.text}`,
    ...ending,
  ];
}

function messageOf(
  setting: Setting,
  reach: Reach,
  path: Path,
  text: string,
  subject: Formula | undefined,
): Rule['message'] {
  const formulas: Formula[] = [];
  const compile = (source: string): Formula['tree'] => {
    formulas.push(formulaOf(setting, reach, source));
    return formulas.at(-1)!.tree;
  };
  const parts = setting.document.attempt(path, () => compileMessage(text, compile)) ?? [];
  return parts.flatMap<string | Formula>((part) => {
    if (typeof part === 'string') return part;
    return 'node' in part ? formulas.shift()! : (subject ?? formulaAt(setting, reach, path, 'value') ?? []);
  });
}

/** The record type that a rule outside any step is judged for: the innermost of those whose fields it reads. */
function recordOf(setting: Setting, path: Path, formulas: readonly Formula[]): number | undefined {
  const read = new Set(
    formulas.flatMap(({ reads }) => reads.flatMap((name) => (name.of === 'field' ? name.record : []))),
  );
  const inside = (record: number): boolean =>
    [...read].every((other) => other === record || setting.nesting[record]!.ancestors.includes(other));
  const record = [...read].find(inside);
  if (read.size > 0 && record === undefined)
    setting.document.report(path, 'this rule reads record types of which none encloses the others');
  return record;
}

function checkVerdict({ document, offered }: Setting, reach: Reach, path: Path, source: RuleSource, rule: Rule): void {
  const replaceable = reach.target ? 'new' : 'field';
  if (source.use !== undefined && source.else)
    document.report([...path, 'use'], 'a rule has `else` or `use`, not both', 'key');
  if (source.use !== undefined && rule.subject?.value.only?.of !== replaceable) {
    document.report([...path, 'use'], `\`use\` needs a \`field\`${reach.target ? ' that the step writes' : ''}`, 'key');
  }
  if (rule.each && testFormulas(rule).some(({ reads }) => reads.some(({ of }) => of === 'rows'))) {
    document.report(path, '`rows` counts the whole step, so a rule that reads it cannot also read one row');
  }
  if (rule.test.of === 'unique' && !rule.each)
    document.report([...path, 'unique'], '`unique` needs the fields of a record');
  if (rule.keeps && !(reach.target?.old && rule.each))
    document.report([...path, 'else'], '`keep` is for a rule on each row of a step with a `key`');
  if (rule.verdict === 'hold' && offered) document.report([...path, 'else'], 'only a file can be held');
  if (rule.verdict === 'ignore' && rule.each && reach.input)
    document.report([...path, 'else'], 'only a record can be ignored; use `where`');
}

/** `given` is a step's reach, or has the record `any` for a rule of the interface itself. */
export function compileRule(setting: Setting, given: Reach, path: Path, source: RuleSource): Rule[] {
  const names = source.field?.split('.');
  const named = given.record === 'any' && names?.length === 2 ? recordNamed(setting, names[0])?.index : undefined;
  const reach = named === undefined ? given : { ...given, record: named };
  const value = names && nameFormula(setting, reach, [...path, 'field'], names);
  const test = testOf(setting, reach, path, source, value);
  const when = formulaAt(setting, reach, [...path, 'when'], source.when, FLAG);
  if (!test || (names && !value)) return [];

  const formulas = [...testFormulas({ test, when }), ...(value ? [value] : [])];
  const each = formulas.some(readsRow);
  const record = given.record === 'any' ? (named ?? recordOf(setting, path, formulas)) : undefined;
  const inHand: Reach = each ? { ...given, record: record ?? given.record, rows: false } : { rows: given.rows };
  const only = value?.only;
  const fed =
    only?.of === 'new' ? given.target!.assignments.find(({ column }) => column === only.column)?.value?.only : only;
  const subject = value && {
    name: only?.of === 'new' ? only.column : names!.at(-1)!,
    value,
    field: fed?.of === 'field' ? fed.field : undefined,
  };
  const use = formulaAt(
    setting,
    inHand,
    [...path, 'use'],
    source.use,
    value?.tree.type.kind === 'null' ? undefined : value?.tree.type,
  );
  const message =
    source.message === undefined
      ? defaultMessage(test, subject, use)
      : messageOf(setting, inHand, [...path, 'message'], source.message, value);
  const rule = {
    test,
    when,
    each,
    record,
    subject,
    use,
    message,
    ...(source.else === 'keep' && { keeps: true }),
    verdict: use || source.else === 'keep' ? 'warn' : (source.else ?? 'reject'),
  } as const;
  checkVerdict(setting, given, path, source, rule);
  return [rule];
}
