// Breaks a rule between fields or records, by writing a file under a layout that lacks or bends that rule.
import type { Field, Layout, LayoutExpression, RecordType, Rule } from '../../contract/model.ts';
import { fieldNamed } from '../../contract/uses.ts';
import { apply, convert } from '../../expression/compile.ts';
import { isNumeric, typeOf, type Value, type ValueType } from '../../expression/value.ts';
import { ruleText } from '../sample/conditions.ts';
import { bytesOf, type Order, type Sampler } from '../sample/sampler.ts';
import { type Break, type Made, marking } from './break.ts';

const MOST_DRAFTS = 4;
const TEXT = typeOf('text');
const INTEGER = typeOf('integer');

const constant = (value: Value, type: ValueType): LayoutExpression => ({ node: 'literal', type, value });

function withRecords(layout: Layout, change: (record: RecordType) => Partial<RecordType>): Layout {
  return { ...layout, records: layout.records.map((record) => ({ ...record, ...change(record) })) };
}

function withFields(record: RecordType, change: (field: Field) => Field): Partial<RecordType> {
  const items = record.items.map((item) => (item.item === 'field' ? change(item) : item));
  return { items, fields: items.filter((item): item is Field => item.item === 'field' && item.name !== undefined) };
}

/** Writes whatever a check or a condition in `required` would stop. */
function lenient(layout: Layout): Layout {
  const optional = (field: Field): Field => ({ ...field, required: field.required === true });
  const changed = withRecords(layout, (record) => {
    const computed = record.rules.filter(({ kind }) => kind === 'equals');
    const isKept = (field: Field): boolean => typeof field.required !== 'object' || computed.some((rule) => rule.field === field.name);
    return { ...withFields(record, (field) => (isKept(field) ? field : optional(field))), rules: computed };
  });
  return { ...changed, rules: [] };
}

/** Expressions whose values are near this one's, and wrong. */
function bent(right: LayoutExpression, { type, codes }: Field): LayoutExpression[] {
  if (codes && codes.length > 1) {
    const [one, other] = codes.map((code) => constant(code, type));
    return [apply('case', [apply('=', [right, one!]), other!, one!])];
  }
  const one = constant(1, isNumeric(type) ? type : INTEGER);
  if (isNumeric(type) || type.kind === 'date') return ['+', '-'].map((sign) => convert(apply(sign, [right, one]), type));
  if (type.kind === 'timestamp') return [apply('add_minutes', [right, one])];
  if (type.kind === 'time') return [constant(0, type)];
  if (type.kind === 'flag') return [apply('not', [right])];
  const swapped = (from: string, to: string) => apply('translate', [right, constant(from, TEXT), constant(to, TEXT)]);
  return [swapped('0123456789', '1234567890'), swapped('ACEINORSTaeinorst', 'CEINORSTAeinorsta')];
}

export function ruleBreaks(sampler: Sampler, order: Order): Break[] {
  const { layout } = sampler;
  const relaxed = lenient(layout);

  async function* written(layouts: readonly Layout[], asked: Partial<Order>): AsyncGenerator<Made> {
    let drafts = 0;
    for (const draft of sampler.drafts({ ...order, ...asked })) {
      for (const under of layouts) {
        const { bytes, report } = await bytesOf(under, draft);
        if (report.errors === 0) yield { name: draft.name, bytes };
      }
      if (++drafts === MOST_DRAFTS) return;
    }
  }

  function miscomputed(record: RecordType, rule: Rule): AsyncGenerator<Made> {
    const field = fieldNamed(record, rule.field!);
    const layouts = bent(rule.expression, field).map((expression) =>
      withRecords(relaxed, (other) => {
        if (other.index !== record.index) return {};
        const needed = (own: Field): Field => (own.name === field.name && !own.required ? { ...own, required: true } : own);
        const rules = other.rules.map((own) => (own === rule ? { ...rule, expression } : own));
        return { ...withFields(other, needed), rules };
      }),
    );
    return written(layouts, { wanted: record.index });
  }

  const check = (owner: number, rule: Rule): Break => ({
    label: [layout.records[owner]?.name ?? 'file', rule.field, rule.code].filter(Boolean).join('-'),
    rule: ruleText(layout, owner, rule),
    owns: marking(rule.code, layout.records[owner]?.name, owner < 0 ? undefined : rule.field),
    candidates: () => written([relaxed], { fault: rule, wanted: owner < 0 ? undefined : owner }),
  });
  const equals = (record: RecordType, rule: Rule): Break => ({
    ...check(record.index, rule),
    rule: ruleText(layout, record.index, { ...rule, text: `${rule.field} equals ${rule.text}` }),
    candidates: () => miscomputed(record, rule),
  });
  const required = (record: RecordType, field: Field): Break => ({
    label: `${record.name}-${field.name}-required`,
    rule: `${record.name}: ${field.name} is required when its condition holds`,
    owns: marking('required', record.name, field.name),
    candidates: () => written([relaxed], { fault: field, wanted: record.index }),
  });
  return [
    ...layout.records.flatMap((record) => [
      ...record.fields.filter((field) => typeof field.required === 'object').map((field) => required(record, field)),
      ...record.rules.map((rule) => (rule.kind === 'equals' ? equals(record, rule) : check(record.index, rule))),
    ]),
    ...layout.rules.map((rule) => check(-1, rule)),
  ];
}
