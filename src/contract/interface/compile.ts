import { compileExpression } from '../../expression/compile.ts';
import { type Expression, ExpressionError } from '../../expression/tree.ts';
import { compileAcknowledgements } from '../acknowledgement/compile.ts';
import type { Document, Path } from '../document.ts';
import { millisecondsOf } from '../duration.ts';
import { literally } from '../glob.ts';
import { type FindLayout, keysOf, type Levels, layoutAt } from '../levels.ts';
import { compileSend } from '../send/compile.ts';
import { compileVersions } from '../versions.ts';
import { compileExpect } from './expect.ts';
import { compileFollowUps } from './follow-ups.ts';
import { compileKind, type Handling, requireDateInName } from './kind.ts';
import type { Catalogue, FileKind, Interface, Parts } from './model.ts';
import { compileReceive } from './receive.ts';
import { type InterfaceSource, interfaceSchema } from './schema.ts';
import type { Base } from './setting.ts';
import { tablesRead } from './walk.ts';

function partsOf(document: Document, { mark, wait }: NonNullable<InterfaceSource['parts']>): Parts | undefined {
  const pieces = mark.split(/\{(parts?)\}/);
  if (pieces.length !== 5 || pieces[1] === pieces[3] || pieces[2] === '') {
    return void document.report(
      ['parts', 'mark'],
      'the mark needs {part} and {parts}, once each and with text between them',
    );
  }
  const pattern = pieces
    .map((piece, at) => (at % 2 === 0 ? literally(piece) : `(?<${piece}>\\d{1,6})(?!\\d)`))
    .join('');
  return { mark: new RegExp(pattern, 'i'), wait, waitMilliseconds: millisecondsOf(wait) };
}

export function constantsOf(
  document: Document,
  settings: Readonly<Record<string, string>>,
): Map<string, Expression<never>> {
  const resolve = (path: readonly string[], at: number): never => {
    throw new ExpressionError(`a setting is a constant; for text, write "'${path.join('.')}'"`, at);
  };
  return new Map(
    Object.entries(settings).flatMap(([name, text]) => {
      const value = document.attempt(['settings', name], () => compileExpression<never>(text, { resolve }));
      return value ? [[`settings.${name}`, value] as const] : [];
    }),
  );
}

function kindsOf(base: Base, name: string, source: InterfaceSource, findLayout: FindLayout): FileKind[] {
  const { document } = base;
  const top = { path: [], keys: source };
  const entries: [string, Levels<Handling>][] = source.kinds?.map((keys, at) => [
    keys.name,
    [top, { path: ['kinds', at], keys }],
  ]) ?? [[name, [top]]];
  const compileOne = (kindName: string, levels: Levels<Handling>, versions?: Path): FileKind[] => {
    const keys = keysOf(levels);
    const [path, named] = keys('layout');
    const namesake = named === undefined && source.kinds ? findLayout(kindName) : undefined;
    const layout = namesake ?? layoutAt(document, [path, named], findLayout);
    if (!layout) return [];
    const kind = compileKind({ ...base, layout }, kindName, levels);
    if (source.parts && kind.unit !== null)
      document.report(keys('reject')[0], 'parts load as one or not at all, so they need `reject: file`');
    if (versions) requireDateInName(document, versions, levels, kind);
    return [kind];
  };
  return entries.flatMap(([kindName, levels], at) => {
    const own = levels.at(-1)!;
    if (entries.findIndex(([other]) => other === kindName) < at)
      document.report([...own.path, 'name'], `another kind is named \`${kindName}\``);
    if (at < entries.length - 1 && own.keys.match === undefined)
      document.report(own.path, 'every kind but the last needs `match`');
    return compileVersions(document, levels, (version, versions) => compileOne(kindName, version, versions));
  });
}

const INBOUND_KEYS = [
  'match',
  'business_date',
  'sequence',
  'counted_as',
  'identity',
  'reject',
  'order',
  'rules',
  'versions',
  'parts',
] as const;

/** They would do nothing, and `rules` that slipped out from under `send` would let every row go. */
function refuseInboundKeys(document: Document, source: InterfaceSource): void {
  for (const key of INBOUND_KEYS.filter((each) => source[each] !== undefined)) {
    const hint = ['sequence', 'order', 'rules', 'versions'].includes(key) ? '; indent it under `send`' : '';
    document.report([key], `\`${key}\` here is for files that come in, and this interface only sends${hint}`, 'key');
  }
}

/** Throws a `ContractFailure` with every mistake that can be seen without the store. */
export function compileInterface(document: Document, findLayout: FindLayout): Interface {
  const source = document.parse(interfaceSchema);
  const name = document.file.replace(/^.*[\\/]|\.ya?ml$/g, '');
  const constants = constantsOf(document, source.settings ?? {});
  const receives = !source.send || (source.layout ?? source.kinds ?? source.load ?? source.receive) !== undefined;
  if (!receives) refuseInboundKeys(document, source);
  const build = (catalogue?: Catalogue): Interface => {
    const base = { document, catalogue, constants };
    const kinds = receives ? kindsOf(base, name, source, findLayout) : [];
    const send = source.send && compileSend(base, name, source.send, findLayout);
    const parts = source.parts && partsOf(document, source.parts);
    const receive = source.receive && compileReceive(document, source.receive);
    const expect = compileExpect(document, source.expect, kinds);
    const acknowledgements = compileAcknowledgements(base, source, { kinds, send }, findLayout);
    const sent = send?.messages.map((message) => message.name);
    const followUps = compileFollowUps(document, source.then, { kinds, expect, sent });
    document.finish();
    const tables = kinds.flatMap((kind) => [...kind.steps.map(({ into }) => into), ...tablesRead(kind)]);
    return {
      name,
      description: source.description,
      timeZone: source.time_zone,
      first: source.first,
      expect,
      followUps,
      kinds: kinds.map((kind) => ({ ...kind, answerNeeds: acknowledgements.acknowledge?.needs })),
      parts,
      receive,
      unwrap: source.unwrap,
      keep: source.keep,
      send,
      ...acknowledgements,
      tables: [...new Set([...tables, ...(send?.tables ?? [])])],
      bind: build,
    };
  };
  return build();
}
