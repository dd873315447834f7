import { compileExpression } from '../../expression/compile.ts';
import { type Expression, ExpressionError } from '../../expression/tree.ts';
import { compileAcknowledgements } from '../acknowledgement/compile.ts';
import type { Document, Path } from '../document.ts';
import { millisecondsOf } from '../duration.ts';
import { literally } from '../glob.ts';
import type { Layout } from '../model.ts';
import { compileSend } from '../send/compile.ts';
import { compileVersions } from '../versions.ts';
import { compileExpect } from './expect.ts';
import { compileFollowUps } from './follow-ups.ts';
import { compileKind, inherited, type Levels, requireDateInName } from './kind.ts';
import type { Catalogue, FileKind, Interface, Parts } from './model.ts';
import { compileReceive } from './receive.ts';
import { type InterfaceSource, interfaceSchema } from './schema.ts';
import { tablesRead } from './walk.ts';

/** Undefined if the workspace has no layout of this name. */
export type FindLayout = (name: string) => Layout | undefined;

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

function kindsOf(
  document: Document,
  name: string,
  source: InterfaceSource,
  findLayout: FindLayout,
  catalogue?: Catalogue,
): FileKind[] {
  const constants = constantsOf(document, source.settings ?? {});
  const top = { path: [], keys: source };
  const entries: [string, Levels][] = source.kinds?.map((keys, at) => [
    keys.name,
    [top, { path: ['kinds', at], keys }],
  ]) ?? [[name, [top]]];
  const compileOne = (kindName: string, levels: Levels, versions?: Path): FileKind[] => {
    const [path, layoutName] = inherited(levels, 'layout');
    const layout = layoutName === undefined ? undefined : findLayout(layoutName);
    if (!layout) {
      document.report(
        path,
        layoutName === undefined ? '`layout` is missing' : `there is no layout named \`${layoutName}\``,
      );
      return [];
    }
    const kind = compileKind({ document, catalogue, constants, layout }, kindName, levels);
    if (source.parts && kind.unit !== null)
      document.report(inherited(levels, 'reject')[0], 'parts load as one or not at all, so they need `reject: file`');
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

/** Throws a `ContractFailure` with every mistake that can be seen without the store. */
export function compileInterface(document: Document, findLayout: FindLayout): Interface {
  const source = document.parse(interfaceSchema);
  const name = document.file.replace(/^.*[\\/]|\.ya?ml$/g, '');
  const build = (catalogue?: Catalogue): Interface => {
    const receives = !source.send || (source.layout ?? source.kinds ?? source.load ?? source.receive) !== undefined;
    const kinds = receives ? kindsOf(document, name, source, findLayout, catalogue) : [];
    const base = { document, catalogue, constants: constantsOf(document, source.settings ?? {}) };
    const send = source.send && compileSend(base, name, source.send, findLayout);
    const parts = source.parts && partsOf(document, source.parts);
    const receive = source.receive && compileReceive(document, source.receive);
    const expect = compileExpect(document, source.expect, kinds);
    const acknowledgements = compileAcknowledgements(base, source, { kinds, send }, findLayout);
    const sent = send?.messages.map((message) => message.name);
    const followUps = compileFollowUps(document, source.then, { kinds, expect, sent });
    document.finish();
    const tables = new Set(kinds.flatMap((kind) => [...kind.steps.map(({ into }) => into), ...tablesRead(kind)]));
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
