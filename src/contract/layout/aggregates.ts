import { checkSyntax, convert, describeType, type Scope } from '../../expression/compile.ts';
import { commonType } from '../../expression/operator.ts';
import type { AggregateSyntax, Syntax } from '../../expression/parse.ts';
import { ExpressionError, referencesOf } from '../../expression/tree.ts';
import { isNumeric, typeOf } from '../../expression/value.ts';
import { enclosing, isWithin, laterIn, positionsOf, siblingGroup } from '../groups.ts';
import type { Aggregate, Feed, LayoutExpression, Target } from '../model.ts';
import { layoutScope, type Names } from './scope.ts';

function pathsIn(syntax: Syntax | undefined): (readonly string[])[] {
  if (syntax?.node === 'call') return syntax.args.flatMap(pathsIn);
  return syntax?.node === 'name' ? [syntax.path] : [];
}

/** The type or family that an aggregate ranges over: the innermost that it names, other than its owner's if it can. */
function subjectOf(
  { argument, filter }: AggregateSyntax,
  owner: number,
  { types, structure }: Names,
): string | undefined {
  const bare = argument?.node === 'name' && argument.path.length === 1 ? argument.path[0]! : '';
  if (types.has(bare)) return bare;
  const depthOf = (position: number): number => {
    const { group, head } = structure.positions[position]!;
    return structure.groups[group]!.depth - Number(head);
  };
  const rank = (name: string): number =>
    types.get(name)!.includes(owner)
      ? -2
      : Math.max(
          ...types
            .get(name)!
            .flatMap((type) => positionsOf(structure, type))
            .map(depthOf),
        );
  const named = (syntax?: Syntax): string[] =>
    pathsIn(syntax).flatMap(([first, field]) => (field && types.has(first!) ? [first!] : []));
  return (named(argument).length ? named(argument) : named(filter)).sort((a, b) => rank(b) - rank(a))[0];
}

function feedsOf(syntax: AggregateSyntax, subject: string, owner: number, names: Names): Feed[] {
  const { argument, filter, name, at } = syntax;
  const countsRecords = !argument || (argument.node === 'name' && argument.path.join() === subject);
  if (countsRecords && name !== 'count')
    throw new ExpressionError(`say which field, as in ${name}(${subject}.amount)`, at);
  const wanted = [...pathsIn(argument), ...pathsIn(filter)].flatMap(([first, field]) =>
    first === subject && field ? [field] : [],
  );
  const has = (record: number, field?: string): boolean =>
    names.records[record]!.fields.some((own) => own.name === field);
  const members = names.types.get(subject)!;
  const able = members.filter((record) => wanted.every((field) => has(record, field)));

  return (able.length ? able : members).map((record) => {
    const [inner, outer] = [layoutScope(names, { owner: record }), layoutScope(names, { owner })];
    const scope: Scope<Target> = {
      functions: names.functions,
      resolve(path, where) {
        const owners =
          path.length === 1
            ? !has(record, path[0]) && owner >= 0 && has(owner, path[0])
            : path[0] === names.records[owner]?.name;
        return (owners ? outer : inner).resolve(path, where);
      },
    };
    return {
      record,
      value: countsRecords ? undefined : checkSyntax(argument, scope),
      filter: filter && convert(checkSyntax(filter, scope), typeOf('flag'), filter.at),
    };
  });
}

/** The group that an aggregate ranges over from one place of its owner, and when its value is known there. */
function reach(
  position: number,
  feeds: readonly Feed[],
  names: Names,
  at: number,
): { group: number; timing: Aggregate['timing'] } {
  const { structure, records } = names;
  const own = structure.positions[position]!;
  const physical = feeds.length === 0;
  const fed = structure.positions.flatMap(({ record }, p) =>
    (physical ? records[record]!.repeatOf === undefined : feeds.some((feed) => feed.record === record)) ? [p] : [],
  );
  const group = enclosing(structure, own.group).find((g) =>
    physical
      ? !structure.groups[g]!.implicit
      : fed.some((p) => isWithin(structure, p, g) && !(p === position && own.head && g === own.group && g > 0)),
  )!;
  const heads = own.head && own.group === group;
  const readsOwner = feeds.some(({ record, value, filter }) =>
    [value, filter]
      .flatMap(referencesOf)
      .some(({ target }) => 'record' in target && target.record === own.record && record !== own.record),
  );
  const more = [...laterIn(structure, position, group)].some((p) => fed.includes(p) && (p !== position || physical));
  if (!more && (heads || !readsOwner)) return { group, timing: 'now' };
  if (heads || (own.group === group && !own.repeats && !readsOwner)) return { group, timing: 'close' };
  const siblings =
    !physical &&
    [position, ...fed].every((p) => structure.positions[p]!.group === group && !structure.positions[p]!.head);
  if (siblings && !fed.includes(position)) return { group, timing: 'each' };
  throw new ExpressionError("this total is not known until later; put it on its group's header or trailer", at);
}

/** A running total goes on through the innermost group that holds all of its records and is not opened by one of them. */
function runningGroup(position: number, feeds: readonly Feed[], { structure }: Names): number {
  const fed = feeds.flatMap(({ record }) => positionsOf(structure, record));
  const holdsAll = (group: number): boolean =>
    fed.every((p) => enclosing(structure, siblingGroup(structure, p)).includes(group));
  const around = enclosing(structure, structure.positions[position]!.group);
  return around.find((group) => !structure.groups[group]!.implicit && holdsAll(group)) ?? 0;
}

/** Adds an aggregate to the layout's list, and gives a reference to its value. */
export function compileAggregate(
  syntax: AggregateSyntax,
  owner: number,
  names: Names,
  aggregates: Aggregate[],
): LayoutExpression {
  const { name, running, at } = syntax;
  const subject = subjectOf(syntax, owner, names);
  if (subject === undefined && (syntax.argument || syntax.filter)) {
    throw new ExpressionError(
      `say which records this is over, as in ${name}(detail${name === 'count' ? '' : '.amount'})`,
      at,
    );
  }
  let feeds = subject === undefined ? [] : feedsOf(syntax, subject, owner, names);
  const type = name === 'count' ? typeOf('integer') : commonType(feeds.map((feed) => feed.value!));
  if (!type || (name === 'sum' && !isNumeric(type))) {
    throw new ExpressionError(
      `\`${name}\` takes ${name === 'sum' ? 'numbers' : 'one type'}, not ${describeType(feeds[0]!.value!.type)}`,
      at,
    );
  }
  if (name !== 'count') feeds = feeds.map((feed) => ({ ...feed, value: convert(feed.value!, type, at) }));

  const reaches =
    owner < 0
      ? [{ group: 0, timing: 'close' as const }]
      : positionsOf(names.structure, owner).map((p) =>
          running ? { group: runningGroup(p, feeds, names), timing: 'now' as const } : reach(p, feeds, names, at),
        );
  const timing = (['each', 'close', 'now'] as const).find((wanted) => reaches.some((one) => one.timing === wanted))!;
  const index =
    aggregates.push({
      name,
      type,
      owner,
      groups: reaches.map(({ group }) => group),
      physical: !subject,
      running,
      feeds,
      timing,
    }) - 1;
  return { node: 'reference', type, target: { of: 'aggregate', index } };
}
