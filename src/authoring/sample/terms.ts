// A layout's expressions, with the two further names that an interface's rules need.
import type { Field, Layout, LayoutExpression, RecordType, Target } from '../../contract/model.ts';
import { fieldNamed } from '../../contract/uses.ts';
import { type Expression, referencesOf } from '../../expression/tree.ts';
import { typeOf, type Value, type ValueType } from '../../expression/value.ts';

export type Aim =
  | Target
  /** The field's value in the first record of its type. */
  | { readonly of: 'first'; readonly record: number; readonly field: string }
  /** Something that only a function can say, such as whether a table holds a value. */
  | { readonly of: 'answer'; readonly args: readonly Term[]; readonly answer: (values: Value[]) => Value };

export type Term = Expression<Aim>;

export const FLAG = typeOf('flag');

export const literal = (value: Value, type: ValueType): Term => ({ node: 'literal', type, value });
export const logical = (operator: string, ...args: Term[]): Term => ({ node: 'call', type: FLAG, operator, args });
export const isTrue = (term: Term): Term => logical('coalesce', term, literal(false, FLAG));
export const isSet = (term: Term): Term => logical('not', logical('is null', term));

export function fieldTerm(record: number, { name, type }: Field): Term {
  return { node: 'reference', type, target: { of: 'field', record, field: name! } };
}

export function answerTerm(type: ValueType, args: readonly Term[], answer: (values: Value[]) => Value): Term {
  return { node: 'reference', type, target: { of: 'answer', args, answer } };
}

/** The expression that gives a field its value, if the layout has one. */
export function formulaOf(record: RecordType, field: Field): LayoutExpression | undefined {
  return field.value ?? record.rules.find((rule) => rule.kind === 'equals' && rule.field === field.name)?.expression;
}

export function aimsOf(term: Term): Aim[] {
  return referencesOf(term).flatMap(({ target }) => (target.of === 'answer' ? target.args.flatMap(aimsOf) : target));
}

/** With each computed field of one type replaced by its formula, so that what it rests on shows. */
export function spelledOut(layout: Layout, record: number, term: Term, within: readonly string[] = []): Term {
  const again = (part: Term): Term => spelledOut(layout, record, part, within);
  if (term.node === 'call') return { ...term, args: term.args.map(again) };
  if (term.node === 'literal') return term;
  const { target } = term;
  if (target.of === 'answer') return { ...term, target: { ...target, args: target.args.map(again) } };
  if (target.of !== 'field' || target.record !== record || within.includes(target.field)) return term;
  const type = layout.records[record]!;
  const formula = formulaOf(type, fieldNamed(type, target.field));
  return formula ? spelledOut(layout, record, formula, [...within, target.field]) : term;
}

/** The fields of one type that a term's value turns on, through formulas and totals. */
export function fieldsBehind(layout: Layout, record: number, term: Term): Field[] {
  const names = aimsOf(spelledOut(layout, record, term)).flatMap((aim) => {
    if (aim.of === 'field' && aim.record === record) return aim.field;
    if (aim.of !== 'aggregate') return [];
    const feeds = layout.aggregates[aim.index]!.feeds.filter((feed) => feed.record === record);
    const read = feeds.flatMap(({ value, filter }) => [value ?? [], filter ?? []].flat());
    return read
      .flatMap((part) => aimsOf(spelledOut(layout, record, part)))
      .flatMap((inner) => (inner.of === 'field' && inner.record === record ? inner.field : []));
  });
  return layout.records[record]!.fields.filter(({ name }) => names.includes(name!));
}

export function callsIn(term: Term): (Term & { node: 'call' })[] {
  return term.node === 'call' ? [term, ...term.args.flatMap(callsIn)] : [];
}

/** The name of the field that a term is no more than, whatever its scale. */
export function bareField(term: Term, record: number, of: 'field' | 'previous' = 'field'): string | undefined {
  if (term.node === 'call' && term.operator === 'widen to') return bareField(term.args[0]!, record, of);
  const target = term.node === 'reference' ? term.target : undefined;
  return target?.of === of && target.record === record ? target.field : undefined;
}
