import { suggestion } from '../../finding/nearest.ts';
import { timetableOf } from '../calendar.ts';
import type { Document, Path } from '../document.ts';
import { millisecondsOf } from '../duration.ts';
import type { Formula } from '../interface/model.ts';
import type { Base } from '../interface/setting.ts';
import { type FindLayout, keysOf, type Levels, layoutAt } from '../levels.ts';
import type { Layout } from '../model.ts';
import { compileVersions } from '../versions.ts';
import { compileMessageType } from './message.ts';
import type { Daily, MessageType, Send } from './model.ts';
import type { MessageSource, SendSource } from './schema.ts';
import { conditionAt, fileScope, type Scope } from './scope.ts';
import { everySource, messageFormulas } from './walk.ts';

const MIDNIGHT = { daysLater: 1, working: false, minutes: 0 };

function dailyOf(scope: Scope, source: NonNullable<SendSource['daily']>): Daily {
  const { at = MIDNIGHT, days, holidays, ready, watch_for = '14 days' } = source;
  return {
    at: timetableOf(at, source),
    days,
    holidays,
    ready: typeof ready === 'object' ? ready : conditionAt(scope, [['send', 'daily', 'ready'], ready]),
    watchMilliseconds: millisecondsOf(watch_for),
  };
}

function layoutOf(document: Document, levels: Levels<MessageSource>, findLayout: FindLayout): Layout | undefined {
  const [path, name] = keysOf(levels)('layout');
  const layout = layoutAt(document, [path, name], findLayout);
  if (layout && !layout.fileName)
    document.report(path, `the layout \`${name}\` needs a \`name\`, by which to name its files`);
  return layout;
}

/** With no day to go by, only its marks keep a row from being sent on every pass. */
function checkOutbox(document: Document, levels: Levels<MessageSource>, { marks, due, rules }: MessageType): void {
  const keys = keysOf(levels);
  if (!marks.some(({ source }) => source === due))
    document.report(keys('then')[0], 'without `daily`, a message needs a `then` that marks or deletes its own rows');
  if (rules.some(({ withholds }) => !withholds))
    document.report(keys('rules')[0], 'without `daily`, an ignored row would stay due; leave it out with `where`');
}

function messagesOf(base: Base, name: string, source: SendSource, findLayout: FindLayout): MessageType[] {
  const { document } = base;
  const top = { path: ['send'], keys: source };
  const entries: [string, Levels<MessageSource>][] = source.messages?.map((keys, at) => [
    keys.name,
    [top, { path: ['send', 'messages', at], keys }],
  ]) ?? [[name, [top]]];
  const subjects = entries.flatMap(([, levels]) => Object.keys(keysOf(levels)('about')[1] ?? {}));
  const compileOne = (own: string, levels: Levels<MessageSource>, versions?: Path): MessageType[] => {
    const keys = keysOf(levels);
    if (versions && !source.daily)
      document.report(versions, '`versions` chooses a layout by business date, and only `daily` gives one', 'key');
    if (keys('from')[1] === undefined) document.report(keys('from')[0], '`from` is missing');
    const layout = layoutOf(document, levels, findLayout);
    if (!layout || keys('from')[1] === undefined) return [];
    const scope = fileScope(base, layout, source.daily !== undefined);
    const message = compileMessageType(scope, own, layout, levels, [['send', 'daily', 'date'], source.daily?.date]);
    if (!source.daily) checkOutbox(document, levels, message);
    if (source.daily && message.per === 'row' && message.rules.length > 0)
      document.report(
        keys('rules')[0],
        'with a file for each row, one that is left out has no file to be recorded with',
      );
    if (message.group.length > 0 && message.marks.some((mark) => mark.source === message.due))
      document.report(keys('then')[0], 'rows that are grouped cannot be marked');
    for (const { name } of message.after.filter((subject) => !subjects.includes(subject.name)))
      document.report(
        [...keys('after')[0], name],
        `no message is \`about\` a ${name}${suggestion(name, subjects)}`,
        'key',
      );
    return [message];
  };
  return entries.flatMap(([own, levels], at) => {
    if (entries.findIndex(([other]) => other === own) < at)
      document.report(levels.at(-1)!.path, `another message is named \`${own}\``);
    return compileVersions(document, levels, (version, versions) => compileOne(own, version, versions));
  });
}

const aggregated = (formulas: readonly Formula[]): string[] =>
  formulas.flatMap(({ reads }) => reads.flatMap((name) => (name.of === 'aggregate' ? String(name.over) : [])));

function tablesOfMessage(message: MessageType): string[] {
  return [
    ...everySource(message).flatMap(({ table, lookups }) => [table, ...lookups.keys()]),
    ...message.rules.flatMap(({ test }) => (test.of === 'in' ? test.table : [])),
    ...aggregated(messageFormulas(message)),
  ];
}

export function compileSend(base: Base, name: string, source: SendSource, findLayout: FindLayout): Send {
  const messages = messagesOf(base, name, source, findLayout);
  const layout = messages[0]?.layout;
  const daily = source.daily && layout && dailyOf(fileScope(base, layout, true), source.daily);
  if (source.sequence === 'daily' && !source.daily) base.document.report(['send', 'sequence'], 'this needs `daily`');
  const awaited = daily?.ready && 'tree' in daily.ready ? aggregated([daily.ready]) : [];
  return {
    to: source.to,
    wrap: source.wrap,
    daily,
    sequence: source.sequence ?? (daily ? 'daily' : 'running'),
    messages,
    tables: [...new Set([...messages.flatMap(tablesOfMessage), ...awaited])],
  };
}
