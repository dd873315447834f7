import { wholeMatch } from '../../expression/operators/text.ts';
import { ExpressionError } from '../../expression/tree.ts';
import { isNumeric, parseValue, type Value } from '../../expression/value.ts';
import { checkDateFormat, formatWidth } from '../date-format.ts';
import type { Path } from '../document.ts';
import type { FieldType } from '../model.ts';
import type { Context, FieldDraft } from './draft.ts';
import { checkFieldKeys } from './field-keys.ts';
import type { ItemSource } from './field-schema.ts';
import { limitsOf } from './limits.ts';
import { readPicture } from './picture.ts';
import { digitsIn, isTemporal, naturalWidth, spellingOf } from './spelling.ts';
import { styledName, xmlPaths } from './xml-paths.ts';

const MAX_PRECISION = 38;

function checkPattern(pattern: string): string {
  try {
    wholeMatch(pattern);
    new RegExp(pattern, 'u');
    return pattern;
  } catch (error) {
    throw new ExpressionError(`this is not a regular expression: ${(error as Error).message.replace(/.*: /s, '')}`, 0);
  }
}

export function compilePattern(pattern: string, path: Path, { document }: Context): string {
  return document.attempt(path, () => checkPattern(pattern)) ?? '';
}

/** A field's type, spelling and place. Its expressions are compiled once every field is known. */
export function draftField(written: ItemSource, path: Path, context: Context): FieldDraft {
  const { document, source } = context;
  const fixed = source.format === 'fixed';
  const pictured = written.picture
    ? document.attempt([...path, 'picture'], () => readPicture(written.picture!, written))
    : undefined;
  const kind = written.type ?? pictured?.type ?? (written.scale ? 'decimal' : 'text');
  const defaults = written.name && !written.value ? { ...source.defaults?.all, ...source.defaults?.[kind] } : {};
  if (written.optional !== undefined) delete defaults.required;
  const item: ItemSource = { ...defaults, ...pictured, ...written };
  checkFieldKeys(written, kind, path, context);

  let spelling = spellingOf(item, kind, fixed, pictured?.signApart ?? false);
  if (isTemporal(kind) && spelling.format !== 'iso') {
    const sound = document.attempt([...path, 'format'], () => checkDateFormat(spelling.format, kind) ?? true);
    if (!sound) spelling = { ...spelling, format: 'iso' };
  }
  const given = typeof item.width === 'number' ? item.width : undefined;
  const width = fixed && item.width === undefined ? naturalWidth(item, kind, spelling, context) : given;
  if ((item.start ?? 1) - 1 + (width ?? 0) > limitsOf(source).recordBytes)
    document.report(path, 'this field ends past the longest record; if that is right, raise `max_record_size`');
  const needed = isTemporal(kind) && spelling.format !== 'iso' ? formatWidth(spelling.format) : undefined;
  if (Number(width) < Number(needed))
    document.report([...path, 'width'], `the format ${spelling.format} takes ${needed} columns; set \`format\``);
  const scale = kind === 'decimal' ? (item.scale ?? 0) : 0;
  const type: FieldType = {
    kind,
    scale,
    precision:
      item.precision ?? Math.min(width ? digitsIn(width, scale, spelling) : Math.max(18, scale + 9), MAX_PRECISION),
    size: kind === 'text' ? (item.size ?? (fixed ? undefined : given)) : undefined,
  };
  if (kind === 'decimal' && item.scale === undefined && !item.value) {
    document.report(path, 'a decimal needs `scale`, its digits after the point, or a `picture`');
  }
  if (isNumeric(type) && (type.precision > MAX_PRECISION || type.precision < scale)) {
    document.report(
      [...path, 'precision'],
      `a number has at most ${MAX_PRECISION} digits, and no fewer than its scale`,
    );
  }
  if (isNumeric(type) && fixed && spelling.align === 'left' && spelling.pad === '0') {
    document.report([...path, 'align'], "zeros after a number would change it; set `pad: ' '`");
  }
  if (item.cut && kind === 'text' && type.size === undefined && written.cut)
    document.report([...path, 'cut'], '`cut` needs a `size`');

  const valueAt = (text: string, ...at: Path): NonNullable<Value> => {
    const value = parseValue(text, type);
    if (value === undefined) document.report([...path, ...at], `\`${text}\` is not a plain ${kind}`);
    return value ?? text;
  };
  const label = item.name && styledName(item.name, source.name_style);
  const located = item.value === undefined && label;
  return {
    source: item,
    path,
    model: {
      item: 'field',
      name: item.name,
      cell: -1,
      description: item.description,
      type,
      location: {
        width: fixed ? width : undefined,
        rest: item.rest ?? false,
        redefines: item.redefines,
        columns: source.format === 'delimited' ? (item.column ?? (located ? [label] : [])) : [],
        paths:
          source.format === 'xml' ? xmlPaths(item.path ?? (located ? [label] : []), [...path, 'path'], context) : [],
        join: item.join,
      },
      spelling,
      required: item.is ? true : Boolean(item.name) && !item.optional && !item.blank && !item.required && !item.default,
      constants: item.is,
      mustBeBlank: item.blank ?? false,
      codes: item.codes?.map((code, i) => valueAt(code, 'codes', i)),
      examples: item.example?.map((example) => valueAt(example, 'example')),
      ignoreCase: item.ignore_case ?? false,
      pattern: item.pattern === undefined ? undefined : compilePattern(item.pattern, [...path, 'pattern'], context),
      cut: item.cut ?? false,
      means: Object.entries(item.means ?? {}).map(([text, value]) => [
        text,
        value === null ? null : valueAt(value, 'means', text),
      ]),
      invalid: item.invalid ?? 'reject',
      severity: item.else === 'warn' ? 'warning' : 'error',
      late: false,
      messages: {},
      sensitive: item.sensitive ?? false,
    },
  };
}
