// Which expressions a layout holds, sorted by the stage of the codec that works them out.
import { calleesOf, referencesOf } from '../expression/tree.ts';
import type { Field, Layout, LayoutExpression, Message, NamePart, RecordType, Rule, Target } from './model.ts';

const isExpression = (part: unknown): part is LayoutExpression =>
  typeof part === 'object' && part !== null && 'node' in part;
const inMessage = (message: Message | undefined): LayoutExpression[] => message?.filter(isExpression) ?? [];
const inRule = (rule: Rule): LayoutExpression[] => [rule.expression, ...inMessage(rule.message)];

export const targetsOf = (expressions: readonly (LayoutExpression | undefined)[]): Target[] =>
  expressions.flatMap(referencesOf).map(({ target }) => target);

/** Every field of a type, with its constants, fillers and other forms. */
export function everyField(record: RecordType): Field[] {
  return [...record.items, ...record.forms.flatMap((form) => form.items)].filter((item) => item.item === 'field');
}

/** Those that steer reading: which type a record has, which fields it has, how wide and how many. */
export function steeringExpressions(record: RecordType): LayoutExpression[] {
  const items = [...record.items, ...record.forms.flatMap((form) => form.items)];
  return [
    record.when,
    ...items.flatMap((item) => [item.when, item.item === 'field' ? item.location.width : item.count]),
  ].filter(isExpression);
}

export function judgingExpressions({
  records,
  rules,
  aggregates,
}: Pick<Layout, 'records' | 'rules' | 'aggregates'>): LayoutExpression[] {
  const fields = records.flatMap(everyField);
  return [
    ...fields.flatMap((field) => [
      field.required,
      field.default,
      field.value,
      ...Object.values(field.messages).flatMap(inMessage),
    ]),
    ...[...rules, ...records.flatMap((record) => record.rules)].flatMap(inRule),
    ...aggregates.flatMap(({ feeds }) => feeds.flatMap(({ value, filter }) => [value, filter])),
  ].filter(isExpression);
}

/** Whether it calls any of the user's own functions, which no other thread or process has. */
export const callsFunctions = (layout: Layout): boolean =>
  [...judgingExpressions(layout), ...layout.records.flatMap(steeringExpressions)].some(
    (expression) => calleesOf(expression).length > 0,
  );

/** The fields of the file's name, less each `*`. */
export const nameParts = ({ fileName }: Pick<Layout, 'fileName'>): NamePart[] =>
  (fileName?.parts ?? []).filter((part) => typeof part === 'object').filter(({ field }) => field.name);

export function fieldNamed(record: RecordType, name: string): Field {
  return record.fields.find((field) => field.name === name)!;
}

/** Whether the layout works out the field's value when it is written. */
export const isComputed = (record: RecordType, field: Field): boolean =>
  Boolean(field.constants || field.value) ||
  record.rules.some((rule) => rule.kind === 'equals' && rule.field === field.name);

/** Whether a row that is to be written must give the field a value. */
export const isNeeded = (record: RecordType, field: Field): boolean =>
  field.required === true && !isComputed(record, field) && !field.when && !field.location.redefines;
