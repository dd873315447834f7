// A copybook does not say which of its 01 levels a record is. The VALUE clauses often show it.
import { type RecordSketch, readAllAsFirst } from '../sketch.ts';
import type { Placed } from './fields.ts';
import { storageOf } from './storage.ts';

/** The texts that a field's VALUE, or else its only level 88, gives it. */
function constantsOf({ entry, item }: Placed): string[] {
  const { holds, width } = storageOf(entry);
  if (item.when || item.keys.redefines || item.keys.start === undefined || item.keys.usage) return [];
  const values = entry.values.length ? entry.values : entry.conditions.length === 1 ? entry.conditions[0]!.values : [];
  const texts = values.map((value) => {
    if (holds === 'digits' && /^\d+$/.test(value)) return value.padStart(width, '0');
    return holds === 'text' && /^['"]/.test(value) ? value.slice(1, -1).trimEnd() : '';
  });
  return texts.every((text) => /^[ !#-&(-~]+$/.test(text) && text.length <= width) ? texts : [];
}

/** One field of each record, all at one place, whose constants differ. */
function typeFields(fields: readonly (readonly Placed[])[]): Placed[] | undefined {
  const placeOf = ({ entry, item }: Placed): string => `${item.keys.start} ${storageOf(entry).width}`;
  const marked = fields.map((own) => own.filter((field) => constantsOf(field).length > 0));
  return marked[0]!
    .map((first) => marked.flatMap((own) => own.find((field) => placeOf(field) === placeOf(first)) ?? []))
    .find((found) => {
      const constants = found.flatMap(constantsOf);
      return found.length === fields.length && new Set(constants).size === constants.length;
    });
}

/** `fields` are those of each record, in the same order. */
export function tellApart(records: readonly RecordSketch[], fields: readonly (readonly Placed[])[]): void {
  const found = typeFields(fields);
  for (const field of found ?? []) {
    const constants = constantsOf(field);
    const { name, start } = field.item.keys;
    field.item.keys = {
      name,
      start,
      width: storageOf(field.entry).width,
      is: constants.length > 1 ? constants : constants[0],
    };
    field.item.guesses.push('This value tells the record from the others.');
  }
  if (!found) readAllAsFirst(records, 'copybook');
}
