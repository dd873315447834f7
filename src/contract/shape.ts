// What a program may find in a record's field. The objects and their generated types both follow this.
import type { Field, Layout, RecordType } from './model.ts';
import { everyField } from './uses.ts';

/** The field as each of its record's forms has it. */
export const versionsOf = (record: RecordType, field: Field): Field[] =>
  everyField(record).filter(({ name }) => name === field.name);

function hasDefault(field: Field): boolean {
  return field.default?.node === 'literal' && field.default.value !== null;
}

/** Whether a sound record may have the field, with no value in it. */
export function mayBeEmpty(record: RecordType, field: Field): boolean {
  if (hasDefault(field)) return false;
  return versionsOf(record, field).some(
    ({ required, invalid, constants, means }) =>
      required !== true ||
      invalid !== 'reject' ||
      (constants && (constants.some((constant) => constant.trim() === '') || means.length > 0)),
  );
}

/** Whether a sound record may lack the field altogether. */
export function mayBeAbsent({ framing }: Layout, record: RecordType, field: Field): boolean {
  if (field.value || hasDefault(field)) return false;
  if (versionsOf(record, field).some(({ when }) => when)) return true;
  if (record.forms.some(({ items }) => !items.some(({ name }) => name === field.name))) return true;
  if (field.required === true || framing.format === 'fixed') return false;
  return framing.format === 'xml' || framing.header || framing.shortRecords === 'allow';
}
