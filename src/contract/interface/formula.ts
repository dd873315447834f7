// Compiles one expression of an interface, noting what it reads.

import { checkSyntax, compileExpression, convert, type Scope } from '../../expression/compile.ts';
import type { AggregateSyntax, Syntax } from '../../expression/parse.ts';
import { outgrowsSql, withoutSql } from '../../expression/sql.ts';
import { type Expression, ExpressionError } from '../../expression/tree.ts';
import { FLAG, isNumeric, typeOf, type ValueType } from '../../expression/value.ts';
import type { Path } from '../document.ts';
import { countFact } from './facts.ts';
import type { Formula, Name } from './model.ts';
import { columnOf, fieldOf, holderOf, type Resolved, recordNamed, resolved, resolveName } from './names.ts';
import type { Reach, Setting } from './setting.ts';

function firstName(syntax: Syntax | undefined): (Syntax & { node: 'name' }) | undefined {
  if (syntax?.node === 'call') return syntax.args.map(firstName).find(Boolean);
  return syntax?.node === 'name' ? syntax : undefined;
}

function requireSql(tree: Expression<Name>, at: number): Expression<Name> {
  const operator = withoutSql(tree);
  if (operator)
    throw new ExpressionError(
      `\`${operator}\` cannot run in the store; give the layout a field with this \`value\``,
      at,
    );
  if (outgrowsSql(tree))
    throw new ExpressionError(
      'this nests too many roundings, date sums, paddings or casts to run in the store; work out a part in a field of the layout',
      at,
    );
  return tree;
}

class Reader implements Scope<Name> {
  readonly reads: Name[] = [];
  sensitive = false;
  private readonly setting: Setting;
  private readonly reach: Reach;

  constructor(setting: Setting, reach: Reach) {
    this.setting = setting;
    this.reach = reach;
  }

  resolve(path: readonly string[], at: number): Expression<Name> {
    return this.setting.constants.get(path.join('.')) ?? this.note(resolveName(this.setting, this.reach, path, at));
  }

  /** It ranges over the record type or the table that the first name in its argument belongs to. */
  aggregate(syntax: AggregateSyntax): Expression<Name> {
    if (syntax.running)
      throw new ExpressionError('a running total belongs in the layout, as a derived field', syntax.at);
    const { setting } = this;
    const first = firstName(syntax.argument);
    if (this.reach.early)
      throw new ExpressionError(`\`${syntax.name}\` is not known until the whole file is read`, syntax.at);
    if (!first)
      throw new ExpressionError(
        'name a record type or a column, as in count(RECORD) or count(TABLE.COLUMN)',
        syntax.at,
      );
    const owner = first.path.slice(0, -1).join('.');
    const whole =
      syntax.name === 'count' && first === syntax.argument && owner === ''
        ? recordNamed(setting, first.path[0])
        : undefined;
    const record =
      whole ??
      (owner === '' ? holderOf(setting, { record: 'any' }, first.path[0]!, first.at) : recordNamed(setting, owner));
    if (
      whole &&
      !syntax.filter &&
      setting.nesting[whole.index]!.ancestors.every((ancestor) => ancestor !== this.reach.record)
    ) {
      return this.note(
        resolved({ of: 'fact', key: countFact(whole.name), type: typeOf('integer') }, typeOf('integer')),
      );
    }

    const reads: Name[] = [];
    const inner: Scope<Name> = {
      resolve: (path, at) => {
        const [name, prefix] = [path.at(-1)!, path.slice(0, -1).join('.')];
        if (
          record &&
          (prefix === record.name || (prefix === '' && record.fields.some((field) => field.name === name)))
        ) {
          const field = fieldOf(record, name, at);
          reads.push({ of: 'each-field', record: record.index, field });
          this.sensitive ||= field.sensitive && syntax.name !== 'count';
          return resolved(reads.at(-1)!, field.type);
        }
        if (record || prefix !== owner) return this.resolve(path, at);
        const { column, type, sensitive = false } = columnOf(setting, owner, name, at);
        reads.push({ of: 'each-column', column });
        this.sensitive ||= sensitive && syntax.name !== 'count';
        return resolved(reads.at(-1)!, type);
      },
    };
    const value = whole ? undefined : requireSql(checkSyntax(syntax.argument!, inner), syntax.at);
    const filter =
      syntax.filter && requireSql(convert(checkSyntax(syntax.filter, inner), FLAG, syntax.filter.at), syntax.at);
    const type = syntax.name === 'count' ? typeOf('integer') : typeOf(value!.type.kind, value!.type.scale);
    if (syntax.name === 'sum' && type.kind !== 'null' && !isNumeric(type))
      throw new ExpressionError('`sum` takes a number', syntax.at);
    return this.note(
      resolved({ of: 'aggregate', name: syntax.name, over: record?.index ?? owner, value, filter, reads }, type),
    );
  }

  private note({ sensitive, ...reference }: Resolved): Expression<Name> {
    const { target } = reference;
    this.reads.push(target, ...(target.of === 'lookup' ? target.match.flatMap(({ value }) => value.reads) : []));
    this.sensitive ||= sensitive;
    return reference;
  }
}

/** Throws an `ExpressionError`. */
export function formulaOf(setting: Setting, reach: Reach, text: string, expected?: ValueType): Formula {
  const reader = new Reader(setting, reach);
  const tree = compileExpression(text, reader, expected);
  if (!reach.early) requireSql(tree, 0);
  const only = tree.node === 'reference' ? tree.target : undefined;
  return { text, tree, reads: reader.reads, only, sensitive: reader.sensitive };
}

/** Undefined if there is no text, or if it has a mistake, which is then noted at `path`. */
export function formulaAt(
  setting: Setting,
  reach: Reach,
  path: Path,
  text: string | undefined,
  expected?: ValueType,
): Formula | undefined {
  return text === undefined
    ? undefined
    : setting.document.attempt(path, () => formulaOf(setting, reach, text, expected));
}

/** A field's or a column's name as an expression, whatever characters it holds. */
export function nameFormula(setting: Setting, reach: Reach, path: Path, names: readonly string[]): Formula | undefined {
  return setting.document.attempt(path, () => {
    const reader = new Reader(setting, reach);
    const tree = reader.resolve(names, 0);
    return { text: names.join('.'), tree, reads: reader.reads, only: reader.reads[0], sensitive: reader.sensitive };
  });
}

/** Whether it has a value of its own for each row. */
export const readsRow = (formula: Formula): boolean =>
  formula.reads.some(({ of }) => ['field', 'old', 'new', 'input'].includes(of));
