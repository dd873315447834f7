// Layouts that let the writer make what the true one would refuse.
import type { Field, Layout, LayoutExpression, RecordType, Rule } from '../../contract/model.ts';
import { fieldNamed, isComputed } from '../../contract/uses.ts';
import { apply, convert } from '../../expression/compile.ts';
import { isNumeric, typeOf, type Value, type ValueType } from '../../expression/value.ts';

const TEXT = typeOf('text');
const INTEGER = typeOf('integer');

const constant = (value: Value, type: ValueType): LayoutExpression => ({ node: 'literal', type, value });

function withFields(layout: Layout, change: (field: Field, record: RecordType) => Field): Layout {
  const records = layout.records.map((record) => {
    const items = record.items.map((item) => (item.item === 'field' && item.name ? change(item, record) : item));
    return {
      ...record,
      items,
      fields: items.filter((item): item is Field => item.item === 'field' && item.name !== undefined),
    };
  });
  return { ...layout, records };
}

/** It writes optional totals too, so that there is one to spoil. */
export const withEveryTotal = (layout: Layout): Layout =>
  withFields(layout, (field, record) =>
    !field.required &&
    !field.value &&
    isComputed(record, field) &&
    record.rules.some(({ code, field: name }) => code === 'total' && name === field.name)
      ? { ...field, required: true }
      : field,
  );

/** It works out all that the true one does, and judges nothing else. */
export function lenient(layout: Layout): Layout {
  const { records } = withFields(withEveryTotal(layout), (field, record) => ({
    ...field,
    codes: undefined,
    pattern: undefined,
    required: isComputed(record, field) && !field.value ? field.required : false,
  }));
  return {
    ...layout,
    rules: [],
    records: records.map((record) => ({ ...record, rules: record.rules.filter(({ kind }) => kind === 'equals') })),
  };
}

/** Expressions whose values are near this one's, and wrong. */
function bent(right: LayoutExpression, { type }: Field): LayoutExpression[] {
  const one = constant(1, isNumeric(type) ? type : INTEGER);
  if (isNumeric(type) || type.kind === 'date')
    return ['+', '-'].map((sign) => convert(apply(sign, [right, one]), type));
  if (type.kind === 'timestamp') return [apply('add_minutes', [right, one])];
  if (type.kind === 'time') return [constant(0, type)];
  if (type.kind === 'flag') return [apply('not', [right])];
  const swapped = (from: string, to: string) => apply('translate', [right, constant(from, TEXT), constant(to, TEXT)]);
  return [swapped('0123456789', '1234567890'), swapped('ACEINORSTaeinorst', 'CEINORSTAeinorsta')];
}

/** Layouts that get one `equals` wrong, and work out from that wrong value whatever rests on it. */
export function miscomputing(layout: Layout, type: number, rule: Rule): Layout[] {
  const record = layout.records[type]!;
  return bent(rule.expression, fieldNamed(record, rule.field!)).map((expression) => {
    const rules = record.rules.map((own) => (own === rule ? { ...rule, expression } : own));
    return { ...layout, records: layout.records.with(type, { ...record, rules }) };
  });
}
