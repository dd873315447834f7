import { typeOf, type ValueType } from '../../expression/value.ts';
import { suggestion } from '../../finding/nearest.ts';
import type { Document, Path } from '../document.ts';
import { keysOf, type Levels } from '../levels.ts';
import { factTypes, nameFacts } from './facts.ts';
import { formulaAt } from './formula.ts';
import type { FileKind, Formula } from './model.ts';
import { recordNamed } from './names.ts';
import { nestingOf } from './nesting.ts';
import { compileRule } from './rule.ts';
import type { InterfaceSource } from './schema.ts';
import type { Base, Setting } from './setting.ts';
import { compileSteps } from './step.ts';

export type Handling = Omit<InterfaceSource, 'description' | 'settings' | 'parts' | 'kinds'>;

function unitOf(setting: Setting, [path, name]: [Path, string | undefined]): number | null {
  if (name === undefined || name === 'file') return null;
  const record = recordNamed(setting, name);
  const names = ['file', ...setting.layout.records.map((candidate) => candidate.name)];
  if (!record) setting.document.report(path, `\`${name}\` is not a record type${suggestion(name, names)}`);
  return record?.index ?? null;
}

function countedAs(setting: Setting, [path, text]: [Path, string | undefined]): Formula | undefined {
  const formula = formulaAt(setting, { early: true }, path, text);
  if (formula?.sensitive) setting.document.report(path, 'this is sensitive, and the ledger would keep it');
  return formula;
}

function identityOf(setting: Setting, [path, texts = ['file.name']]: [Path, string[] | undefined]): Formula[] | null {
  if (texts.length === 1 && texts[0] === 'none') return null;
  return texts.flatMap((text, at) => formulaAt(setting, { early: true }, [...path, at], text) ?? []);
}

export function compileKind(base: Base & Pick<Setting, 'layout'>, name: string, levels: Levels<Handling>): FileKind {
  const { layout } = base;
  const keys = keysOf(levels);
  const facts = factTypes(layout);
  const setting = { ...base, nesting: nestingOf(layout), facts };
  const declare = (key: 'business_date' | 'sequence', type: ValueType): Formula | undefined => {
    const formula = formulaAt(setting, { early: true }, ...keys(key), type);
    if (keys(key)[1] !== undefined && !facts.has(`file.${key}`)) facts.set(`file.${key}`, type);
    return formula;
  };
  return {
    name,
    match: keys('match')[1],
    layout,
    nesting: setting.nesting,
    businessDate: declare('business_date', typeOf('date')),
    sequence: declare('sequence', typeOf('integer')),
    countedAs: countedAs(setting, keys('counted_as')),
    identity: identityOf(setting, keys('identity')),
    unit: unitOf(setting, keys('reject')),
    order: formulaAt(setting, {}, ...keys('order')),
    rules: levels.flatMap(({ path, keys }) =>
      (keys.rules ?? []).flatMap((rule, at) => compileRule(setting, { record: 'any' }, [...path, 'rules', at], rule)),
    ),
    steps: compileSteps(
      setting,
      levels.flatMap(({ path, keys }) => (keys.load ?? []).map((step, at) => [[...path, 'load', at], step] as const)),
    ),
  };
}

/** A version is chosen before the file is opened, since only its layout can open it. */
export function requireDateInName(document: Document, versions: Path, levels: Levels<Handling>, kind: FileKind): void {
  const [path, text] = keysOf(levels)('business_date');
  const why = "`versions` chooses a layout by the file's business date";
  if (text === undefined) document.report(versions, `${why}, so give \`business_date\`, from the file's name`, 'key');
  const named = new Set(['file.name', 'file.stem', 'file.extension', ...nameFacts(kind.layout).keys()]);
  if (kind.businessDate?.reads.some((name) => name.of !== 'fact' || !named.has(name.key)))
    document.report(path, `${why}, before it is read, so the date must come from the file's name alone`);
}
