// The columns that a step with a key fills once its rows are merged: those that note a change, and a number in a group.
import type { Path } from '../document.ts';
import { fitted, spelling } from './assignments.ts';
import { formulaAt } from './formula.ts';
import type { Assignment, Numbering, OnChange } from './model.ts';
import type { StepSource } from './schema.ts';
import { columnsNamed, type Reach, type Setting } from './setting.ts';

/** Adds an assignment that gives a new row this value, and leaves a stored row's alone. */
function reserve(
  setting: Setting,
  reach: Reach,
  path: Path,
  { into }: StepSource,
  [name, text]: readonly [string, string],
  assignments: Assignment[],
): string {
  const column = spelling(setting, into, name);
  const value = formulaAt(setting, reach, path, text);
  if (assignments.some((assignment) => assignment.column === column))
    setting.document.report(path, `the step already writes \`${name}\``, 'key');
  else assignments.push({ column, default: value && fitted(setting, path, into, name, value, '') });
  return column;
}

export function onChangeOf(
  setting: Setting,
  reach: Reach,
  stepPath: Path,
  step: StepSource,
  assignments: Assignment[],
): OnChange | undefined {
  if (!step.on_change) return undefined;
  const path = [...stepPath, 'on_change'];
  return {
    columns: Object.entries(step.on_change.set).map((entry) =>
      reserve(setting, reach, [...path, 'set', entry[0]], step, entry, assignments),
    ),
    except: columnsNamed(setting, [...path, 'except'], step.into, step.on_change.except),
  };
}

/** `merged` is the reach of the step's rules. */
export function numberingOf(
  setting: Setting,
  merged: Reach,
  stepPath: Path,
  step: StepSource,
  assignments: Assignment[],
): Numbering | undefined {
  if (!step.number) return undefined;
  const { column, within, by = [], afresh = false } = step.number;
  const path = [...stepPath, 'number'];
  return {
    column: reserve(setting, {}, [...path, 'column'], step, [column, '1'], assignments),
    within: columnsNamed(setting, [...path, 'within'], step.into, within),
    by: by.flatMap((text, at) => formulaAt(setting, { ...merged, rows: false }, [...path, 'by', at], text) ?? []),
    afresh,
  };
}
