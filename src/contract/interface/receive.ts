// An interface's `receive` key: where its files are collected, when one is whole, and what becomes of it.
import * as z from 'zod';
import { companionName, nameTemplate, plainName } from '../companion.ts';
import type { Document } from '../document.ts';
import { duration, millisecondsOf } from '../duration.ts';
import { oneOrMore } from '../scalars.ts';

const disposal = z.union([
  z.enum(['leave', 'delete']),
  z.strictObject({
    move: z
      .string()
      .regex(/^[^/\\]/, "expected a folder that is relative to the endpoint's")
      .optional()
      .describe("The folder to move it to, relative to the endpoint's. It is made if need be."),
    rename: nameTemplate('name', 'stem', 'extension', 'id')
      .optional()
      .describe('Its new name, from {name}, {stem}, {extension} and {id}, its number in the ledger.'),
    replace: z
      .boolean()
      .optional()
      .describe('Lets `rename` take the place of a file that Waybill has archived and that has not changed since.'),
  }),
]);

export const receiveSchema = z
  .strictObject({
    from: z.string().min(1).describe('The endpoint to collect from.'),
    match: oneOrMore(plainName)
      .optional()
      .describe(
        "The names to collect, with `*` and `?`, in any letter case. By default, those that fit a kind's `match` or its layout's `name`, wrapped or not.",
      ),
    ignore: oneOrMore(plainName).optional().describe('Names that are neither collected nor reported.'),
    every: duration.optional().describe('How often `serve` looks. By default, as `poll` in waybill.yaml says.'),
    settle: duration
      .optional()
      .describe("How long a file's size and time must stay the same. By default 1 second, and none with `marker`."),
    marker: companionName.optional().describe('A file, such as `{name}.done`, that says that another is whole.'),
    trailer: z
      .boolean()
      .optional()
      .describe('Whether a file that ends too soon waits for the rest. By default it does, unless it is XML.'),
    wait: duration
      .default('15 minutes')
      .describe('How long a file that has stopped growing waits for its trailer, marker, signature or checksum.'),
    accepted: disposal.default('leave').describe('What becomes of a source that is neither rejected nor held.'),
    rejected: disposal.default('leave').describe('The same for a rejected file.'),
    held: disposal.default('leave').describe('The same for a held file.'),
  })
  .describe('Collects the files from an endpoint, on each pass of `run` or `serve`.');

export type Disposal = z.output<typeof disposal>;
type ReceiveSource = z.output<typeof receiveSchema>;

export interface Receive extends Omit<ReceiveSource, 'every' | 'settle'> {
  readonly everyMilliseconds?: number;
  readonly settleMilliseconds: number;
  readonly waitMilliseconds: number;
}

export const outcomes = ['accepted', 'rejected', 'held'] as const;

export function compileReceive(document: Document, { every, settle, ...source }: ReceiveSource): Receive {
  for (const outcome of outcomes) {
    const way = source[outcome];
    if (typeof way === 'string') continue;
    if (way.move === undefined && way.rename === undefined)
      document.report(['receive', outcome], 'expected `move`, `rename` or both');
    if (way.replace && way.move !== undefined)
      document.report(['receive', outcome, 'replace'], 'nothing is replaced in another folder; put {id} in `rename`');
  }
  return {
    ...source,
    everyMilliseconds: every === undefined ? undefined : millisecondsOf(every),
    settleMilliseconds: millisecondsOf(settle ?? (source.marker ? '0 seconds' : '1 second')),
    waitMilliseconds: millisecondsOf(source.wait),
  };
}
