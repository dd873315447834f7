import * as z from 'zod';
import { oneOrMore, positive, text } from '../scalars.ts';
import { item, kinds, name, rule, spellingKeys } from './field-schema.ts';
import { functionKeys } from './functions.ts';
import { limitKeys } from './limits.ts';

const mark = text.refine((value) => /^[^\r\n]+$/.test(value), 'expected one or more characters on one line');
const character = text.refine((value) => /^[!-~]$/.test(value), 'expected one ASCII character');
const items = z.array(item);

const record = z.strictObject({
  description: text.optional(),
  fields: items,
  rules: z.array(rule).optional(),
  when: text.optional().describe("Chooses this type by a condition on other records, or on the file's name."),
  otherwise: z
    .boolean()
    .optional()
    .describe('Takes the records that fit no other type that it overlaps. Several are tried in order.'),
  forms: z
    .array(
      z.strictObject({
        pattern: text.describe('Matches the whole record.'),
        fields: items.describe('The fields that differ.'),
      }),
    )
    .optional()
    .describe("Fixed width: other shapes that are read when a record's length is not its own. They are never written."),
  path: oneOrMore(text)
    .optional()
    .describe("XML: the path to the record's element, from its parent's or from the root."),
});

const unknown = z.enum(['reject', 'warn', 'ignore']);

/** Keys that only one format has. */
export const formatKeys = {
  fixed: {
    widths: z.enum(['bytes', 'characters']).describe('What widths count. Bytes unless set.'),
    record_length: positive.describe('The length of every record. Shorter ones are filled with blanks.'),
    length_prefix: z
      .union([
        z.literal('rdw'),
        z.strictObject({
          form: z.enum(['big-endian', 'little-endian', 'digits']),
          width: positive.refine((width) => width <= 6, 'expected at most 6'),
          includes_itself: z.boolean().optional(),
        }),
      ])
      .describe('Each record follows its length. `rdw` is the record descriptor word of z/OS.'),
    filler: z
      .strictObject({ character, block: positive })
      .describe('Records of one character pad the file to a multiple of `block`.'),
    extra: z.enum(['reject', 'ignore']).describe('What bytes after the last field do. Blanks are always harmless.'),
  },
  delimited: {
    separator: mark.describe('A comma unless set. With a header row, a semicolon, tab or bar is recognised too.'),
    quote: z.union([character, z.null()]).describe('A double quote unless set; null for none.'),
    bare_quotes: z.enum(['reject', 'keep']).describe('What a quote inside an unquoted cell does.'),
    quoted_empty: z.enum(['empty', 'text']).describe('Whether "" is an empty cell, or text of no length.'),
    header: z
      .boolean()
      .describe('A row names the columns. On where there is one record type and it has no constant or repeat.'),
    unknown_columns: unknown.describe('What a column that the layout lacks does. `warn` unless set.'),
    short_records: z
      .enum(['reject', 'allow'])
      .describe('Whether a record may stop before its last optional cells, or end in extra empty ones.'),
    blank_lines: z.enum(['reject', 'ignore']).describe('What an empty row between records does. `ignore` unless set.'),
    terminator: character.describe('Ends a record, so that one line can hold several.'),
    continuation: mark.describe('The first cell of a record that carries on the one before.'),
    sheet: text.describe('The sheet to read from an .xlsx file that has several.'),
    date_order: z.enum(['day-first', 'month-first']).describe('How to read a date such as 03/04/2026.'),
    ...limitKeys.delimited,
  },
  xml: {
    namespace: oneOrMore(text).describe('The namespace of unprefixed names, or several. Unless set, any will do.'),
    namespaces: z.record(name, oneOrMore(text)).describe('Namespaces by the prefix that paths use.'),
    unknown_elements: unknown.describe('What an element that the layout does not map does. `warn` unless set.'),
    ordered: z.boolean().describe('Elements must come in the order of their fields.'),
    xsd: text.describe('An XSD file, beside the layout, that documents must also satisfy.'),
    ...limitKeys.xml,
  },
};

const optional = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).partial().shape;

export const layoutSchema = z.strictObject({
  format: z.enum(['fixed', 'delimited', 'xml']),
  records: z.record(name, z.union([items, record])).describe("Each record type's fields, in order."),
  ...optional({
    description: text,
    extends: text.describe('A built-in format or another layout. This one then gives only what differs.'),
    encoding: text.describe('utf-8 unless set. Also ascii, windows-1252, cp932, cp037 (EBCDIC) and many more.'),
    name: text.describe("The file's name, such as pf{trading_date:yyyyMMdd}{sequence:000}.pay."),
    name_case: z.enum(['exact', 'any']).describe("Whether letter case counts in the file's name."),
    structure: text.describe('The order of records, such as header (batch entry* total)+ trailer.'),
    families: z
      .record(name, z.array(name).min(1))
      .describe('Names for sets of record types, for `structure` and expressions.'),
    field_sets: z.record(name, items).describe('Runs of fields that several records share, for `include`.'),
    defaults: z
      .partialRecord(z.enum(['all', ...kinds]), z.strictObject(spellingKeys).partial())
      .describe('Keys for every field, or for every field of one type.'),
    rules: z.array(rule.omit({ field: true })).describe('Rules on the whole file.'),
    line_end: z
      .enum(['lf', 'crlf', 'none'])
      .describe('What is written after a record. Either of lf and crlf reads both.'),
    decimal_mark: z.enum(['.', ',']).describe('The mark before decimals. It settles a number such as 1,234.'),
    name_style: z.enum(['upper', 'pascal', 'camel']).describe("How a field's name becomes its column's or element's."),
    empty: z
      .enum(['reject', 'allow'])
      .describe('What a file with nothing in it does. `reject` unless set: it may be half-written.'),
    ...functionKeys,
    ...limitKeys.all,
    ...formatKeys.fixed,
    ...formatKeys.delimited,
    ...formatKeys.xml,
  }),
});

/** For editors: a layout that extends another may leave out anything. */
export const layoutFileSchema = layoutSchema.extend({
  format: layoutSchema.shape.format.optional(),
  records: z.record(name, z.union([items, record.partial(), z.null()])).optional(),
});

export type LayoutSource = z.output<typeof layoutSchema>;
export type RecordSource = z.output<typeof record>;
