// `then`: what comes next, once a file or a day is in.
import * as z from 'zod';
import { suggestion } from '../../finding/nearest.ts';
import { type BoundSql, compileSql } from '../bound-sql.ts';
import type { Document } from '../document.ts';
import { oneOrMore } from '../scalars.ts';
import type { Expectation } from './expect.ts';
import type { FileKind } from './model.ts';

const inbound = ['accepted', 'partial', 'rejected', 'superseded', 'backed-out'] as const;
const outbound = ['delivered', 'acknowledged', 'refused'] as const;
const periods = ['day', 'week'] as const;
const events = [...inbound, ...outbound, ...periods] as const;
type FollowUpEvent = (typeof events)[number];

/** What a follow-up's SQL may name, with its type. */
export const followUpParameters = {
  event: 'text',
  interface: 'text',
  business_date: 'date',
  file_id: 'integer',
  file_name: 'text',
  sequence: 'integer',
} as const;

const entry = z.strictObject({
  on: oneOrMore(z.enum(events))
    .optional()
    .describe(
      "A file's new status, or a complete `day` or `week`. By default `accepted`, or for a sender `delivered`.",
    ),
  kinds: oneOrMore(z.string()).optional().describe('Only files of these kinds.'),
  once: z.boolean().default(false).describe('A day or a week starts it only once, whatever is sent again.'),
  to: z.string().min(1).optional().describe('The channel of waybill.yaml to run or tell.'),
  rows: z.enum(['csv', 'parquet']).optional().describe("Hands a command the file's rows, in the folder {rows}."),
  sql: oneOrMore(z.string()).optional().describe('Statements to run in one transaction, with :file_id and the like.'),
});

export const followUpsSchema = z
  .record(z.string().regex(/^\w[\w-]*$/, 'expected letters, digits, - and _'), entry)
  .describe('What comes next, by name.');

export interface FollowUp extends Pick<z.output<typeof entry>, 'kinds' | 'once' | 'to' | 'rows'> {
  readonly name: string;
  readonly on: readonly FollowUpEvent[];
  readonly sql: readonly BoundSql[];
}

interface Owner {
  readonly kinds: readonly FileKind[];
  readonly expect?: Expectation;
  /** The kinds of file that it sends, if it does. */
  readonly sent?: readonly string[];
}

function mistakesIn(source: z.output<typeof entry>, on: FollowUp['on'], { kinds, expect, sent }: Owner) {
  const possible: readonly string[] = [...(kinds.length > 0 ? inbound : []), ...(sent ? outbound : []), ...periods];
  const impossible = on.find((event) => !possible.includes(event));
  const names = [...kinds.map(({ name }) => name), ...(sent ?? [])];
  const stranger = source.kinds?.find((kind) => !names.includes(kind));
  const ofFiles = on.some((event) => event !== 'day' && event !== 'week');
  const mistakes: [key: string, message: string | false | undefined][] = [
    ['sql', (source.to === undefined) === (source.sql === undefined) && 'a follow-up has either `to` or `sql`'],
    ['on', impossible && `no file of this interface is ever ${impossible}`],
    ['on', on.includes('day') && !expect && 'a day is complete when it has the files that `expect` names; add that'],
    ['on', on.includes('week') && !expect?.weekEnds && 'say when a week ends, with `week_ends` under `expect`'],
    ['kinds', stranger && `no kind is named \`${stranger}\`${suggestion(stranger, names)}`],
    ['kinds', source.kinds && !ofFiles && '`kinds` chooses among files, and a day has all its kinds'],
    ['once', source.once && ofFiles && '`once` is for a day or a week'],
    ['rows', source.rows && (!source.to || !on.includes('accepted')) && "an accepted file's rows go `to` a command"],
  ];
  return mistakes.filter((mistake): mistake is [string, string] => Boolean(mistake[1]));
}

export function compileFollowUps(
  document: Document,
  sources: z.output<typeof followUpsSchema> | undefined,
  owner: Owner,
): FollowUp[] {
  return Object.entries(sources ?? {}).map(([name, source]) => {
    const on = source.on ?? [owner.kinds.length > 0 ? 'accepted' : 'delivered'];
    for (const [key, message] of mistakesIn(source, on, owner)) document.report(['then', name, key], message);
    const sql = (source.sql ?? []).map((text, at) =>
      compileSql(document, ['then', name, 'sql', at], text, Object.keys(followUpParameters)),
    );
    return { ...source, name, on, sql };
  });
}
