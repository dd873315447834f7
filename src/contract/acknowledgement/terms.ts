// Compiles expressions over one file: what is known of it, its records' fields, and totals of them.
import { apply, checkSyntax, compileExpression, convert, type Scope } from '../../expression/compile.ts';
import type { AggregateSyntax } from '../../expression/parse.ts';
import { ExpressionError, referencesOf } from '../../expression/tree.ts';
import { FLAG, INTEGER, isNumeric, TEXT, typeOf, type ValueType } from '../../expression/value.ts';
import { suggestion } from '../../finding/nearest.ts';
import type { Path } from '../document.ts';
import { nameFacts } from '../interface/facts.ts';
import { nestingOf } from '../interface/nesting.ts';
import type { Base } from '../interface/setting.ts';
import type { Layout } from '../model.ts';
import type { Needs, Term, Total } from './model.ts';

export const typed = (type: ValueType, ...keys: string[]): [string, ValueType][] => keys.map((key) => [key, type]);

export const nameTypes = (layouts: readonly Layout[]): [string, ValueType][] => [
  ...typed(TEXT, 'file.name', 'file.stem', 'file.extension'),
  ...layouts.flatMap((layout) => [...nameFacts(layout)]),
];

/** What the ledger knows of any file. A field of its name takes the place of one of these. */
export const fileTypes = (layouts: readonly Layout[]): [string, ValueType][] => [
  ...typed(TEXT, 'file.hash', 'file.kind'),
  ...typed(INTEGER, 'file.id', 'file.size', 'file.sequence'),
  ...typed(typeOf('date'), 'file.business_date'),
  ...nameTypes(layouts),
];

export const keysOf = (...terms: (Term | undefined)[]): string[] =>
  terms.flatMap(referencesOf).map(({ target }) => target);

const reference = (target: string, type: ValueType): Term => ({ node: 'reference', type, target });

export class Terms {
  private readonly base: Base;
  private readonly facts: ReadonlyMap<string, ValueType>;
  private readonly fields;
  private readonly readsRows: boolean;
  private readonly read = new Set<string>();
  private readonly totals: Total[] = [];

  /** Without `readsRows`, the fields of a record that repeats may stand only inside a total. */
  constructor(base: Base, layouts: readonly Layout[], facts: readonly [string, ValueType][], readsRows = false) {
    this.base = base;
    this.facts = new Map(facts);
    this.readsRows = readsRows;
    this.fields = layouts.flatMap((layout) => {
      const nesting = nestingOf(layout);
      return layout.records.flatMap(({ name: record, index, fields }) =>
        fields.map((field) => ({ key: `${record}.${field.name}`, record, field, ...nesting[index]! })),
      );
    });
  }

  get needs(): Needs {
    return { fields: [...this.read], totals: this.totals };
  }

  /** Undefined if there is no text, or if it has a mistake, which is then noted at `path`. Anything can be text. */
  at(path: Path, text: string | undefined, expected: ValueType): Term | undefined {
    if (text === undefined) return undefined;
    return this.base.document.attempt(path, () => {
      const term = compileExpression<string>(text, {
        resolve: (names, at) => this.resolve(names, at, this.readsRows),
        aggregate: (syntax) => this.total(syntax),
      });
      const isCast = expected.kind === 'text' && !['text', 'null'].includes(term.type.kind);
      return isCast ? apply('cast to text', [term]) : convert(term, expected);
    });
  }

  /** The innermost repeating record type that the terms read, outside their totals. */
  rowOf(...terms: (Term | undefined)[]): string | null {
    const rows = this.fieldsOf(...terms).filter(({ single }) => !single);
    return rows.sort((a, b) => b.ancestors.length - a.ancestors.length)[0]?.record ?? null;
  }

  fieldsOf(...terms: (Term | undefined)[]) {
    const keys = keysOf(...terms);
    return this.fields.filter(({ key }) => keys.includes(key));
  }

  private resolve(names: readonly string[], at: number, readsRows: boolean): Term {
    const name = names.join('.');
    const [constant, fact] = [this.base.constants.get(name), this.facts.get(name)];
    if (constant) return constant;
    if (fact) return reference(name, fact);
    const [found, ...others] = this.fields.filter(({ key, field }) => key === name || field.name === name);
    const known = [...this.facts.keys(), ...this.fields.map(({ key }) => key)];
    if (!found) throw new ExpressionError(`\`${name}\` is not known here${suggestion(name, known)}`, at);
    if (others.some(({ key }) => key !== found.key))
      throw new ExpressionError(`several record types have \`${name}\`; name one, as in ${found.key}`, at);
    if (
      others.some(({ field: { type } }) => type.kind !== found.field.type.kind || type.scale !== found.field.type.scale)
    )
      throw new ExpressionError(`\`${name}\` has different types in the interface's layouts`, at);
    if (!found.single && !readsRows)
      throw new ExpressionError(`a file can have many ${found.record} records; use count, sum, min or max`, at);
    this.read.add(found.key);
    return reference(found.key, found.field.type);
  }

  private total({ name, argument, filter: condition, running, at }: AggregateSyntax): Term {
    if (running) throw new ExpressionError('a running total belongs in the layout, as a derived field', at);
    const inner: Scope<string> = { resolve: (names, place) => this.resolve(names, place, true) };
    const named = name === 'count' && argument?.node === 'name' ? argument.path.join('.') : undefined;
    const whole = this.fields.find(({ record }) => record === named)?.record;
    const value = argument && !whole ? checkSyntax(argument, inner) : undefined;
    const filter = condition && convert(checkSyntax(condition, inner), FLAG, condition.at);
    const record = whole ?? this.rowOf(value) ?? this.fieldsOf(value)[0]?.record ?? null;
    if (record === null && (value || filter))
      throw new ExpressionError('name a record type or a field, as in count(RECORD) or sum(RECORD.FIELD)', at);
    if (name === 'sum' && !isNumeric(value!.type)) throw new ExpressionError('`sum` takes a number', at);
    const key = `#${this.totals.length}`;
    this.totals.push({ key, name, record, value, filter });
    return reference(key, name === 'count' ? INTEGER : typeOf(value!.type.kind, value!.type.scale));
  }
}
