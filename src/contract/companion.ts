// Names that are made from another file's name.
import * as z from 'zod';

export const plainName = z.string().regex(/^[^/\\]+$/, 'expected a name with no folder in it');

export const nameTemplate = (...fields: string[]) =>
  plainName
    .regex(
      new RegExp(`^([^{}]|\\{(${fields.join('|')})\\})*$`),
      `the braces may hold only ${fields.map((field) => `{${field}}`).join(', ')}`,
    )
    .regex(/\{(name|stem|id)\}/, 'expected {name} or {stem} in it, so that each file has a name of its own');

/** The name of a file that comes beside another. */
export const companionName = nameTemplate('name', 'stem', 'extension').refine(
  (text) => text !== '{name}' && text !== '{stem}.{extension}',
  "that is the file's own name",
);

/** Fills a template such as `{stem}.done` from a file's name. A `tag` goes after the file's own part of it. */
export function nameFrom(template: string, name: string, { id = 0, tag = '' } = {}): string {
  const dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length;
  const values = { name: name + tag, stem: name.slice(0, dot) + tag, extension: name.slice(dot + 1), id: String(id) };
  return template.replace(/\{(name|stem|extension|id)\}/g, (_, key: keyof typeof values) => values[key]);
}
