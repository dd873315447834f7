import type * as z from 'zod';
import { FLAG, TEXT, typeOf } from '../../expression/value.ts';
import { suggestion } from '../../finding/nearest.ts';
import type { Path } from '../document.ts';
import type { Base } from '../interface/setting.ts';
import type { Field, Layout } from '../model.ts';
import { isNeeded, nameParts } from '../uses.ts';
import type { Acknowledge, Entry } from './model.ts';
import type { acknowledgeSchema } from './schema.ts';
import { fileTypes, keysOf, Terms, typed } from './terms.ts';

type Source = z.output<typeof acknowledgeSchema>;

const KEY = 'acknowledge';
const findingWords = ['message', 'expected', 'found', 'cause'].map((name) => `finding.${name}`);
const PROSE = ['file.reason', 'finding.field', ...findingWords];

const outcomeTypes = [
  ...typed(TEXT, 'file.status', 'finding.severity', 'finding.code', 'finding.record', ...PROSE),
  ...typed(typeOf('integer'), 'file.read', 'file.loaded', 'file.rejected', 'file.ignored'),
  ...typed(typeOf('integer'), 'finding.line', 'finding.column', 'finding.count'),
  ...typed(typeOf('timestamp'), 'file.received_at', 'file.judged_at'),
];

const isOfFinding = (key: string): boolean => key.startsWith('finding.');

function entriesOf(
  { document }: Base,
  terms: Terms,
  path: Path,
  fields: readonly Field[],
  texts: Readonly<Record<string, string>>,
): Entry[] {
  const names = fields.map(({ name }) => name!);
  return Object.entries(texts).flatMap(([name, text]) => {
    const field = fields.find((each) => each.name === name);
    if (!field) {
      document.report([...path, name], `the layout has no field \`${name}\` here${suggestion(name, names)}`, 'key');
      return [];
    }
    const value = terms.at([...path, name], text, field.type);
    return value
      ? { field, value, prose: field.type.kind === 'text' && keysOf(value).some((key) => PROSE.includes(key)) }
      : [];
  });
}

/** A field that the answered file's name also has takes its value. Failing that, a lone text field is that whole name. */
function fileNameOf(base: Base, terms: Terms, source: Source, layout: Layout, known: readonly string[]): Entry[] {
  const path = [KEY, 'file_name'];
  if (!layout.fileName) base.document.report([KEY, 'layout'], `the layout \`${layout.name}\` needs a \`name\``);
  const parts = nameParts(layout);
  const texts = { ...source.file_name };
  for (const { field, fallback } of parts.filter((part) => !Object.hasOwn(texts, part.field.name!))) {
    if (known.includes(`file.${field.name}`)) texts[field.name!] = `file.${field.name}`;
    else if (parts.length === 1 && field.type.kind === 'text') texts[field.name!] = 'file.name';
    else if (fallback === undefined) base.document.report(path, `\`file_name\` must give \`${field.name}\` a value`);
  }
  const entries = entriesOf(
    base,
    terms,
    path,
    parts.map(({ field }) => field),
    texts,
  );
  if (keysOf(...entries.map(({ value }) => value)).some(isOfFinding))
    base.document.report(path, "a file's name cannot read `finding`");
  return entries;
}

function recordsOf(base: Base, terms: Terms, source: Source, layout: Layout): Acknowledge['records'] {
  return Object.entries(source.records ?? {}).flatMap(([name, keys]) => {
    const path = [KEY, 'records', name];
    const record = layout.records.find((each) => each.name === name);
    if (!record) {
      const hint = suggestion(
        name,
        layout.records.map((each) => each.name),
      );
      base.document.report(path, `\`${name}\` is not a record type of ${layout.name}${hint}`, 'key');
      return [];
    }
    const unset = record.fields.filter(
      (field) => isNeeded(record, field) && !Object.hasOwn(keys?.set ?? {}, field.name!),
    );
    for (const field of unset) base.document.report(path, `\`set\` must give \`${field.name}\` a value`, 'key');
    const where = terms.at([...path, 'where'], keys?.where, FLAG);
    const entries = entriesOf(base, terms, [...path, 'set'], record.fields, keys?.set ?? {});
    return {
      name,
      where,
      entries,
      forEachFinding: keysOf(where, ...entries.map(({ value }) => value)).some(isOfFinding),
    };
  });
}

/** `answered` has the layouts of the files that the interface receives, and `from` the endpoint that they come from. */
export function compileAcknowledge(
  base: Base,
  source: Source,
  layout: Layout,
  answered: readonly Layout[],
  from: string | undefined,
): Acknowledge {
  if (answered.length === 0)
    base.document.report([KEY], 'this interface receives nothing; a sender reads `answers`', 'key');
  const to = source.to ?? from;
  if (to === undefined) base.document.report([KEY], '`to` is missing, and there is no `receive` to say where', 'key');
  const facts = [...outcomeTypes, ...fileTypes(answered)];
  const terms = new Terms(base, answered, facts);
  const fileName = fileNameOf(
    base,
    terms,
    source,
    layout,
    facts.map(([key]) => key),
  );
  const records = recordsOf(base, terms, source, layout);
  return { layout, to: to!, statuses: source.for, fileName, records, needs: terms.needs };
}
