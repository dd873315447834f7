import { apply, type Scope } from '../../expression/compile.ts';
import type { AggregateSyntax } from '../../expression/parse.ts';
import { type Callee, ExpressionError } from '../../expression/tree.ts';
import { typeOf, type ValueType } from '../../expression/value.ts';
import { suggestion } from '../../finding/nearest.ts';
import { enclosing, positionsOf, siblingGroup } from '../groups.ts';
import type { Field, LayoutExpression, RecordType, Structure, Target } from '../model.ts';

/** Everything that a layout's expressions can name. */
export interface Names {
  readonly records: readonly RecordType[];
  readonly types: ReadonlyMap<string, readonly number[]>;
  readonly structure: Structure;
  readonly file: ReadonlyMap<string, ValueType>;
  readonly functions: ReadonlyMap<string, Callee>;
}

export interface Standpoint {
  /** The record type in hand, or -1 for the file. */
  readonly owner: number;
  /** Why a field cannot be read from here, if it cannot. */
  unready?(field: Field, record: RecordType): string | undefined;
  /** Set for expressions that steer reading, which run before structure is known. */
  readonly steering?: boolean;
  aggregate?(syntax: AggregateSyntax): LayoutExpression;
}

const reference = (target: Target, { kind, scale }: ValueType): LayoutExpression => ({
  node: 'reference',
  target,
  type: { kind, scale },
});

/** Whether a record of type `other` can be open, or be an earlier sibling, when one of type `owner` is read. */
function inSight({ structure }: Names, owner: number, other: number): boolean {
  const groups =
    owner < 0 ? [0] : positionsOf(structure, owner).flatMap((p) => enclosing(structure, structure.positions[p]!.group));
  return positionsOf(structure, other).some((p) => {
    const { group } = structure.positions[p]!;
    return groups.includes(group) || (structure.groups[group]!.implicit && groups.includes(siblingGroup(structure, p)));
  });
}

export function layoutScope(names: Names, standpoint: Standpoint): Scope<Target> {
  const { owner, steering } = standpoint;

  function fieldOf(
    types: readonly number[],
    name: string,
    at: number,
    of: 'field' | 'previous' = 'field',
  ): LayoutExpression {
    const records = types.map((type) => names.records[type]!);
    const found = records.flatMap((record) => {
      const field = record.fields.find((candidate) => candidate.name === name);
      const reason = field && standpoint.unready?.(field, record);
      if (reason) throw new ExpressionError(`\`${name}\` ${reason}`, at);
      return field ? [reference({ of, record: record.index, field: name }, field.type)] : [];
    });
    if (found.length) return found.length === 1 ? found[0]! : apply('coalesce', found, at);
    const known = new Set(records.flatMap((record) => record.fields.map((field) => field.name!)));
    throw new ExpressionError(
      `\`${records.map((record) => record.name).join(' | ')}\` has no field \`${name}\`${suggestion(name, known)}`,
      at,
    );
  }

  function builtIn(name: string, at: number): LayoutExpression {
    if (name === 'line_number()') return reference({ of: 'line_number' }, typeOf('integer'));
    if (name !== 'row_number()')
      throw new ExpressionError(
        `unknown function \`${name}\`${suggestion(name, ['row_number()', 'line_number()'])}`,
        at,
      );
    if (steering || owner < 0) throw new ExpressionError('`row_number()` is not known here', at);
    return reference({ of: 'row_number', record: owner }, typeOf('integer'));
  }

  return {
    aggregate: standpoint.aggregate,
    functions: names.functions,
    resolve([first = '', name, ...more], at) {
      if (more.length) throw new ExpressionError('a name has at most one dot', at);
      if (name === undefined) {
        if (first.endsWith('()')) return builtIn(first, at);
        if (owner < 0) throw new ExpressionError(`say whose field this is, as in header.${first}`, at);
        return fieldOf([owner], first, at);
      }
      if (first === 'file') {
        const type = names.file.get(name);
        if (!type)
          throw new ExpressionError(
            `the file's name has no field \`${name}\`${suggestion(name, names.file.keys())}`,
            at,
          );
        return reference({ of: 'file', field: name }, type);
      }
      if (first === 'previous' && !steering && owner >= 0) return fieldOf([owner], name, at, 'previous');
      const types = names.types.get(first);
      if (!types)
        throw new ExpressionError(
          `unknown record type \`${first}\`${suggestion(first, [...names.types.keys(), 'file'])}`,
          at,
        );
      const seen = types.includes(owner) ? [owner] : types.filter((type) => inSight(names, owner, type));
      if (seen.length) return fieldOf(seen, name, at);
      throw new ExpressionError(
        `\`${first}\` does not enclose this record; to total it, write sum(${first}.${name})`,
        at,
      );
    },
  };
}
