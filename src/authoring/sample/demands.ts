// What an interface asks of a file beyond its layout, as far as that can be known with no store.
import { nameFacts } from '../../contract/interface/facts.ts';
import type { FileKind, Name, Rule, Step } from '../../contract/interface/model.ts';
import type { Field } from '../../contract/model.ts';
import { type Expression, referencesOf } from '../../expression/tree.ts';
import { parseValue, type Value, valueText } from '../../expression/value.ts';
import type { Condition } from './conditions.ts';
import { type Aim, answerTerm, bareField, FLAG, fieldTerm, isTrue, literal, logical, type Term } from './terms.ts';
import { fits, type Known } from './values.ts';

/** The rows of reference/, by table. */
export type Tables = ReadonlyMap<string, readonly Readonly<Record<string, string>>[]>;

export interface Key {
  readonly record: number;
  readonly values: readonly Term[];
  readonly text: string;
  readonly source?: Rule;
}

export interface Demands {
  readonly conditions: Condition[];
  readonly keys: Key[];
  readonly pools: Map<Field, Known[]>;
  /** The fields that steps load. A table may need a value where the layout does not. */
  readonly loaded: Set<Field>;
  /** Rules that a sample may break, since they turn on what a store holds. */
  readonly unknowable: string[];
}

export const noDemands = (): Demands => ({
  conditions: [],
  keys: [],
  pools: new Map(),
  loaded: new Set(),
  unknowable: [],
});

class Unknowable extends Error {}

const textOf = (value: Value, { type }: Term): string => (value === null ? '' : valueText(value, type));

export function interfaceRuleText({ test }: Rule): string {
  if (test.of === 'check') return test.formula.text.replace(/\s+/g, ' ');
  if (test.of === 'unique') return `${test.values.map(({ text }) => text).join(', ')} is unique`;
  return `${test.match.map(({ value }) => value.text).join(', ')} is in ${test.table}`;
}

/** The store is taken to be empty, so a stored row and a total over a table are null. */
function termOf(tree: Expression<Name>, kind: FileKind, step?: Step): Term {
  if (tree.node === 'literal') return tree;
  if (tree.node === 'call') return { ...tree, args: tree.args.map((arg) => termOf(arg, kind, step)) };
  const { target: name, type } = tree;
  const aimed = (target: Aim): Term => ({ node: 'reference', type, target });
  if (name.of === 'field') return fieldTerm(name.record, name.field);
  if (name.of === 'old' || (name.of === 'aggregate' && typeof name.over === 'string')) return literal(null, type);
  const assigned = name.of === 'new' && step?.assignments.find(({ column }) => column === name.column)?.value;
  if (assigned) return termOf(assigned.tree, kind, step);
  if (name.of === 'aggregate' && /min|max/.test(name.name) && !name.filter && name.value?.node === 'reference') {
    const { target: each } = name.value;
    if (each.of === 'each-field') return aimed({ of: 'first', record: each.record, field: each.field.name! });
  }
  if (name.of !== 'fact') throw new Unknowable();
  if (name.key === 'file.business_date' && kind.businessDate) return termOf(kind.businessDate.tree, kind);
  const [owner, field = ''] = name.key.split('.');
  if (nameFacts(kind.layout).has(name.key) || /^file\.(name|stem|extension)$/.test(name.key))
    return aimed({ of: 'file', field });
  const record = kind.layout.records.find((other) => other.name === owner);
  if (!record) throw new Unknowable();
  return aimed({ of: 'field', record: record.index, field });
}

class Gatherer {
  readonly demands = noDemands();
  private readonly kind: FileKind;
  private readonly tables: Tables;
  /** The tables of which a record has picked a row, and by which column. */
  private readonly picked: { record: number; table: string; column: string; value: Term }[] = [];

  constructor(kind: FileKind, tables: Tables) {
    this.kind = kind;
    this.tables = tables;
  }

  private fieldOf(record: number, term: Term): Field | undefined {
    return this.kind.layout.records[record]!.fields.find(({ name }) => name === bareField(term, record));
  }

  private within(record: number, { table, match }: Rule['test'] & { of: 'in' }, always: boolean, step?: Step): Term {
    const rows = this.tables.get(table) ?? [];
    if (rows.length === 0 && always) throw new Unknowable();
    const values = match.map(({ value }) => termOf(value.tree, this.kind, step));
    for (const [i, { column }] of always ? match.entries() : []) {
      const field = this.fieldOf(record, values[i]!);
      if (!field) continue;
      const cells = new Set(rows.flatMap((row) => parseValue(row[column] ?? '', field.type) ?? []));
      this.demands.pools.set(
        field,
        [...cells].filter((value) => fits(field, value)),
      );
      this.picked.push({ record, table, column, value: values[i]! });
    }
    const plain = (cell = '', term: Term): string => textOf(parseValue(cell, term.type) ?? null, term);
    const known = new Set(rows.map((row) => match.map(({ column }, i) => plain(row[column], values[i]!)).join('\0')));
    return answerTerm(FLAG, values, (given) =>
      given.includes(null) ? null : known.has(given.map((value, i) => textOf(value, values[i]!)).join('\0')),
    );
  }

  /** With no store a table's columns have no types, so a check of a field against its column takes the row that was picked. */
  private fromPickedRow(record: number, { subject, test }: Rule): Term | undefined {
    const field = subject?.field;
    const text = test.of === 'check' ? test.formula.text : '';
    const pick = this.picked.find((one) => one.record === record && text.includes(`${one.table}.${field?.name}`));
    if (!field || !pick || !new RegExp(`^${field.name} *=`).test(text)) return undefined;
    const cells = new Map(this.tables.get(pick.table)!.map((row) => [row[pick.column], row[field.name!] ?? '']));
    const cell = answerTerm(
      field.type,
      [pick.value],
      ([key]) => parseValue(cells.get(textOf(key!, pick.value)) ?? '', field.type) || null,
    );
    return logical('=', fieldTerm(record, field), cell);
  }

  rule(rule: Rule, record: number, step?: Step): void {
    const { kind, demands } = this;
    const { test: asked } = rule;
    const text = `${kind.layout.records[record]!.name}: ${interfaceRuleText(rule)}`;
    try {
      if (asked.of === 'unique') {
        demands.keys.push({
          record,
          text,
          source: rule,
          values: asked.values.map(({ tree }) => termOf(tree, kind, step)),
        });
        return;
      }
      const own =
        asked.of === 'in'
          ? this.within(record, asked, !rule.when, step)
          : (this.fromPickedRow(record, rule) ?? termOf(asked.formula.tree, kind, step));
      const test = rule.when ? logical('or', logical('not', isTrue(termOf(rule.when.tree, kind, step))), own) : own;
      demands.conditions.push({ record, test, text, source: rule });
    } catch (error) {
      if (!(error instanceof Unknowable)) throw error;
      if (rule.verdict === 'reject' || rule.verdict === 'hold') demands.unknowable.push(text);
    }
  }

  step(step: Step, record: number): void {
    for (const name of step.assignments.flatMap(({ value }) => value?.reads ?? []))
      if (name.of === 'field') this.demands.loaded.add(name.field);
    for (const rule of step.rules) if (rule.each) this.rule(rule, record, step);
    const trees = step.assignments.flatMap(({ column, value }) =>
      value && step.key.includes(column) ? value.tree : [],
    );
    const fields = trees.flatMap(referencesOf).flatMap(({ target }) => (target.of === 'field' ? target : []));
    if (step.keep === 'all' || !fields.some((field) => field.record === record)) return;
    const text = `${this.kind.layout.records[record]!.name}: the key of ${step.into} (${step.key.join(', ')}) is unique`;
    this.demands.keys.push({ record, text, values: fields.map((name) => fieldTerm(name.record, name.field)) });
  }
}

export function demandsOf(kind: FileKind, tables: Tables): Demands {
  const gatherer = new Gatherer(kind, tables);
  for (const rule of kind.rules) if (rule.each && rule.record !== undefined) gatherer.rule(rule, rule.record);
  for (const step of kind.steps) if (step.source.of === 'record') gatherer.step(step, step.source.record);
  return gatherer.demands;
}
