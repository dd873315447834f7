import * as z from 'zod';
import { dayTime, weekdayTimeKeys, workingDayKeys } from '../calendar.ts';
import { duration } from '../duration.ts';
import { oneOrMore, text } from '../scalars.ts';
import { versionsSchema } from '../versions.ts';
import { wrapSchema } from '../wrapping.ts';

const name = z.string().min(1);
const values = z.record(z.string(), text);

const rows = {
  from: name.optional().describe('The table or view that gives the rows.'),
  where: text.optional().describe('Takes only the rows where this is true.'),
  lookups: z
    .record(z.string(), values)
    .optional()
    .describe(
      'Tables, each with the columns and values that find one row. Expressions then read it as TABLE.COLUMN. Finding two is an error.',
    ),
  order: oneOrMore(text)
    .optional()
    .describe(
      'The values that order the rows. Each may end in `desc`. The key settles ties. Text goes by its bytes, and nulls come last.',
    ),
  key: oneOrMore(name)
    .optional()
    .describe("The columns that tell the rows apart. By default, the table's primary key."),
};

const record = z.strictObject({
  ...rows,
  on: z
    .union([z.array(name).min(1), values])
    .optional()
    .describe('Columns of `from` that must equal those of the enclosing row. A map gives each its value.'),
  set: values.optional().describe('Fields, each with an expression. Any other takes the column of its name.'),
  fields: z.array(name).optional().describe('The only fields to write.'),
  in_full: text.optional().describe('Where this is true, every field is written in spite of `fields`.'),
});

const rule = z.strictObject({
  field: name.optional().describe('The column that `in` looks up.'),
  check: text.optional().describe('A condition. The rule is broken when it is false; null passes.'),
  in: name
    .optional()
    .describe("TABLE.COLUMN, which must hold the column's value; or a TABLE, matched by `with` alone."),
  with: values.optional().describe('Other columns of the `in` table, each with the value that the same row must have.'),
  when: text.optional().describe('The rule applies only where this is true.'),
  else: z
    .enum(['withhold', 'ignore'])
    .optional()
    .describe('Both leave the row out and record why. `withhold`, the default, also raises an alert.'),
  as: name.optional().describe('What such rows are called in the totals. By default `withheld` or `ignored`.'),
  message: text.optional().describe('Why the row was left out. Expressions go in braces.'),
});

const mark = z.strictObject({
  of: name
    .optional()
    .describe('A record type with a `from` of its own, whose rows it marks. By default, the due rows.'),
  where: text.optional().describe('Marks only the rows where this was true when they were read.'),
  set: values.optional().describe('Columns, each with its new value.'),
  delete: z.literal(true).optional().describe('Removes the rows.'),
});

const subjects = z.record(z.string(), oneOrMore(text));

const message = {
  layout: name.optional().describe('The layout of the files, whose `name` names them.'),
  ...rows,
  group: oneOrMore(name).optional().describe('Makes one row of all those that agree in these columns.'),
  sum: oneOrMore(name)
    .optional()
    .describe('Columns that `group` adds up, and that `show` accounts for from source to file.'),
  rules: z
    .array(rule)
    .optional()
    .describe('Rules on each row, after grouping. A row is left out for the first that it breaks.'),
  per: z
    .union([z.literal('row'), z.array(name)])
    .optional()
    .describe('One file for each `row`, or for each value of these columns. By default, one for all the rows.'),
  each: oneOrMore(name)
    .optional()
    .describe(
      'The record types that are written for each row, where a file has many. By default, the one that repeats at the top of the file.',
    ),
  records: z
    .record(z.string(), record.nullable())
    .optional()
    .describe('Record types, each with where its rows and its fields come from.'),
  file_name: values.optional().describe("Fields of the layout's `name`, each with an expression."),
  forbidden_characters: z
    .enum(['refuse', 'replace'])
    .optional()
    .describe('A character that XML forbids stops its row, by default. `replace` sends U+FFFD, with a warning.'),
  // biome-ignore lint/suspicious/noThenProperty: it is the contract's word, and never a function
  then: z.array(mark).optional().describe('Marks the rows as sent, in the transaction that makes their file.'),
  about: subjects
    .optional()
    .describe('What a row is about, as NAME: [VALUES]. While the row is held, later messages about the same wait.'),
  after: subjects.optional().describe('Other things, named as in `about`, whose held messages this one waits for.'),
};

const versions = versionsSchema(message);

const daily = z.strictObject({
  date: name
    .optional()
    .describe("The column that holds a row's business date. With none, each working day takes every row."),
  at: dayTime.optional().describe("When a day's extract is made. By default `next day 00:00`."),
  ...weekdayTimeKeys,
  ...workingDayKeys,
  ready: z
    .union([text, z.strictObject({ sql: name.describe('A query that gives true, in which $1 is the date.') })])
    .optional()
    .describe("A condition, or a query. A day's extract waits until it is true."),
  watch_for: duration.optional().describe("How long a sent day's rows are watched for changes. By default 14 days."),
});

export const sendSchema = z
  .strictObject({
    to: name.describe('The endpoint that files are delivered to.'),
    daily: daily.optional().describe('Makes an extract for each business date. Without it, rows go as they fall due.'),
    wrap: wrapSchema.optional(),
    sequence: z
      .enum(['daily', 'running'])
      .optional()
      .describe("Whether an extract's numbers start again on each business date, as they do by default."),
    ...message,
    versions,
    messages: z
      .array(
        z.strictObject({
          name: name.describe("The type's name in the ledger, and `file.kind`."),
          ...message,
          versions,
        }),
      )
      .min(1)
      .optional()
      .describe('Several types of message, in the order that they are sent. The keys beside this are their defaults.'),
  })
  .describe('Makes files from rows, and delivers them.');

export type SendSource = z.output<typeof sendSchema>;
export type MessageSource = Pick<SendSource, keyof typeof message | 'versions'>;
export type RecordSource = z.output<typeof record>;
export type MarkSource = z.output<typeof mark>;
