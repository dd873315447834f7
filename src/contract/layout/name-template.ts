import { ExpressionError } from '../../expression/tree.ts';
import type { NamePart, NameTemplate } from '../model.ts';
import type { Context } from './draft.ts';
import { draftField } from './field.ts';
import type { ItemSource } from './field-schema.ts';

const PART = /\{([A-Za-z]\w*)(?::([^{}=]+))?(?:=([^{}]*))?\}|\*|[^{}*]+|[{}]/g;

/** `000` is a number of three digits and `0` one of any length, `XXX` is three characters, and the rest are dates and times. */
function fieldFor(format: string | undefined): ItemSource {
  if (format === undefined) return { rest: true };
  if (format === '0') return { type: 'integer', sign: 'none', rest: true };
  if (/^0+$/.test(format)) return { picture: `9(${format.length})` };
  if (/^X+$/.test(format)) return { width: format.length };
  return { type: /H/.test(format) ? (/y/.test(format) ? 'timestamp' : 'time') : 'date', format };
}

export function compileNameTemplate(outer: Context): NameTemplate | undefined {
  const { name: text, name_case } = outer.source;
  if (text === undefined) return undefined;
  const context: Context = { ...outer, source: { format: 'fixed', records: {} } };
  return outer.document.attempt(['name'], () => {
    const seen = ['name', 'stem'];
    const parts = [...text.matchAll(PART)].map((match): string | NamePart => {
      const [part, name, format, fallback] = match;
      if (part === '{' || part === '}')
        throw new ExpressionError('expected a field such as {day:yyyyMMdd} or {sequence:000}', match.index);
      if (/[/\\]/.test(part)) throw new ExpressionError("a file's name has no folder in it", match.index);
      if (name === undefined && part !== '*') return part;
      if (name && seen.includes(name))
        throw new ExpressionError(`\`file.${name}\` already has a meaning`, match.index + 1);
      if (name) seen.push(name);
      return { field: draftField({ ...(name && { name }), ...fieldFor(format) }, ['name'], context).model, fallback };
    });
    return { text, ignoreCase: name_case === 'any', parts };
  });
}
