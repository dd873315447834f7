// Where a step's rows come from.
import { FLAG } from '../../expression/value.ts';
import { suggestion } from '../../finding/nearest.ts';
import type { Path } from '../document.ts';
import { formulaAt } from './formula.ts';
import { joinOf } from './match.ts';
import type { Among, Step } from './model.ts';
import { recordNamed } from './names.ts';
import type { StepSource } from './schema.ts';
import type { Reach, Setting } from './setting.ts';

/** The earlier steps that have names. */
export type NamedSteps = ReadonlyMap<string, Step>;

function amongOf(
  setting: Setting,
  path: Path,
  table: string,
  { from, where, on }: NonNullable<StepSource['among']>,
  named: NamedSteps,
): Among | undefined {
  const [source, reach] = sourceOf(setting, path, { from }, named) ?? [];
  if (!source || !reach) return undefined;
  if (source.of !== 'changes') return void setting.document.report([...path, 'from'], 'expected STEP.changes');
  return {
    step: source.step,
    where: formulaAt(setting, reach, [...path, 'where'], where, FLAG),
    match: joinOf(setting, reach, [...path, 'on'], table, on),
  };
}

export function sourceOf(
  setting: Setting,
  stepPath: Path,
  step: Pick<StepSource, 'from' | 'among'>,
  named: NamedSteps,
): [Step['source'], Reach] | undefined {
  const [path, from] = [[...stepPath, 'from'], step.from];
  const record = recordNamed(setting, from)?.index;
  if (record !== undefined) return [{ of: 'record', record }, { record }];
  const watched = from.endsWith('.changes') ? named.get(from.slice(0, -'.changes'.length)) : undefined;
  if (watched) {
    return [
      { of: 'changes', step: watched.index },
      { input: { table: watched.into, assignments: watched.assignments, changes: true } },
    ];
  }
  if (from.endsWith('.rows')) {
    const table = from.slice(0, -'.rows'.length);
    if (setting.catalogue && !setting.catalogue(table) && !setting.offered?.has(table))
      return void setting.document.report(path, `the store has no table \`${table}\``);
    const among = step.among && amongOf(setting, [...stepPath, 'among'], table, step.among, named);
    return [{ of: 'table', table, among }, { input: { table, assignments: [], changes: false } }];
  }
  const known = [
    ...setting.layout.records.map(({ name }) => name),
    ...[...named.keys()].map((name) => `${name}.changes`),
    ...[...(setting.offered?.keys() ?? [])].map((name) => `${name}.rows`),
  ];
  return void setting.document.report(
    path,
    `\`${from}\` is not ${setting.offered ? 'TABLE.rows' : 'a record type'} or an earlier step's changes${suggestion(from, known)}`,
  );
}
