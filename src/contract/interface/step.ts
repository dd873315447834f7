import { FLAG } from '../../expression/value.ts';
import type { Path } from '../document.ts';
import { columnNames, compileAssignments, spelling } from './assignments.ts';
import { formulaAt } from './formula.ts';
import { numberingOf, onChangeOf } from './marks.ts';
import { lookupsOf } from './match.ts';
import type { Assignment, Formula, Replace, Step } from './model.ts';
import { compileRule } from './rule.ts';
import type { StepSource } from './schema.ts';
import type { Reach, Setting } from './setting.ts';
import { type NamedSteps, sourceOf } from './source.ts';

/** The innermost record type that the sets' values come from. */
function ownerOf(setting: Setting, source: Step['source'], formulas: readonly Formula[]): Replace['owner'] {
  const reads = formulas.flatMap((formula) => formula.reads);
  const has = (record: number): boolean => reads.some((name) => name.of === 'field' && name.record === record);
  if (source.of !== 'record') return reads.some(({ of }) => of === 'input') ? 'row' : 'file';
  return has(source.record) ? 'row' : (setting.nesting[source.record]!.ancestors.find(has) ?? 'file');
}

function checkKeys({ document }: Setting, path: Path, step: StepSource, fromRecord: boolean): void {
  const refuse = (key: keyof StepSource, wrong: boolean, message: string): void => {
    if (step[key] !== undefined && wrong) document.report([...path, key], `\`${key}\` ${message}`, 'key');
  };
  for (const key of ['repeats', 'keep', 'missing', 'on_change', 'number', 'remove'] as const)
    refuse(key, !step.key, 'needs a `key`');
  refuse('among', !step.from.endsWith('.rows'), 'goes with `from: TABLE.rows`');
  for (const key of ['set', 'fields', 'defaults', 'replace', 'newest', 'keep', 'on_change', 'number'] as const)
    refuse(key, step.remove === true, 'does not go with `remove`');
  refuse('missing', step.remove === true && step.missing === 'insert', 'can only be `reject` or `ignore` here');
  refuse('key', columnNames(step.key).length === 0, 'needs a column');
  refuse('replace', step.replace !== 'all' && columnNames(step.replace).length === 0, 'needs a column, or `all`');
  refuse('newest', !step.key && !step.replace, 'needs a `key` or `replace`');
  refuse('newest', !fromRecord || step.keep === 'all', 'is for a step that loads records');
  refuse(
    'as_sent',
    step.as_sent === true && Boolean(step.key ?? step.replace ?? step.rules ?? !fromRecord),
    'is for a plain append of records, with no rules',
  );
  refuse(
    'repeats',
    !fromRecord && ['reject', 'identical'].includes(step.repeats!),
    'can only be `first`, `last` or `in-order` here',
  );
}

/** With a key, the version must be stored, so `newest` is a column or what is written to one. */
function versionOf(
  setting: Setting,
  reach: Reach,
  path: Path,
  step: StepSource,
  assignments: readonly Assignment[],
): Pick<Step, 'newest' | 'versionColumn'> {
  const at = [...path, 'newest'];
  if (step.newest === undefined) return {};
  const column = spelling(setting, step.into, step.newest);
  const stored =
    assignments.find((assignment) => assignment.column === column) ??
    assignments.find(({ value }) => value?.text === step.newest);
  const newest = stored?.value ?? formulaAt(setting, reach, at, step.newest);
  if (newest && step.key && !stored)
    setting.document.report(at, `the step must write \`${step.newest}\` to a column, to compare later files with it`);
  if (newest && ['text', 'flag'].includes(newest.tree.type.kind))
    setting.document.report(at, 'a version is a number, a date or a time');
  return { newest, versionColumn: step.key && stored?.column };
}

function compileStep(
  setting: Setting,
  path: Path,
  step: StepSource,
  index: number,
  named: NamedSteps,
): Step | undefined {
  const found = sourceOf(setting, path, step, named);
  if (!found) return undefined;
  const [source, own] = found;
  checkKeys(setting, path, step, source.of === 'record');
  const reach = { ...own, lookups: lookupsOf(setting, own, [...path, 'lookups'], step.lookups) };
  const { into } = step;
  const assignments = compileAssignments(setting, reach, path, step);
  const onChange = onChangeOf(setting, reach, path, step, assignments);
  if (assignments.length === 0) setting.document.report(path, 'this step writes no column');
  const [key, columns] = [step.key, step.replace].map((names) =>
    columnNames(names).map((name) => spelling(setting, into, name)),
  ) as [string[], string[]];
  const version = versionOf(setting, reach, path, step, assignments);
  const naming = assignments.flatMap(({ column, value }) => (columns.includes(column) && value ? value : []));
  const owner = ownerOf(setting, source, [...naming, ...(!step.key && version.newest ? [version.newest] : [])]);
  const judged = { ...reach, rows: true, target: { table: into, assignments, old: key.length > 0, merged: true } };
  const numbering = numberingOf(setting, judged, path, step, assignments);
  const incidental = step.keep === 'all' || source.of !== 'record';
  return {
    index,
    source,
    when: formulaAt(setting, {}, [...path, 'when'], step.when, FLAG),
    where: formulaAt(setting, reach, [...path, 'where'], step.where, FLAG),
    into,
    assignments,
    key,
    replace: step.replace && { columns, owner },
    ...version,
    repeats: step.repeats ?? (incidental ? 'first' : step.key && step.newest ? 'in-order' : 'reject'),
    keep: step.keep ?? 'none',
    missing: step.missing ?? (step.remove ? 'ignore' : 'insert'),
    asSent: step.as_sent ?? false,
    removes: step.remove ?? false,
    onChange,
    numbering,
    rules: (step.rules ?? []).flatMap((rule, at) => compileRule(setting, judged, [...path, 'rules', at], rule)),
  };
}

/** In order. A step with a mistake in its source is left out. */
export function compileSteps(setting: Setting, sources: readonly (readonly [Path, StepSource])[]): Step[] {
  const steps: Step[] = [];
  const named = new Map<string, Step>();
  for (const [path, source] of sources) {
    const step = compileStep(setting, path, source, steps.length, named);
    if (!step) continue;
    steps.push(step);
    if (source.name === undefined) continue;
    if (named.has(source.name)) setting.document.report([...path, 'name'], `another step is named \`${source.name}\``);
    named.set(source.name, step);
  }
  return steps;
}
