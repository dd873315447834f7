// Breaks a rule between fields or records.
import type { Field, RecordType, Rule } from '../../contract/model.ts';
import { fieldNamed } from '../../contract/uses.ts';
import { ruleText } from '../sample/conditions.ts';
import { fits, type Known, stepped } from '../sample/values.ts';
import { miscomputing } from './bent-layouts.ts';
import { type Break, type Made, marking } from './break.ts';
import { overwritten, spelt } from './fields.ts';
import type { Workshop } from './workshop.ts';

function othersThan(value: Known, field: Field): Known[] {
  const near = field.codes ?? [1, -1].flatMap((steps) => stepped(value, steps, field.type.kind) ?? []);
  return near.filter((other) => other !== value && fits(field, other)).slice(0, 3);
}

/** A wrong value is first written over the right one. If something rests on it, the file is written afresh. */
async function* miscomputed(workshop: Workshop, record: RecordType, rule: Rule): AsyncGenerator<Made> {
  const { layout } = workshop;
  const field = fieldNamed(record, rule.field!);
  const texts = (value: Known) => othersThan(value, field).flatMap((other) => spelt(layout, field, other));
  yield* overwritten(workshop, record, field, texts);
  yield* workshop.written(miscomputing(workshop.lenient, record.index, rule), { wanted: record.index, filled: field });
}

export function ruleBreaks(workshop: Workshop): Break[] {
  const { layout, lenient } = workshop;
  const check = (owner: number, rule: Rule): Break => ({
    label: [layout.records[owner]?.name ?? 'file', rule.field, rule.code].filter(Boolean).join('-'),
    rule: ruleText(layout, owner, rule),
    owns: marking(rule.code, layout.records[owner]?.name, owner < 0 ? undefined : rule.field),
    candidates: () => workshop.written([lenient], { fault: rule, wanted: owner < 0 ? undefined : owner }),
  });
  const equals = (record: RecordType, rule: Rule): Break => ({
    ...check(record.index, rule),
    rule: ruleText(layout, record.index, { ...rule, text: `${rule.field} equals ${rule.text}` }),
    candidates: () => miscomputed(workshop, record, rule),
  });
  const required = (record: RecordType, field: Field): Break => ({
    label: `${record.name}-${field.name}-required`,
    rule: `${record.name}: ${field.name} is required when its condition holds`,
    owns: marking('required', record.name, field.name),
    candidates: () => workshop.written([lenient], { fault: field, wanted: record.index }),
  });
  return [
    ...layout.records.flatMap((record) => [
      ...record.fields.filter((field) => typeof field.required === 'object').map((field) => required(record, field)),
      ...record.rules.map((rule) => (rule.kind === 'equals' ? equals(record, rule) : check(record.index, rule))),
    ]),
    ...layout.rules.map((rule) => check(-1, rule)),
  ];
}
