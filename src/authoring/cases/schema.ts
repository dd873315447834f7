import * as z from 'zod';
import { isoDate } from '../../contract/calendar.ts';
import { alertKinds } from '../../contract/channel.ts';
import { count, oneOrMore, text } from '../../contract/scalars.ts';
import { findingCodes } from '../../finding/codes.ts';

const name = z.string().min(1);
const row = z.record(z.string(), text.nullable());
const words = text.refine((given) => given.trim() !== '', 'expected some words');

const made = z.strictObject({
  from: name.describe('A file to copy, by its path in the workspace.'),
  replace: z.record(name, text).optional().describe('Pieces of its text, each with what takes its place throughout.'),
});

const files = z
  .union([name, z.array(name).min(1), z.record(z.string(), z.union([z.string(), made]))])
  .describe('Paths in the workspace; or names, each with its text or with a file to copy `from`.');

const code = z.enum(Object.keys(findingCodes));
const finding = z.strictObject({
  code: code.optional(),
  severity: z.enum(['error', 'warning']).optional(),
  line: count.optional(),
  record: name.optional(),
  field: name.optional(),
  count: count.optional().describe('How many faults it stands for.'),
  message: words.optional().describe('A piece of its message.'),
});

const file = z.strictObject({
  status: name.optional(),
  interface: name.optional().describe('Chooses among files of one name.'),
  business_date: isoDate.optional(),
  sequence: count.optional(),
  loaded: count.optional().describe('Records loaded or, in a file that was sent, written.'),
  rejected: count.optional().describe('Records rejected or withheld.'),
  ignored: count.optional(),
  reason: words.optional().describe('A piece of the reason for its status.'),
  findings: z
    .array(z.union([code.transform((given) => ({ code: given })), finding]))
    .optional()
    .describe('All of its findings, in any order. A word alone is a code.'),
});

const alert = z.strictObject({
  kind: z.enum(alertKinds),
  interface: name.optional(),
  business_date: isoDate.optional(),
  message: words.optional().describe('A piece of its message.'),
});

const contents = z.strictObject({
  text: z.string().optional().describe('All of its text, with either line end.'),
  contains: oneOrMore(words).optional().describe('Pieces of its text.'),
  lacks: oneOrMore(words).optional().describe('Pieces that it must not have.'),
  same_as: name.optional().describe('A file with the same bytes, by its path in the workspace.'),
});

const expectation = z.strictObject({
  refused: words.optional().describe('The step must fail, with a message that has these words.'),
  files: z
    .record(z.string(), z.union([name.transform((status) => ({ status })), file]))
    .optional()
    .describe("Names, with `*` and `?`, each with its newest file's status or more about it."),
  rows: z
    .record(z.string(), z.union([count, z.array(row)]))
    .optional()
    .describe('Tables, views or queries, each with its number of rows, or all its rows in any order.'),
  alerts: z
    .array(z.union([z.enum(alertKinds).transform((kind) => ({ kind })), alert]))
    .optional()
    .describe('All the open alerts, in any order. A word alone is a kind.'),
  out: z
    .record(
      z.string(),
      z.record(z.string(), z.union([z.string().transform((all) => ({ text: all })), contents]).nullable()),
    )
    .optional()
    .describe('Endpoints, each with all its files: names, with `*` and `?`, and what they hold.'),
});

const ledgerName = (meaning: string) => name.optional().describe(`${meaning} the newest file of this name.`);

const step = z.strictObject({
  at: name.optional().describe('An ISO time. The clock stands there until another step moves it.'),
  rows: z.record(z.string(), z.array(row).min(1)).optional().describe('Tables, each with rows to add.'),
  sql: name.optional().describe('Changes the store, as your application would.'),
  put: name.optional().describe('The endpoint in which to put `files`, as a partner would.'),
  load: name.optional().describe('The interface that loads `files`, as one batch.'),
  files: files.optional(),
  run: z
    .union([z.literal(true), name])
    .optional()
    .describe('Makes one pass: of every interface with `true`, or of the one named.'),
  send: name.optional().describe('The interface that sends what it owes, or else `date`.'),
  date: isoDate.optional().describe('The business date to `send`.'),
  do: name.optional().describe('The action to run.'),
  with: z.record(z.string(), oneOrMore(text)).optional().describe("The action's values."),
  replay: ledgerName('Replays'),
  backout: ledgerName('Backs out'),
  redeliver: ledgerName('Delivers again'),
  resolve: ledgerName('Resolves'),
  as: z.enum(['accepted', 'ignored', 'delivered', 'pending']).optional().describe('How to `resolve` it.'),
  expect: expectation.optional().describe('What must be so after this step.'),
});

/** The keys of a file in tests/. */
export const casesSchema = z
  .strictObject({
    before: z.array(step).optional().describe('Steps that start every case in this file.'),
    cases: z.record(z.string(), z.array(step).min(1)).describe('Each case by its name, with its steps.'),
  })
  .meta({ title: 'Waybill test cases' });

export type StepSource = z.output<typeof step>;
export type Row = z.output<typeof row>;
export type ExpectedFile = z.output<typeof file>;
export type ExpectedContents = z.output<typeof contents>;
