import { dateParts } from '../contract/date-format.ts';
import type { Field, Layout, NameTemplate } from '../contract/model.ts';
import { typeOf, type Value } from '../expression/value.ts';
import type { Finding } from '../finding/finding.ts';
import type { Habits } from './dialect.ts';
import { quoted } from './judge/wording.ts';
import { openingFault } from './opening-fault.ts';
import type { Report } from './report.ts';
import { Fault } from './types/field-type.ts';
import { partPattern } from './types/temporal.ts';
import { codecs } from './types/value.ts';

const HABITS: Habits = { loose: false, padded: true, dot: 'decimal', comma: 'group', presumed: false };
const TEXT = typeOf('text');

function fieldPattern({ type, location, spelling }: Field): string {
  if (type.kind !== 'text' && type.kind !== 'integer') return dateParts(spelling.format).map(partPattern).join('');
  return `${type.kind === 'text' ? '.' : '\\d'}${location.width ? `{${location.width}}` : '*?'}`;
}

const fieldsOf = (template: NameTemplate | undefined): Field[] =>
  template?.parts.flatMap((part) => (typeof part === 'string' ? [] : [part.field])) ?? [];

/** Making a pattern takes longer than writing a small file. */
function remembered<Key extends object>(make: (key: Key) => RegExp): (key: Key) => RegExp {
  const made = new WeakMap<Key, RegExp>();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key)!;
}

/** The names that have a template's shape, with a group for each field. */
export const fileNamePattern = remembered(({ parts, ignoreCase }: NameTemplate): RegExp => {
  const pieces = parts.map((part) => (typeof part === 'string' ? partPattern(part) : `(${fieldPattern(part.field)})`));
  return new RegExp(`^${pieces.join('')}$`, ignoreCase ? 'si' : 's');
});

const wholeField = remembered((field: Field) => new RegExp(`^${fieldPattern(field)}$`));

/** The values behind `file.…`, and a finding if the name does not fit its template. Those that it lacks are null. */
export function readFileName(
  { fileName: template }: Pick<Layout, 'fileName'>,
  name: string,
): { file: Report['file']; finding?: Finding } {
  const dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length;
  const file: Record<string, Report['file'][string]> = {
    name: { type: TEXT, value: name },
    stem: { type: TEXT, value: name.slice(0, dot) },
    extension: { type: TEXT, value: name.slice(dot + 1) },
  };
  if (!template) return { file };
  const pattern = fileNamePattern(template);
  const match = pattern.exec(name);
  const otherCase = '; only its letter case differs, so rename it or set `name_case: any`';
  let cause = match ? undefined : new RegExp(pattern, 'si').test(name) ? otherCase : '';
  fieldsOf(template).forEach((field, i) => {
    const text = match?.[i + 1];
    const value =
      text === undefined ? null : field.type.kind === 'text' ? text : codecs[field.type.kind].read(text, field, HABITS);
    if (value instanceof Fault) cause = `; ${value.cause ?? `${field.name} is not valid`}`;
    if (field.name) file[field.name] = { type: field.type, value: value instanceof Fault ? null : value };
  });
  if (cause === undefined) return { file };
  const finding = openingFault('file-name', `The name ${quoted(name)} does not fit ${template.text}${cause}`, null);
  return { file, finding: { ...finding, expected: template.text, found: name } };
}

/** The name that a template gives these values, or what stands in the way. */
export function spellFileName(template: NameTemplate, values: ReadonlyMap<string, Value>): string | Fault {
  let name = '';
  for (const part of template.parts) {
    if (typeof part === 'string') {
      name += part;
      continue;
    }
    const { field, fallback = field.name ? undefined : '' } = part;
    const value = values.get(field.name ?? '') ?? null;
    const text = value === null ? fallback : codecs[field.type.kind].spell(value, field, HABITS);
    if (text === undefined) return new Fault('file-name', `nothing gives its \`${field.name}\``);
    if (text instanceof Fault || !wholeField(field).test(text))
      return new Fault('file-name', `its \`${field.name}\` does not fit`);
    if (/[/\\\p{Cc}]/u.test(text))
      return new Fault('file-name', `its \`${field.name}\` holds a slash or a control character`);
    name += text;
  }
  return /^\.*$/.test(name) ? new Fault('file-name', 'it would name a folder') : name;
}
