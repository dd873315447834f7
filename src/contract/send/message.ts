import { isNumeric } from '../../expression/value.ts';
import { suggestion } from '../../finding/nearest.ts';
import type { Path } from '../document.ts';
import { compileAssignments } from '../interface/assignments.ts';
import { formulaAt } from '../interface/formula.ts';
import type { Formula } from '../interface/model.ts';
import { nestingOf } from '../interface/nesting.ts';
import { compileRule } from '../interface/rule.ts';
import { findColumn } from '../interface/setting.ts';
import { type Keys, keysOf, type Levels } from '../levels.ts';
import type { Layout } from '../model.ts';
import { nameFillings } from './fillings.ts';
import type { Mark, MessageType, SendRule, Subject } from './model.ts';
import { compileParts, type Drafting, givenIn, recordAt } from './parts.ts';
import type { MarkSource, MessageSource } from './schema.ts';
import { columnsAt, conditionAt, type Scope, sourceOf } from './scope.ts';
import { fillingFormulas, isRecord, isRows, messageFormulas, partFormulas, partsInHand } from './walk.ts';

function rulesOf({ setting, reach }: Scope, [path, sources = []]: [Path, MessageSource['rules']]): SendRule[] {
  return sources.flatMap(({ else: verdict, as, ...source }, at) =>
    compileRule(setting, reach, [...path, at], source).map(({ test, when, message }) => {
      const withholds = verdict !== 'ignore';
      return { test, when, message, withholds, label: as ?? (withholds ? 'withheld' : 'ignored') };
    }),
  );
}

function markOf({ due, sources }: Drafting, path: Path, { of, where, set, delete: removes }: MarkSource): Mark[] {
  const { document } = due[1].setting;
  const found = of === undefined ? due : sources.get(of);
  if (!found) {
    const hint = suggestion(of!, sources.keys());
    document.report([...path, 'of'], `this message has no record type \`${of}\` with a \`from\`${hint}`);
    return [];
  }
  if (Boolean(removes) === Object.keys(set ?? {}).length > 0) document.report(path, 'a mark has `set` or `delete`');
  const [source, scope] = found;
  const step = { from: source.table, into: source.table, set };
  const assignments = set ? compileAssignments(scope.setting, scope.reach, path, step) : null;
  return [{ source, where: conditionAt(scope, [[...path, 'where'], where]), set: assignments }];
}

function subjectsOf({ setting, reach }: Scope, [path, named = {}]: [Path, MessageSource['about']]): Subject[] {
  return Object.entries(named).map(([name, texts]) => ({
    name,
    values: texts.flatMap((text, at) => formulaAt(setting, reach, [...path, name, at], text) ?? []),
  }));
}

/** Where the contract does not say, it is the one type that repeats at the top of the file. */
function eachOf(scope: Scope, layout: Layout, keys: Keys<MessageSource>): number[] {
  const [path, names] = keys('each');
  if (keys('per')[1] === 'row') return [];
  if (names) return names.flatMap((name, at) => recordAt(scope, layout, [...path, at], name));
  const repeating = nestingOf(layout).flatMap(({ single, ancestors }, type) =>
    single || ancestors.length ? [] : type,
  );
  if (repeating.length !== 1) scope.setting.document.report(path, '`each` must name the record type of a row');
  return repeating;
}

function sumsOf(scope: Scope, table: string, keys: Keys<MessageSource>): string[] {
  const sums = columnsAt(scope, table, keys('sum'));
  for (const [at, name] of sums.entries()) {
    const column = findColumn(scope.setting, table, name);
    if (typeof column === 'object' && !(column.type && isNumeric(column.type)))
      scope.setting.document.report([...keys('sum')[0], at], `${table}.${name} is not an exact number`);
  }
  return sums;
}

function dateOf({ setting }: Scope, table: string, [path, name]: [Path, string | undefined]): string | undefined {
  const column = name === undefined ? undefined : findColumn(setting, table, name);
  if (typeof column === 'string') setting.document.report(path, column);
  if (typeof column !== 'object') return name;
  if (column.type?.kind !== 'date' && column.type?.kind !== 'timestamp')
    setting.document.report(path, `${table}.${name} is not a date, or a timestamp with no zone`);
  return column.name;
}

/** `only` are the columns of the due rows that are left, and `aliases` the tables that are out of reach but for them. */
function refuseOthers(scope: Scope, path: Path, formulas: readonly Formula[], aliases: readonly string[], why: string) {
  const { setting, reach, only } = scope;
  for (const name of only && setting.catalogue ? formulas.flatMap(({ reads }) => reads) : []) {
    if ((name.of !== 'input' && name.of !== 'lookup') || !aliases.includes(name.table)) continue;
    if (name.table !== reach.input!.table || !only!.includes(name.column))
      setting.document.report(path, `\`${name.table}.${name.column}\` ${why}`);
  }
}

function checkReach(message: MessageType, keys: Keys<MessageSource>, row: Scope, file: Scope): void {
  const { due, parts, per } = message;
  const ofRows = messageFormulas(message).filter((formula) => formula !== due.where);
  refuseOthers(row, keys('group')[0], ofRows, [due.alias], 'is read, and is in neither `group` nor `sum`');
  if (per === 'row') return;
  const outside = partsInHand(parts).filter((part) => isRecord(part) || part.source !== due);
  const ofFile = [...fillingFormulas(message.fileName), ...outside.flatMap(partFormulas)];
  const why = 'is read for the whole file, so it must be in `per`';
  refuseOthers(file, keys('per')[0], ofFile, [due.alias, ...due.lookups.keys()], why);
  if (partsInHand(parts).filter((part) => isRows(part) && part.source === due).length !== 1)
    file.setting.document.report(keys('each')[0], 'the types of `each` lie side by side, in no record that has `from`');
}

export function compileMessageType(
  outer: Scope,
  name: string,
  layout: Layout,
  levels: Levels<MessageSource>,
  dateColumn: [Path, string | undefined],
): MessageType {
  const keys = keysOf(levels);
  const table = keys('from')[1]!;
  const [due, dueScope] = sourceOf(outer, table, table, keysOf<MessageSource & { on?: never }>(levels), true);
  const date = dateOf(outer, table, dateColumn);
  const [perPath, perKey = []] = keys('per');
  const per = perKey === 'row' ? perKey : columnsAt(outer, table, [perPath, perKey]);
  // A date is the same in all of a day's rows, and so can be read from a group. A timestamp is not.
  const dated = date && findColumn(outer.setting, table, date);
  const shared = [
    ...(typeof dated === 'object' && dated.type?.kind === 'date' ? [dated.name] : []),
    ...(per === 'row' ? [] : per),
  ];
  const listed = columnsAt(outer, table, keys('group'));
  const group = listed.length > 0 ? [...new Set([...listed, ...shared])] : [];
  const sum = sumsOf(outer, table, keys);
  const row = { ...dueScope, only: group.length > 0 ? [...group, ...sum] : undefined };
  const file = per === 'row' ? row : { ...row, only: per, wholeFile: true };
  const drafting: Drafting = { layout, levels, each: eachOf(outer, layout, keys), due: [due, row], sources: new Map() };
  const parts = compileParts(drafting, file);
  const named = givenIn(levels.map((level) => ({ path: [...level.path, 'file_name'], keys: level.keys.file_name })));
  const [marksPath, marks = []] = keys('then');
  const message = {
    name,
    layout,
    due,
    date,
    group,
    sum,
    rules: rulesOf(row, keys('rules')),
    per,
    record: drafting.each[0] ?? partsInHand(parts).find(isRecord)?.record ?? 0,
    fileName: nameFillings(file, layout, keys('file_name')[0], named),
    parts,
    mendsXml: keys('forbidden_characters')[1] === 'replace',
    marks: marks.flatMap((mark, at) => markOf(drafting, [...marksPath, at], mark)),
    about: subjectsOf(row, keys('about')),
    after: subjectsOf(row, keys('after')),
  };
  checkReach(message, keys, row, file);
  return message;
}
