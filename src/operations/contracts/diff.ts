import * as z from 'zod';
import { type Change, type Effect, worstOf } from '../../authoring/diff/change.ts';
import { interfaceChanges, rulesDiffer } from '../../authoring/diff/interface.ts';
import { layoutChanges } from '../../authoring/diff/layout.ts';
import { isoDate } from '../../contract/calendar.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import { Failure } from '../../finding/failure.ts';
import { contractNamed, looksLikePath } from '../../workspace/contract-files.ts';
import { isInterface } from '../../workspace/contracts.ts';
import { shownPath } from '../../workspace/folders.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import type { Comparison, History } from './diff-history.ts';

export type { Change, Effect, History };

export interface Diffed {
  readonly old: string;
  readonly new: string;
  readonly senders: Effect;
  readonly readers: Effect;
  readonly breaks: boolean;
  readonly changes: readonly Change[];
  readonly history: History | null;
}

type Contract = Layout | Interface;

/** A name stands for an interface first, unless it is set against a layout and there is a layout of that name too. */
function contractsOf(workspace: Workspace, references: readonly string[]): [Contract, Contract] {
  const { contracts } = workspace;
  const found = references.map((reference) => contracts.compile(contracts.find(reference)));
  if (found.every(isInterface)) return found as [Contract, Contract];
  return found.map((contract, at) => {
    if (!isInterface(contract)) return contract;
    const reference = references[at]!;
    const path = looksLikePath(reference) ? undefined : contractNamed(reference, [workspace.path('layouts')]);
    if (path !== undefined) return contracts.compile(path);
    throw new Failure(
      'usage',
      `${reference} is an interface, and ${references[1 - at]} is a layout; compare two of a kind`,
    );
  }) as [Contract, Contract];
}

/** Whose archived files these contracts are about. */
function scopeOf(context: Context, old: Contract, fresh: Contract, named?: string) {
  const { contracts } = context.workspace;
  const names = [old.name, fresh.name];
  const lays = ({ kinds, send }: Interface): boolean =>
    [...kinds, ...(send?.messages ?? [])].some(({ layout }) => names.includes(layout.name));
  const users = contracts
    .soundInterfaces()
    .filter((each) => (isInterface(old) ? names.includes(each.name) : lays(each)));
  const interfaces = named === undefined ? users.map(({ name }) => name) : [contracts.interfaceName(named)];
  if (interfaces.length === 0)
    throw new Failure(
      'usage',
      `no interface here uses ${[...new Set(names)].join(' or ')}; say whose files to read with --interface`,
    );
  const tryRules =
    isInterface(old) && isInterface(fresh) && rulesDiffer(old, fresh, (each) => contracts.documentOf(each));
  const layouts = users.some(({ name }) => interfaces.includes(name)) ? names : undefined;
  return { old, fresh, interfaces, layouts, tryRules } satisfies Comparison;
}

const date = (meaning: string) => isoDate.optional().describe(meaning).meta({ placeholder: 'yyyy-mm-dd' });

export const diff = operation({
  summary: 'Say whether a change to a layout or an interface breaks its senders or its readers.',
  role: 'admin',
  input: z.strictObject({
    old: z.string().min(1).describe('a layout or an interface as it is, by name or path'),
    new: z.string().min(1).describe('the same as it would be'),
    history: z.boolean().default(false).describe('also list the archived files whose outcome or values would change'),
    from: date('with --history, only files of this business date or later'),
    to: date('with --history, only files of this business date or earlier'),
    interface: z
      .string()
      .min(1)
      .optional()
      .describe('with --history, whose files to read')
      .meta({ placeholder: 'name' }),
    strict: z.boolean().default(false).describe('count a change whose effect cannot be told as breaking'),
  }),

  async run(input, context): Promise<Diffed> {
    const { workspace } = context;
    const { from, to } = input;
    if (!input.history && (from ?? to ?? input.interface))
      throw new Failure('usage', '--from, --to and --interface go with --history');
    if (input.history) workspace.require();
    const [old, fresh] = contractsOf(workspace, [input.old, input.new]);
    const documentOf = (contract: Contract) => workspace.contracts.documentOf(contract);
    const changes = isInterface(old)
      ? interfaceChanges(old, fresh as Interface, documentOf)
      : layoutChanges(old, fresh as Layout, documentOf);
    const history = input.history
      ? await (await import('./diff-history.ts')).history(context, {
          ...scopeOf(context, old, fresh, input.interface),
          from,
          to,
        })
      : null;
    const [senders, readers] = [
      worstOf(changes.map((change) => change.senders)),
      worstOf(changes.map((change) => change.readers)),
    ];
    const worst = worstOf([senders, readers]);
    const breaks = worst === 'breaks' || (input.strict && worst === 'unknown') || Boolean(history?.changed.length);
    return {
      old: shownPath(documentOf(old).file),
      new: shownPath(documentOf(fresh).file),
      senders,
      readers,
      breaks,
      changes,
      history,
    };
  },

  outcome: ({ breaks, history }) => (history?.unread.length ? 'outside' : breaks ? 'refused' : 'well'),
});
