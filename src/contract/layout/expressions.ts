import { compileExpression } from '../../expression/compile.ts';
import { calleesOf, referencesOf } from '../../expression/tree.ts';
import { FLAG, INTEGER, isNumeric, type Kind, typeOf, type ValueType } from '../../expression/value.ts';
import type { Path } from '../document.ts';
import { compileMessage } from '../message.ts';
import type { Aggregate, Field, LayoutExpression, Message, RecordType, Rule } from '../model.ts';
import { fieldNamed } from '../uses.ts';
import { compileAggregate } from './aggregates.ts';
import { type Context, type FieldDraft, type ItemDraft, isField, type RecordDraft, type RepeatDraft } from './draft.ts';
import type { RuleSource } from './field-schema.ts';
import { layoutScope, type Names, type Standpoint } from './scope.ts';

/** Compiles the expressions of a layout whose fields and structure are known. */
export class Expressions {
  readonly aggregates: Aggregate[] = [];
  private readonly names: Names;
  private readonly context: Context;
  /** Derived fields whose type is not known yet. */
  private readonly pending: Set<Field>;

  constructor(records: readonly RecordDraft[], names: Names, context: Context) {
    this.names = names;
    this.context = context;
    this.pending = new Set(
      records.flatMap(({ items }) =>
        items
          .filter(isField)
          .filter(({ source }) => source.value !== undefined)
          .map(({ model }) => model),
      ),
    );
  }

  private judging(owner: number): Standpoint {
    return {
      owner,
      unready: (field, record) => {
        if (this.pending.has(field)) return 'is derived further down; move it above this field';
        return field.late && field.value && record.index !== owner && owner >= 0
          ? 'is not known until its group closes'
          : undefined;
      },
      aggregate: (syntax) => compileAggregate(syntax, owner, this.names, this.aggregates),
    };
  }

  /** For `when`, widths and counts, which see only what has been read so far. */
  private steering(record: RecordDraft, earlier: readonly ItemDraft[]): Standpoint {
    const unready = (field: Field, { index }: RecordType): string | undefined => {
      if (field.value || this.pending.has(field)) return 'is derived, so it cannot steer reading';
      return index === record.model.index && !earlier.some(({ source }) => source.name === field.name)
        ? 'has not been read yet at this point'
        : undefined;
    };
    return { owner: record.model.index, steering: true, unready };
  }

  private compile(
    text: string | undefined,
    path: Path,
    standpoint: Standpoint,
    type?: ValueType,
  ): LayoutExpression | undefined {
    if (text === undefined) return undefined;
    const { document } = this.context;
    const expression = document.attempt(path, () => compileExpression(text, layoutScope(this.names, standpoint), type));
    const [own] = standpoint.steering ? calleesOf(expression) : [];
    if (own) document.report(path, `\`${own.name}\` is a function of your own, so it cannot steer reading`);
    return expression;
  }

  private message(text: string | undefined, path: Path, owner: number): Message | undefined {
    if (text === undefined) return undefined;
    const scope = layoutScope(this.names, this.judging(owner));
    return this.context.document.attempt(path, () =>
      compileMessage(text, (source) => compileExpression(source, scope)),
    );
  }

  private isLate(expression: LayoutExpression, owner: number): boolean {
    return referencesOf(expression).some(({ target }) => {
      if (target.of === 'aggregate') return this.aggregates[target.index]!.timing !== 'now';
      return (
        target.of === 'field' &&
        target.record === owner &&
        this.names.records[owner]!.fields.some(({ name, late }) => late && name === target.field)
      );
    });
  }

  private isSensitive(expression: LayoutExpression | undefined): boolean {
    return referencesOf(expression).some(({ target }) => {
      if (target.of === 'field' || target.of === 'previous')
        return fieldNamed(this.names.records[target.record]!, target.field).sensitive;
      const total = target.of === 'aggregate' ? this.aggregates[target.index]! : undefined;
      return total !== undefined && total.name !== 'count' && total.feeds.some(({ value }) => this.isSensitive(value));
    });
  }

  /** For expressions that must be worked out as soon as their record is read. */
  private early(text: string | undefined, path: Path, owner: number, type: ValueType): LayoutExpression | undefined {
    const expression = this.compile(text, path, this.judging(owner), type);
    if (expression && this.isLate(expression, owner))
      this.context.document.report(path, 'this is not known until its group closes');
    return expression;
  }

  rule(source: RuleSource, path: Path, owner: number, key = 'check'): Rule[] {
    const expression = this.compile(source.check, [...path, key], this.judging(owner), FLAG);
    if (!expression) return [];
    const own = referencesOf(expression).flatMap(({ target }) =>
      target.of === 'field' && target.record === owner ? [target.field] : [],
    );
    if (source.field) this.compile(`"${source.field}"`, [...path, 'field'], this.judging(owner));
    const severity = source.else === 'warn' ? 'warning' : 'error';
    const message = this.message(source.message, [...path, 'message'], owner);
    return [
      {
        kind: 'check',
        code: 'check',
        expression,
        text: source.check,
        field: source.field ?? own[0],
        severity,
        message,
        late: this.isLate(expression, owner),
      },
    ];
  }

  private equals({ model, source, path }: FieldDraft, text: string, owner: number): Rule[] {
    const expression = this.compile(
      text,
      [...path, 'equals'],
      this.judging(owner),
      typeOf(model.type.kind, model.type.scale),
    );
    if (!expression) return [];
    const total = referencesOf(expression).some(({ target }) => target.of === 'aggregate');
    model.late = this.isLate(expression, owner);
    return [
      {
        kind: 'equals',
        code: total ? 'total' : 'mismatch',
        expression,
        text,
        field: source.name,
        severity: model.severity,
        late: model.late,
      },
    ];
  }

  /** First, since a derived field's type comes from its expression. */
  derive({ model: record, items }: RecordDraft): void {
    for (const { model, source, path } of items.filter(isField).filter((item) => this.pending.has(item.model))) {
      const declared =
        source.type && (source.type !== 'decimal' || source.scale !== undefined)
          ? typeOf(source.type, model.type.scale)
          : undefined;
      const value = this.compile(source.value, [...path, 'value'], this.judging(record.index), declared);
      this.pending.delete(model);
      if (!value) continue;
      const { kind, scale } = value.type;
      model.type = {
        kind: kind === 'null' ? 'text' : (kind as Kind),
        scale,
        precision: source.precision ?? (isNumeric(value.type) && scale ? 38 : 18),
      };
      model.value = value;
      model.late = this.isLate(value, record.index);
      model.sensitive ||= this.isSensitive(value);
    }
  }

  private field(field: FieldDraft, record: RecordDraft, earlier: readonly ItemDraft[]): void {
    const { model, source, path } = field;
    const owner = record.model.index;
    const steering = this.steering(record, earlier);
    model.when = this.compile(source.when, [...path, 'when'], steering, FLAG);
    if (typeof source.width === 'string')
      model.location.width = this.compile(source.width, [...path, 'width'], steering, INTEGER);
    model.default = this.early(source.default, [...path, 'default'], owner, typeOf(model.type.kind, model.type.scale));
    model.sensitive ||= this.isSensitive(model.default);
    const required = this.early(source.required, [...path, 'required'], owner, FLAG);
    if (required) model.required = required.node === 'literal' ? required.value === true : required;
    const texts = typeof source.message === 'string' ? { any: source.message } : (source.message ?? {});
    model.messages = Object.fromEntries(
      Object.entries(texts).map(([code, text]) => [code, this.message(text, [...path, 'message', code], owner)]),
    );
  }

  private repeat({ model, source, path }: RepeatDraft, record: RecordDraft, earlier: readonly ItemDraft[]): Rule[] {
    const steering = this.steering(record, earlier);
    const child = this.names.records[model.record]!.name;
    model.when = this.compile(source.when, [...path, 'when'], steering, FLAG);
    if (source.repeat !== 'rest') model.count = this.compile(source.repeat, [...path, 'repeat'], steering, INTEGER);
    if (!source.record) return [];
    const bound = (test: string, words: string, code: Rule['code']): Rule[] =>
      this.rule(
        {
          check: `count("${child}") ${test}`,
          message: `${record.model.name} ${words} ${child}, and has {count("${child}")}`,
        },
        path,
        record.model.index,
        'record',
      ).map((rule) => ({ ...rule, code }));
    return [
      ...(model.min ? bound(`>= ${model.min}`, `needs at least ${model.min}`, 'missing-record') : []),
      ...(model.max ? bound(`<= ${model.max}`, `may have at most ${model.max}`, 'misplaced-record') : []),
    ];
  }

  record(record: RecordDraft): void {
    const { model, source, path, items } = record;
    const owner = model.index;
    const fields = items.filter(isField);
    model.when = this.compile(source.when, [...path, 'when'], this.steering(record, []), FLAG);
    const equals = fields.flatMap((field) =>
      field.source.equals === undefined ? [] : this.equals(field, field.source.equals, owner),
    );
    const checks = items.flatMap((item, i) => {
      if (!isField(item)) return this.repeat(item, record, items.slice(0, i));
      this.field(item, record, items.slice(0, i));
      const { check, name: field, else: severity } = item.source;
      return check === undefined ? [] : this.rule({ check, field, else: severity }, item.path, owner);
    });
    for (const form of record.forms)
      for (const [i, field] of form.items.entries()) this.field(field, record, form.items.slice(0, i));
    model.rules = [
      ...equals,
      ...checks,
      ...(source.rules ?? []).flatMap((rule, i) => this.rule(rule, [...path, 'rules', i], owner)),
    ];

    const late = this.aggregates.filter((aggregate) => aggregate.owner === owner && aggregate.timing !== 'now');
    if (new Set(late.map(({ groups }) => groups.join())).size > 1)
      this.context.document.report(path, `the totals of \`${model.name}\` wait for different groups`);
  }
}
