// The typed values that an action or a report takes.
import * as z from 'zod';
import { absolute, type Exact } from '../expression/exact.ts';
import { isNumeric, parseValue, typeOf, type Value, type ValueType, valueText } from '../expression/value.ts';
import { suggestion } from '../finding/nearest.ts';
import { type BoundSql, compileSql } from './bound-sql.ts';
import type { Document, Path } from './document.ts';
import { text } from './scalars.ts';

const kind = z.enum(['text', 'integer', 'decimal', 'date', 'time', 'timestamp', 'flag']);
const query = z.strictObject({ sql: z.string().describe('A query, which may bind earlier parameters as `:NAME`.') });

const keys = z.strictObject({
  type: kind
    .optional()
    .describe('`text` unless set. Dates and times are written in ISO form, and a flag as `true` or `false`.'),
  scale: z
    .int()
    .min(0)
    .max(18)
    .optional()
    .describe("A decimal's digits after the point. A value with more is refused, and never rounded."),
  label: z.string().optional().describe('Its name on a form.'),
  description: z.string().optional().describe('Its help on a form.'),
  optional: z
    .boolean()
    .optional()
    .describe(
      'Whether it may be left out, and is then null. `note=` is empty text, which differs from null; for other types it means left out.',
    ),
  list: z
    .boolean()
    .optional()
    .describe('Whether it takes several values: `jobs=J2,J1`, or `jobs=J2 jobs=J1`. `\\,` is a comma inside one.'),
  default: z
    .union([text, query])
    .optional()
    .describe("Its value if it is left out: a value, `today` or `yesterday` for a date, or a query's first value."),
  choices: z
    .union([z.array(text).min(1), query])
    .optional()
    .describe('The only values that it takes. A query gives each value and, in a second column, its label.'),
  min: text.optional().describe('The least number, date or time.'),
  max: text.optional().describe('The greatest number, date or time.'),
  sensitive: z
    .boolean()
    .optional()
    .describe('Masks it in messages and the audit trail, and from viewers in the columns that steps fill from it.'),
});

export const parametersSchema = z
  .record(z.string().regex(/^[a-z]\w{0,62}$/i, 'expected letters, digits and _'), z.union([kind, keys]))
  .default({})
  .describe('The values that it takes. `job: text` is short for `job: { type: text }`.');

export interface Parameter {
  readonly name: string;
  readonly label: string;
  readonly description?: string;
  readonly type: ValueType;
  readonly optional: boolean;
  readonly list?: boolean;
  readonly default?: string | BoundSql;
  readonly choices?: { readonly values: readonly string[] } | { readonly sql: BoundSql };
  readonly min?: Exact;
  readonly max?: Exact;
  readonly sensitive?: boolean;
}

/** Days from today. */
export const RELATIVE_DAYS: ReadonlyMap<string, number> = new Map([
  ['today', 0],
  ['yesterday', -1],
]);

/** `org_unit` as `Org unit`. */
export const labelOf = (name: string): string =>
  name
    .replace(/[_-]+/g, ' ')
    .trim()
    .replace(/^./, (letter) => letter.toUpperCase());

/** A list's items. `\,` is a comma inside one. */
export const itemsOf = (text: string): string[] =>
  text.split(/(?<!\\),/).map((item) => item.replaceAll('\\,', ',').trim());

function formOf({ kind, scale }: ValueType): string {
  const forms: Readonly<Record<string, string>> = {
    integer: 'a whole number of up to 18 digits',
    decimal: `a number with at most ${scale} decimals`,
    date: 'a real date, such as 2027-03-01',
    time: 'a time, such as 07:30',
    timestamp: 'a date and time, such as 2027-03-01T07:30',
    flag: 'true or false',
  };
  return forms[kind] ?? 'text with no zero byte';
}

/** One value or item, or else what it should have been. */
export function readValue(
  { type, min, max }: Pick<Parameter, 'type' | 'min' | 'max'>,
  text: string,
): { readonly value: NonNullable<Value> } | { readonly expected: string } {
  const value = text.includes('\0') ? undefined : parseValue(type.kind === 'text' ? text : text.trim(), type);
  const limit = 10n ** (type.kind === 'integer' ? 18n : 38n);
  if (value === undefined || (isNumeric(type) && absolute(value as Exact) >= limit)) return { expected: formOf(type) };
  const limitText = (bound: Exact): string => valueText(bound, type).replace(/\.0+$/, '');
  if (min !== undefined && (value as Exact) < min) return { expected: `${limitText(min)} or more` };
  if (max !== undefined && (value as Exact) > max) return { expected: `${limitText(max)} or less` };
  return { value };
}

function compileParameter(
  document: Document,
  name: string,
  source: z.output<typeof keys>,
  earlier: readonly string[],
): Parameter {
  const path = ['parameters', name];
  const type = typeOf(source.type ?? 'text', source.type === 'decimal' ? (source.scale ?? 0) : 0);
  if ((type.kind === 'decimal') !== (source.scale !== undefined))
    document.report([...path, 'scale'], 'a decimal needs a `scale`, and no other type has one');
  const read = (at: Path, text: string, limits = {}): NonNullable<Value> | undefined => {
    const found = readValue({ type, ...limits }, text);
    return 'value' in found ? found.value : void document.report([...path, ...at], `expected ${found.expected}`);
  };
  const [min, max] = (['min', 'max'] as const).map((key) => {
    if (source[key] === undefined) return undefined;
    if (type.kind !== 'text' && type.kind !== 'flag') return read([key], source[key]) as Exact | undefined;
    return void document.report([...path, key], `\`${key}\` is for a number, a date or a time`, 'key');
  });
  const plain = (at: Path, text: string): string => valueText(read(at, text, { min, max }) ?? text, type);
  const sql = (key: string, given: { readonly sql: string }): BoundSql =>
    compileSql(document, [...path, key, 'sql'], given.sql, earlier);

  const choices: Parameter['choices'] = Array.isArray(source.choices)
    ? { values: source.choices.map((choice, at) => plain(['choices', at], choice)) }
    : source.choices && { sql: sql('choices', source.choices) };
  const usual = typeof source.default === 'object' ? sql('default', source.default) : source.default;
  if (typeof usual === 'string' && !(type.kind === 'date' && RELATIVE_DAYS.has(usual))) {
    for (const item of (source.list ? itemsOf(usual) : [usual]).map((each) => plain(['default'], each))) {
      if (choices && 'values' in choices && !choices.values.includes(item))
        document.report([...path, 'default'], `\`${item}\` is not a choice${suggestion(item, choices.values)}`);
    }
  }
  const { label = labelOf(name), description, optional = false, list, sensitive } = source;
  return { name, label, description, type, optional, list, default: usual, choices, min, max, sensitive };
}

export function compileParameters(document: Document, sources: z.output<typeof parametersSchema>): Parameter[] {
  const names = Object.keys(sources);
  return Object.entries(sources).map(([name, source], at) =>
    compileParameter(document, name, typeof source === 'string' ? { type: source } : source, names.slice(0, at)),
  );
}
