import * as z from 'zod';
import { acknowledgeSchema, answersSchema } from '../acknowledgement/schema.ts';
import { calendarKeys } from '../calendar.ts';
import { duration } from '../duration.ts';
import { oneOrMore, text } from '../scalars.ts';
import { sendSchema } from '../send/schema.ts';
import { versionsSchema } from '../versions.ts';
import { unwrapSchema } from '../wrapping.ts';
import { expectSchema } from './expect.ts';
import { followUpsSchema } from './follow-ups.ts';
import { keepSchema } from './keep.ts';
import { receiveSchema } from './receive.ts';

const name = z.string().min(1);
const table = z.string().regex(/^("([^"]|"")+"|[^."]+)(\.("([^"]|"")+"|[^."]+))?$/, 'expected TABLE or SCHEMA.TABLE');
export const values = z.record(z.string(), text);
const columns = z.union([z.array(name).min(1), values]);

export const rule = z.strictObject({
  field: name.optional().describe('The field that a finding marks, and that `in` looks up: FIELD or RECORD.FIELD.'),
  check: text.optional().describe('A condition. The rule is broken when it is false; null passes.'),
  in: name
    .optional()
    .describe(
      "TABLE.COLUMN, which must hold the field's value; or a TABLE, to be matched by `with` alone. A null value passes.",
    ),
  with: values.optional().describe('Other columns of the `in` table, each with the value that the same row must have.'),
  unique: oneOrMore(text).optional().describe('Values that no two records of the file may share.'),
  when: text.optional().describe('The rule applies only where this is true.'),
  else: z
    .enum(['reject', 'warn', 'ignore', 'hold', 'keep'])
    .optional()
    .describe(
      'What breaking the rule does: `reject`, the default; `warn`; `ignore` the record or the file; `hold` the whole file for an operator; or, in a step with a `key`, `keep` the stored row as it is. `keep` warns only if the row would have changed, and unlike `ignore` it lets the records inside go on.',
    ),
  use: text.optional().describe("Takes the place of the field's value where the rule is broken, with a warning."),
  message: text
    .optional()
    .describe(
      "The finding's words. Expressions go in braces, and `{value}` is the field's value. Sensitive values are masked.",
    ),
});

export const step = z.strictObject({
  name: name.optional().describe('Lets a later step read NAME.changes.'),
  from: name.describe('A record type, STEP.changes for the rows that an earlier step changed, or TABLE.rows.'),
  among: z
    .strictObject({
      from: name.describe('STEP.changes.'),
      where: text.optional().describe('Only the changes where this is true.'),
      on: columns.describe("The table's columns that must equal those of a change. A map gives each its value."),
    })
    .optional()
    .describe("With TABLE.rows, takes only the rows that match one of an earlier step's changes."),
  when: text.optional().describe('A condition on the whole file. The step runs only if it is true.'),
  where: text.optional().describe('The step takes only the rows where this is true.'),
  into: table.describe('The table to write, as TABLE or SCHEMA.TABLE. If it does not exist, it is made.'),
  fields: z
    .array(name)
    .optional()
    .describe(
      "The fields to write to columns of the same name. By default, all the record's that `set` does not rename.",
    ),
  omit: oneOrMore(name).optional().describe('Fields that are not written.'),
  set: values
    .optional()
    .describe(
      'Columns, each with an expression. Every other field goes to the column of its name. A field that stands alone, as in `amount: qty`, is renamed.',
    ),
  defaults: values.optional().describe('Columns, each with the value that it takes in place of null.'),
  on_change: z
    .strictObject({
      set: values.describe('Columns, each with an expression.'),
      except: oneOrMore(name).optional().describe('Columns whose change does not count.'),
    })
    .optional()
    .describe('Sets columns only in the rows that the step adds or alters.'),
  number: z
    .strictObject({
      column: name.describe('The column that takes the number.'),
      within: oneOrMore(name).optional().describe('The columns that make a group. By default the table is one.'),
      by: oneOrMore(text)
        .optional()
        .describe('Expressions that order the rows, with nulls last. Ties go in the order that they came.'),
      afresh: z.boolean().optional().describe('Numbers all the rows that the step takes, from 1 in each group.'),
    })
    .optional()
    .describe('Numbers the rows that are new to a group, after those that it has.'),
  remove: z.boolean().optional().describe('Removes the rows that `key` finds. `missing` is then `ignore` unless set.'),
  lookups: z
    .record(z.string(), values)
    .optional()
    .describe(
      'Tables, as TABLE or `TABLE as NAME`, each with the columns and values that find one row. Expressions then read it as NAME.COLUMN. Each may read those before it.',
    ),
  key: columns.optional().describe('The columns that find a stored row, which is then updated. A map also sets them.'),
  replace: z
    .union([z.literal('all'), columns])
    .optional()
    .describe(
      "The columns that make a set: each set in the file takes the stored one's place. `all` is the whole table.",
    ),
  newest: text
    .optional()
    .describe(
      'The version. A row, or a set, that is not newer than the stored one is ignored, before any rule or error counts against it.',
    ),
  repeats: z
    .enum(['reject', 'identical', 'in-order', 'first', 'last'])
    .optional()
    .describe(
      'A key that comes again in the file. `reject`: the default. `identical`: equal records count once, and others are errors. `first` or `last`: that one loads. `in-order`: each is merged and judged in turn, which is the default with `newest`.',
    ),
  keep: z
    .enum(['none', 'absent', 'empty', 'all'])
    .optional()
    .describe(
      'Which stored values stay. `none`: the default. `absent`: those whose field was not sent, while an empty one clears. `empty`: those too. `all`: the step only makes missing rows, from its key and `set`.',
    ),
  missing: z
    .enum(['insert', 'reject', 'ignore'])
    .optional()
    .describe('What to do with a key that the table lacks. The default is `insert`.'),
  as_sent: z
    .boolean()
    .optional()
    .describe(
      'Appends every record, failed and ignored ones too, with its text as sent. Empty text stays apart from absent.',
    ),
  rules: z.array(rule).optional().describe('Rules on the merged row, which also see `old`, `new` and `rows`.'),
});

const handling = {
  layout: name
    .optional()
    .describe(
      "The layout of the files. Where neither a kind nor its interface names one, it is the layout of the kind's name.",
    ),
  match: name.optional().describe('The names to take, in any letter case. `*` is any text and `?` any character.'),
  business_date: text.optional().describe("The day that a file is for, from its name and its header's fields."),
  sequence: text.optional().describe("A file's number, from its name and its header's fields."),
  counted_as: text
    .optional()
    .describe("The type that `expect` counts a file as, from its name and its header's fields. By default, its kind."),
  identity: oneOrMore(text)
    .optional()
    .describe(
      'What a file is known by; by default `file.name`. A known file is a duplicate if its bytes are the same, and is held if they differ. With `none`, every delivery is loaded.',
    ),
  reject: name
    .optional()
    .describe('What an error rejects: the whole `file`, which is the default, or one record of this type.'),
  order: text.optional().describe('The files of one kind in a batch load in the order of this value.'),
  rules: z
    .array(rule)
    .optional()
    .describe('Rules on the file and on its records, which may read tables. They are judged before the steps.'),
  load: z.array(step).optional().describe('The steps that write the tables, in order and in one transaction.'),
};

const { match: _, ...changeable } = handling;
const versions = versionsSchema(changeable);

export const interfaceSchema = z.strictObject({
  description: z.string().optional().describe('What the interface is for.'),
  settings: values
    .optional()
    .describe('Named constants, such as limits: `{ max_rows: 5000 }` gives `settings.max_rows`.'),
  receive: receiveSchema.optional(),
  unwrap: unwrapSchema.optional(),
  send: sendSchema.optional(),
  ...handling,
  versions,
  ...calendarKeys,
  acknowledge: acknowledgeSchema.optional(),
  answers: answersSchema.optional(),
  expect: expectSchema.optional(),
  keep: keepSchema.optional(),
  // biome-ignore lint/suspicious/noThenProperty: it is a key of contracts, and holds no function
  then: followUpsSchema.optional(),
  parts: z
    .strictObject({
      mark: z
        .string()
        .describe("The piece of a part's name that holds {part} and {parts}, such as `_part{part}of{parts}`."),
      wait: duration.describe('How long a part waits for the others before it is held.'),
    })
    .optional()
    .describe('Lets a file come in parts, which load as one.'),
  kinds: z
    .array(z.strictObject({ name: name.describe("The kind's name in the ledger."), ...handling, versions }))
    .min(1)
    .optional()
    .describe("Several kinds of file, in the order that a batch loads them. The interface's own keys apply to each."),
});

export type InterfaceSource = z.output<typeof interfaceSchema>;
export type StepSource = z.output<typeof step>;
export type RuleSource = z.output<typeof rule>;
