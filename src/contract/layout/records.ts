import { suggestion } from '../../finding/nearest.ts';
import type { Path } from '../document.ts';
import { type Context, type FieldDraft, type ItemDraft, isField, type RecordDraft } from './draft.ts';
import { compilePattern, draftField } from './field.ts';
import { checkRepeatKeys } from './field-keys.ts';
import type { ItemSource } from './field-schema.ts';
import type { RecordSource } from './schema.ts';
import { styledName, xmlPaths } from './xml-paths.ts';

/** These stand before a dot in expressions. */
const RESERVED = ['file', 'previous'];

function draftForms(record: RecordDraft, written: readonly ItemSource[], context: Context): void {
  const { document, source } = context;
  const fields = record.items.filter(isField);
  record.source.forms?.forEach((form, f) => {
    const path = [...record.path, 'forms', f];
    if (source.format !== 'fixed' || fields.length < record.items.length) {
      document.report(path, '`forms` is for fixed-width records without repeats');
      return;
    }
    form.fields.forEach(({ name = '' }, i) => {
      const names = record.model.fields.map((field) => field.name!);
      if (!names.includes(name))
        document.report([...path, 'fields', i], `no field is named \`${name}\`${suggestion(name, names)}`);
    });
    const items = fields.map((field, at): FieldDraft => {
      const i = form.fields.findIndex(({ name }) => name !== undefined && name === field.model.name);
      const draft = draftField(
        { ...written[at], ...form.fields[i] },
        i < 0 ? field.path : [...path, 'fields', i],
        context,
      );
      const { kind, scale } = field.model.type;
      if (draft.model.type.kind !== kind || draft.model.type.scale !== scale)
        document.report(draft.path, "a form cannot change a field's type");
      draft.model.type = field.model.type;
      return draft;
    });
    const pattern = compilePattern(form.pattern, [...path, 'pattern'], context);
    record.forms.push({ model: { pattern, items: items.map((item) => item.model) }, items });
  });
}

/** A second reading of a field, as plain text. The layout's `defaults` could change that text, so they are left out. */
function sentTextOf({ source, path }: ItemDraft, context: Context): FieldDraft[] {
  const { name, when, as_sent } = source;
  if (!as_sent || !name) return [];
  const keys = { name: `${name}_as_sent`, redefines: name, optional: true, ...(when && { when }) };
  const draft = draftField(keys, path, { ...context, source: { ...context.source, defaults: undefined } });
  draft.model.asSent = true;
  return [draft];
}

/** Every sound `include` has been replaced by now. */
function refuseInclude(item: ItemSource, path: Path, { document, source }: Context): void {
  const [name, sets] = [item.include!, Object.keys(source.field_sets ?? {})];
  let reason = `the field set \`${name}\` includes itself`;
  if (!sets.includes(name)) reason = `no field set is named \`${name}\`${suggestion(name, sets)}`;
  else if (Object.keys(item).length > 1) reason = '`include` stands alone, with no other key';
  document.report([...path, 'include'], reason);
  document.finish();
}

/** Every record type, each followed by its repeats. */
export function draftRecords(context: Context): RecordDraft[] {
  const { document, source } = context;
  const records: RecordDraft[] = [];

  function draftItem(item: ItemSource, path: Path, parent: number): ItemDraft {
    if (item.include !== undefined) refuseInclude(item, path, context);
    if (item.repeat === undefined && item.record === undefined) return draftField(item, path, context);
    checkRepeatKeys(item, path, context);
    const { name = 'repeat', description, fields = [], rules, max, min = 0, reserved = false } = item;
    const record = item.record
      ? -1
      : draftRecord(name, { description, fields, rules }, path, [...path, 'fields'], parent);
    return { model: { item: 'repeat', record, max, min, reserved }, source: item, path };
  }

  function draftRecord(name: string, record: RecordSource, path: Path, fieldsPath: Path, repeatOf?: number): number {
    if (RESERVED.includes(name) || records.some((other) => other.model.name === name)) {
      document.report(path, `the name \`${name}\` is taken; give this record type another`, 'key');
    }
    const xml = source.format === 'xml';
    for (const key of xml ? (['when', 'otherwise'] as const) : (['path'] as const)) {
      if (record[key] !== undefined)
        document.report([...path, key], `\`${key}\` is not for ${source.format} records`, 'key');
    }
    const index = records.length;
    const paths = xml ? xmlPaths(record.path ?? [styledName(name, source.name_style)], [...path, 'path'], context) : [];
    if (paths.some(({ steps, attribute, readsName }) => !steps.length || attribute || readsName)) {
      document.report([...path, 'path'], "a record's path ends at an element below its parent's");
    }
    const { description, otherwise = false } = record;
    const empty = { items: [], fields: [], ruleCells: 0, rules: [], identifiers: [], forms: [] };
    const draft: RecordDraft = {
      model: { index, name, description, otherwise, repeatOf, paths, ...empty },
      source: record,
      path,
      items: [],
      forms: [],
    };
    records.push(draft);
    const written = record.fields.map((item, i) => draftItem(item, [...fieldsPath, i], index));
    draft.items.push(...written.flatMap((item) => [item, ...sentTextOf(item, context)]));

    const named = draft.items.filter(isField).filter((field) => field.model.name);
    named.forEach((field, i) => {
      const same = (other: FieldDraft): boolean => other.model.name!.toLowerCase() === field.model.name!.toLowerCase();
      if (named.findIndex(same) < i)
        document.report([...field.path, 'name'], `\`${name}\` already has a field \`${field.model.name}\``);
    });
    draft.model.items = draft.items.map((item) => item.model);
    draft.model.fields = named.map((field) => field.model);
    draftForms(draft, record.fields, context);
    draft.model.forms = draft.forms.map((form) => form.model);
    return index;
  }

  for (const [name, record] of Object.entries(source.records)) {
    const path = ['records', name];
    if (Array.isArray(record)) draftRecord(name, { fields: record }, path, path);
    else draftRecord(name, record, path, [...path, 'fields']);
  }
  if (records.length === 0) document.report(['records'], 'a layout needs at least one record type');

  const names = records.map((record) => record.model.name);
  for (const item of records.flatMap((record) => record.items)) {
    const { record } = item.source;
    if (isField(item) || record === undefined) continue;
    item.model.record = names.indexOf(record);
    if (item.model.record < 0)
      document.report([...item.path, 'record'], `unknown record type \`${record}\`${suggestion(record, names)}`);
  }
  return records;
}
