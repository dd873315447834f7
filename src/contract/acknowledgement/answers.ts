import type * as z from 'zod';
import { FLAG, TEXT } from '../../expression/value.ts';
import { suggestion } from '../../finding/nearest.ts';
import { timetableOf, weekdays } from '../calendar.ts';
import { millisecondsOf } from '../duration.ts';
import type { Base } from '../interface/setting.ts';
import type { Layout } from '../model.ts';
import type { Send } from '../send/model.ts';
import type { Answers } from './model.ts';
import type { answersSchema } from './schema.ts';
import { fileTypes, nameTypes, Terms } from './terms.ts';

type Source = z.output<typeof answersSchema>;

const KEY = 'answers';

/** Whether a file that was cut short cannot pass its check: it is XML, or must end in a trailer. */
function showsItsEnd({ framing, structure: { positions, first } }: Layout): boolean {
  const isTrailer = (at: number): boolean => positions[at]!.next.length === 0 && !first.includes(at);
  return framing.format === 'xml' || positions.every(({ last }, at) => !last || isTrailer(at));
}

function checkKeys({ document }: Base, source: Source, layout: Layout): void {
  const records = layout.records.map(({ name }) => name);
  if (Object.keys(source.key).length === 0)
    document.report([KEY, 'key'], 'expected a pair such as file.name: answer.file_name');
  if (!source.match && !layout.fileName)
    document.report([KEY], `\`match\` is missing, and the layout \`${layout.name}\` has no \`name\``, 'key');
  if (source.each !== undefined && !records.includes(source.each))
    document.report([KEY, 'each'], `\`${source.each}\` is not a record type${suggestion(source.each, records)}`);
  if (source.by && source.within) document.report([KEY, 'within'], 'give `by` or `within`, and not both', 'key');
  for (const day of weekdays.filter((each) => source[each] && !source.by))
    document.report([KEY, day], 'give `by` too, for the other days', 'key');
}

export function compileAnswers(base: Base, source: Source, layout: Layout, send: Send): Answers {
  checkKeys(base, source, layout);
  const sent = send.messages.map((message) => message.layout);
  const ours = new Terms(base, sent, fileTypes(sent));
  const theirs = new Terms(base, [layout], nameTypes([layout]), true);
  const key = Object.entries(source.key).map(([our, their]) => ({
    ours: ours.at([KEY, 'key', our], our, TEXT)!,
    theirs: theirs.at([KEY, 'key', our], their, TEXT)!,
  }));
  const reason = theirs.at([KEY, 'reason'], source.reason, TEXT);
  const keyed = key.map((pair) => pair.theirs);
  const stored = {
    key: [...theirs.fieldsOf(...keyed), ...ours.fieldsOf(...key.map((pair) => pair.ours))],
    reason: theirs.fieldsOf(reason),
  };
  for (const [name, fields] of Object.entries(stored)) {
    const secret = fields.find(({ field }) => field.sensitive);
    if (secret)
      base.document.report([KEY, name], `\`${secret.key}\` is sensitive, and this is kept in the ledger`, 'key');
  }
  return {
    layout,
    from: source.from ?? send.to,
    match: source.match,
    key,
    each: source.each ?? theirs.rowOf(...keyed),
    hash: theirs.at([KEY, 'hash'], source.hash, TEXT),
    accepted: theirs.at([KEY, 'accepted'], source.accepted, FLAG),
    refused: theirs.at([KEY, 'refused'], source.refused, FLAG),
    reason: reason && { value: reason, each: theirs.rowOf(reason) },
    ourNeeds: ours.needs,
    theirNeeds: theirs.needs,
    settleMilliseconds: millisecondsOf(source.settle ?? (showsItsEnd(layout) ? '0 seconds' : '1 second')),
    mostBytes: source.max_size ?? 32 << 20,
    by: source.by && timetableOf(source.by, source),
    withinMilliseconds: source.within === undefined ? undefined : millisecondsOf(source.within),
  };
}
