import * as z from 'zod';
import { dayTime, weekdayTimeKeys } from '../calendar.ts';
import { duration } from '../duration.ts';
import { bytes, oneOrMore, text } from '../scalars.ts';

const name = z.string().min(1);
const values = z.record(z.string(), text);

const answerable = [
  'accepted',
  'partial',
  'rejected',
  'superseded',
  'held',
  'duplicate',
  'ignored',
  'backed-out',
] as const;

export const acknowledgeSchema = z
  .strictObject({
    layout: name.describe(
      "The acknowledgement's layout, whose `name` names it. It works out its own constants, counts and trailer.",
    ),
    to: name.optional().describe('The endpoint to write it to. By default, the one that files are collected from.'),
    for: oneOrMore(z.enum(answerable))
      .default(['accepted', 'partial', 'rejected', 'superseded'])
      .describe('The statuses that are answered. By default `accepted`, `partial`, `rejected` and `superseded`.'),
    file_name: values
      .optional()
      .describe(
        "Fields of the layout's `name`, each with an expression. By default a field takes the value of its namesake, such as `file.trading_date`, and a lone text field takes `file.name`.",
      ),
    records: z
      .record(
        z.string(),
        z
          .strictObject({
            where: text.optional().describe('The record is written only where this is true.'),
            set: values.optional().describe("Fields, each with an expression over the file's outcome."),
          })
          .nullable(),
      )
      .optional()
      .describe('Record types, in the order that they are written. One that reads `finding` comes once for each.'),
  })
  .describe('Answers each file with another, which says what became of it.');

export const answersSchema = z
  .strictObject({
    layout: name.describe("The layout of the receiver's answers. One answer may be about several files."),
    from: name.optional().describe('The endpoint to read them from. By default, the one that files are sent to.'),
    match: oneOrMore(name)
      .optional()
      .describe("The answers' names, with `*` and `?`. By default, those that fit the layout's `name`."),
    key: values.describe(
      "Pairs that must be equal as text. On the left is an expression over the file that was sent: its `file.name`, `file.id`, `file.sequence` and the like, a header's field or a total. On the right is one over the answer.",
    ),
    each: name
      .optional()
      .describe(
        'The record type that is about one file, with the records around and after it. By default, the repeating type that `key` reads, or else the whole answer. Totals such as `count(fault)` range over that much.',
      ),
    hash: text.optional().describe("The SHA-256 that the answer gives. One that is not the file's settles nothing."),
    accepted: text.optional().describe('True where the file was accepted. By default, wherever it was not refused.'),
    refused: text
      .optional()
      .describe(
        'True where the file was refused. By default, where `accepted` is false. An answer that meets neither settles nothing yet, and with neither key any answer accepts.',
      ),
    reason: text
      .optional()
      .describe(
        "The receiver's words. It is worked out for each record of the type that it reads. The first 100 are kept.",
      ),
    settle: duration
      .optional()
      .describe(
        'How long a new answer must stay the same. By default 1 second, and none for XML or a layout that ends in a trailer.',
      ),
    by: dayTime.optional().describe("The deadline for a business date's answers. By default, that of `expect`."),
    ...weekdayTimeKeys,
    within: duration.optional().describe('A deadline that is counted from the delivery, in place of `by`.'),
    max_size: bytes.optional().describe('A larger answer is not read, and raises an alert. 32 MiB unless set.'),
  })
  .describe("Reads the receiver's acknowledgements of the files that are sent.");
