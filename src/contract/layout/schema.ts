import * as z from 'zod';
import { oneOrMore, positive, text } from '../scalars.ts';
import { item, kinds, name, rule, spellingKeys } from './field-schema.ts';
import { functionKeys } from './functions.ts';
import { limitKeys } from './limits.ts';

const mark = text.refine((value) => /^[^\r\n]+$/.test(value), 'expected one or more characters on one line');
const character = text.refine((value) => /^[!-~]$/.test(value), 'expected one ASCII character');
const items = z.array(item);

const record = z.strictObject({
  description: text.optional().describe('What the record is, for `waybill docs`.'),
  fields: items.describe('Its fields, in order. A record type with no other key is just this list.'),
  rules: z.array(rule).optional().describe('Checks on each record of this type.'),
  when: text
    .optional()
    .describe("Chooses this type by a condition on its ancestors or the file's name, such as `batch.class = 'IAT'`."),
  otherwise: z
    .boolean()
    .optional()
    .describe('Takes the records that fit none of the types that it overlaps. Several are tried in the order written.'),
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
    widths: z.enum(['bytes', 'characters']).describe('Fixed width: what widths count. Bytes unless set.'),
    record_length: positive.describe(
      'Fixed width: the length of every record. Shorter ones are filled with blanks. Records of one length are also read with no line ends at all.',
    ),
    length_prefix: z
      .union([
        z.literal('rdw'),
        z.strictObject({
          form: z.enum(['big-endian', 'little-endian', 'digits']).describe('How the length is written.'),
          width: positive.refine((width) => width <= 6, 'expected at most 6').describe('Its bytes, up to 6.'),
          includes_itself: z.boolean().optional().describe('Whether the length counts the prefix too.'),
        }),
      ])
      .describe('Fixed width: each record follows its length. `rdw` is the record descriptor word of z/OS.'),
    filler: z
      .strictObject({
        character: character.describe('What such a record is made of.'),
        block: positive.describe('The records in a block.'),
      })
      .describe('Fixed width: records of one character pad the file to whole blocks, and count for nothing.'),
    extra: z
      .enum(['reject', 'ignore'])
      .describe('Fixed width: what bytes after the last field do. `reject` unless set. Blanks are always harmless.'),
  },
  delimited: {
    separator: mark.describe(
      'Delimited: a comma unless set. It may be several characters. With a header row, a semicolon, tab or bar is recognised too.',
    ),
    quote: z.union([character, z.null()]).describe('Delimited: a double quote unless set; null for none.'),
    bare_quotes: z
      .enum(['reject', 'keep'])
      .describe('Delimited: what a quote inside an unquoted cell does. `reject` unless set; `keep` reads it as text.'),
    quoted_empty: z
      .enum(['empty', 'text'])
      .describe('Delimited: whether `""` is an empty cell, as it is unless set, or text of no length.'),
    header: z
      .boolean()
      .describe(
        'Delimited: a row names the columns. On where there is one record type and it has no constant or repeat.',
      ),
    unknown_columns: unknown.describe('Delimited: what a column that the layout lacks does. `warn` unless set.'),
    short_records: z
      .enum(['reject', 'allow'])
      .describe(
        'Delimited: whether a record may stop before its last optional cells, or end in extra empty ones. `reject` unless set.',
      ),
    blank_lines: z
      .enum(['reject', 'ignore'])
      .describe('Delimited: what an empty row between records does. `ignore` unless set.'),
    terminator: character.describe('Delimited: a character that ends a record, so that one line can hold several.'),
    continuation: mark.describe('Delimited: the first cell of a record that carries on the one before.'),
    sheet: text.describe('Delimited: the sheet to read, where several of an .xlsx file fit.'),
    date_order: z.enum(['day-first', 'month-first']).describe('Delimited: how to read a date such as 03/04/2026.'),
    ...limitKeys.delimited,
  },
  xml: {
    namespace: oneOrMore(text).describe('XML: the namespace of unprefixed names, or several. Unless set, any will do.'),
    namespaces: z.record(name, oneOrMore(text)).describe('XML: namespaces, by the prefix that paths use.'),
    unknown_elements: unknown.describe('XML: what an element that the layout does not map does. `warn` unless set.'),
    ordered: z.boolean().describe('XML: elements must come in the order of their fields.'),
    xsd: text.describe(
      'XML: a schema file, beside the layout, that documents must also satisfy. It stands alone, with no imports.',
    ),
    ...limitKeys.xml,
  },
};

const optional = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).partial().shape;

export const layoutSchema = z.strictObject({
  format: z
    .enum(['fixed', 'delimited', 'xml'])
    .describe('How records and fields are framed. A delimited layout also reads .xlsx.'),
  records: z.record(name, z.union([items, record])).describe("Each record type's fields, in order."),
  ...optional({
    description: text.describe('What the file is for, for `waybill docs`.'),
    extends: text.describe(
      'A built-in format or another layout. This one then gives only what differs: fields are changed by name, new ones go last, and `null` removes a key.',
    ),
    encoding: text.describe(
      "`utf-8` unless set. Also `ascii`, `iso-8859-1`, `windows-1252`, `utf-16le`, `cp932` and the rest of iconv-lite's, and the EBCDIC pages `cp037`, 273, 277, 278, 280, 284, 285, 297, 500, 871, 1047 and 1140 to 1149. An XML declaration overrides it.",
    ),
    name: text.describe(
      "The file's name. `{day:yyyyMMdd}` is a date, `{n:000}` three digits, `{n:0}` any digits, `{site:XXX}` three characters, and `{site}` or `*` any text. `{n:000=001}` has a value for writing.",
    ),
    name_case: z.enum(['exact', 'any']).describe("Whether letter case counts in the file's name. It does unless set."),
    structure: text.describe(
      'The order of records, such as `header (batch entry* total)+ trailer`. Any order, unless set.',
    ),
    families: z
      .record(name, z.array(name).min(1))
      .describe('Names for sets of record types, such as `detail: [debit, credit]`, for `structure` and expressions.'),
    field_sets: z.record(name, items).describe('Runs of fields that several records share, each by `- include: NAME`.'),
    defaults: z
      .partialRecord(z.enum(['all', ...kinds]), z.strictObject(spellingKeys).partial())
      .describe('Keys for `all` fields, or for every field of one type: `{ date: { format: ddMMyy } }`.'),
    rules: z.array(rule.omit({ field: true })).describe('Checks on the whole file, such as `count(batch) <= 99`.'),
    line_end: z
      .enum(['lf', 'crlf', 'none'])
      .describe(
        'What is written after a record: `lf` unless set, or `none` with EBCDIC or a length prefix. A reader of lines takes LF, CRLF or CR.',
      ),
    decimal_mark: z.enum(['.', ',']).describe('The mark before decimals. It settles a number such as 1,234.'),
    name_style: z
      .enum(['upper', 'pascal', 'camel'])
      .describe("How a name such as `bank_code` becomes its column's or its element's."),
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
