import * as z from 'zod';
import { type FindingCode, findingCodes } from '../../finding/codes.ts';
import { count, oneOrMore, positive, text } from '../scalars.ts';

export const name = z
  .string()
  .regex(
    /^[A-Za-z][A-Za-z0-9_]{0,62}$/,
    'a name starts with a letter, and has up to 63 letters, digits and underscores',
  );

const severity = z.enum(['reject', 'warn']);
export const kinds = ['text', 'integer', 'decimal', 'date', 'time', 'timestamp', 'flag'] as const;
const codes = Object.keys(findingCodes) as [FindingCode];

/** What `defaults` can set for many fields at once. */
export const spellingKeys = {
  format: text.describe(
    'A date or time: `iso`, or a pattern of `yyyy yy MM M MMM MMMM dd d DDD HH H mm ss S`. It is `iso` unless set, but in fixed width `yyyyMMdd` and `HHmmss`.',
  ),
  century: count.describe('The first year that a two-digit year stands for. 1970 unless set.'),
  offset: z.literal('utc').describe('Lets an ISO timestamp carry an offset, and takes it to UTC.'),
  scale: count.describe("A decimal's digits after the point."),
  precision: positive.describe("All of a number's digits, up to 38. From the width, or else 18."),
  point: z
    .enum(['implied', 'exact', 'free'])
    .describe(
      'A decimal has no point; a point and every decimal; or as many as are needed. `exact` in fixed width and otherwise `free`, unless set.',
    ),
  sign: z
    .enum(['none', 'optional', 'leading', 'trailing', 'trailing-minus', 'overpunch', 'leading-overpunch'])
    .describe('Where the sign goes. `optional`, the default, reads a leading + or -, and writes only a minus.'),
  usage: z
    .enum(['text', 'packed', 'binary', 'little-endian', 'hex'])
    .describe(
      'Fixed width: how the bytes hold the value. `hex` gives raw bytes as text, and the others are for numbers.',
    ),
  align: z.enum(['left', 'right']).describe('Fixed width. Numbers go right, and the rest left, unless set.'),
  pad: text
    .refine((pad) => /^[ -~]$/.test(pad), 'expected one character')
    .describe(
      'Fixed width: what fills the rest. A blank unless set. With `0`, or a picture of nines, a blank is an error.',
    ),
  trim: z.boolean().describe('Drops blanks on both sides of a value. On unless the format is fixed.'),
  flags: z.tuple([text, text]).describe("A flag's spellings for true and for false. [Y, N] unless set."),
  size: positive.describe('The most characters that text may have.'),
  cut: z
    .boolean()
    .describe('Keeps the left of text that is longer than `size`, or six decimals of a second, with a warning.'),
  optional: z.boolean().describe('The field may be empty or absent. Otherwise it needs a value.'),
  required: text.describe('The field may be empty unless this condition holds.'),
  means: z
    .record(z.string(), text.nullable())
    .describe(
      "Spellings that stand for another value, or for none: `{ '00000000': null }`. A packed or binary field takes its digits, or its bytes as `X'FFFF'`.",
    ),
  invalid: z
    .enum(['reject', 'warn', 'ignore'])
    .describe('An unreadable value is an error, unless this makes it empty, with or without a warning.'),
  ignore_case: z.boolean().describe('Matches `codes` in any letter case, and gives the listed spelling.'),
  sensitive: z
    .boolean()
    .describe('Masks the value in findings and from viewers, with whatever is derived or summed from it.'),
};

const fieldKeys = {
  name: name.describe(
    "The field's name. A constant or a filler needs none. A filler is passed over, and written as blanks.",
  ),
  description: text.describe('What it holds, for `waybill docs`.'),
  type: z.enum(kinds).describe('`text` unless set, or given by `picture`.'),
  is: oneOrMore(text).describe(
    'A constant, or a list of them. The first constants of a record tell it from the others.',
  ),
  picture: text.describe(
    'A COBOL picture: `X(10)`, `9(6)`, `S9(5)V99`, `9(11).99`, `Z(5)9`, `+9(7)` or `9(7)-`. It gives the type, width, sign and padding.',
  ),
  start: positive.describe('Fixed width: the first column, from 1. After the previous field unless set.'),
  end: positive.describe('Fixed width: the last column, in place of `width`.'),
  width: z.union([positive, z.string()]).describe('Fixed width: a number, or an expression over earlier fields.'),
  rest: z
    .boolean()
    .describe('Takes the rest of the record, up to `width`. In a delimited record, separators are included.'),
  redefines: name.describe(
    'Reads again from where this earlier field starts. It is written only where that field has no value.',
  ),
  column: oneOrMore(text).describe(
    "Delimited: the header's name for it, or several. Case, blanks and punctuation do not count.",
  ),
  path: oneOrMore(text).describe(
    "XML: a path from the record's element, such as `Amt/@Ccy`, or several to try. Its own name unless set.",
  ),
  join: text.describe(
    'XML: joins the values of an element that repeats, with this between them. Without it, a repeat is an error.',
  ),
  as_sent: z
    .boolean()
    .describe(
      'Delimited and XML: also reads the text as it came, as the field NAME_as_sent. Only a step with `as_sent` copies that, and it goes to the column NAME.',
    ),
  when: text.describe('The field exists only if this condition on earlier fields holds.'),
  blank: z.boolean().describe('The area must be blank.'),
  codes: z.array(text).min(1).describe('The values allowed.'),
  example: oneOrMore(text).describe(
    'A value, or several, for `waybill sample` and `waybill docs` to use. It limits nothing.',
  ),
  pattern: text.describe('A regular expression that the whole of the text must match.'),
  default: text.describe('An expression that stands in for an empty or absent value.'),
  value: text.describe(
    "An expression that makes this a derived field, with no place in the file: `header.day` carries an ancestor's value down.",
  ),
  equals: text.describe('An expression that is checked on reading and computed on writing.'),
  check: text.describe('A condition that must not be false.'),
  else: severity.describe('What breaking `codes`, `pattern`, `equals` or `check` does. `reject` unless set.'),
  message: z
    .union([text, z.partialRecord(z.enum(codes), text)])
    .describe('Your words for all its findings, or by their codes. `{value}` and `{expressions}` are filled in.'),
  ...spellingKeys,
  repeat: text.describe('Makes `fields` a child record that comes this many times: an expression, or `rest`.'),
  max: positive.describe(
    "The most times that a repeat or a nested record may come. A repeat's limit is 100,000 unless set.",
  ),
  reserved: z.boolean().describe('A repeat always takes the room for `max`.'),
  include: name.describe('Stands for the fields of this entry in `field_sets`.'),
  record: name.describe('XML: nests the records of this type here.'),
  min: count.describe('XML: the fewest nested records that must come.'),
};

export const rule = z.strictObject({
  check: text.describe('A condition that must not be false.'),
  field: name.optional().describe('The field that a finding marks.'),
  message: text.optional().describe('Your words for its finding. `{value}` and `{expressions}` are filled in.'),
  else: severity.optional().describe('What breaking it does. `reject` unless set.'),
});

const flatItem = z.strictObject(fieldKeys).partial();

export type RuleSource = z.output<typeof rule>;
export type ItemSource = z.output<typeof flatItem> & { fields?: ItemSource[]; rules?: RuleSource[] };

export const item: z.ZodType<ItemSource> = flatItem.extend({
  fields: z
    .array(z.lazy(() => item))
    .min(1)
    .optional()
    .describe("A repeat's fields."),
  rules: z.array(rule).optional().describe("A repeat's rules."),
});
