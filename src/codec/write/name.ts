import type { Layout } from '../../contract/model.ts';
import { fieldNamed } from '../../contract/uses.ts';
import { parseValue, type Value } from '../../expression/value.ts';
import { Failure } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { type Batch, cellValue } from '../batch.ts';
import { readFileName, spellFileName } from '../file-name.ts';
import { Fault } from '../types/field-type.ts';

/** What the first rows say of the name, through fields that have `equals: file.…`. */
function saidByRows(layout: Layout, batch: Batch): Map<string, Value> {
  const said = new Map<string, Value>();
  for (const record of layout.records) {
    const rows = batch.rows[record.index]!;
    for (const { kind, expression, field: name } of rows.count ? record.rules : []) {
      if (kind !== 'equals' || expression.node !== 'reference' || expression.target.of !== 'file') continue;
      const { cell, type } = fieldNamed(record, name!);
      const value = cellValue(batch, rows, cell, type);
      if (value !== null && !said.has(expression.target.field)) said.set(expression.target.field, value);
    }
  }
  return said;
}

/** The name of the file to write: from `given`, else from the rows' own fields, else from a whole name that a row holds. */
export function nameFor(layout: Layout, first: Batch, given: Readonly<Record<string, string>>): string | Fault {
  const { fileName: template } = layout;
  const said = saidByRows(layout, first);
  const types = new Map(
    template?.parts.flatMap((part) =>
      typeof part === 'object' && part.field.name ? [[part.field.name, part.field.type] as const] : [],
    ),
  );
  for (const [key, text] of Object.entries(given)) {
    const type = types.get(key);
    if (!type) throw new Failure('usage', `the file's name has no field \`${key}\`${suggestion(key, types.keys())}`);
    const value = parseValue(text, type);
    if (value === undefined)
      throw new Failure('usage', `\`${key}\` in the file's name is a plain ${type.kind}, which "${text}" is not`);
    said.set(key, value);
  }
  if (!template) return new Fault('file-name', 'the layout has no `name`');

  const last = template.parts.at(-1)!;
  const extension = typeof last === 'string' ? last.slice(last.lastIndexOf('.')) : `.${last.fallback ?? ''}`;
  const old = said.get('name') ?? (said.has('stem') ? `${said.get('stem')}${extension}` : '');
  const { file } = readFileName(layout, String(old));
  return spellFileName(template, new Map([...types.keys()].map((key) => [key, said.get(key) ?? file[key]!.value])));
}
