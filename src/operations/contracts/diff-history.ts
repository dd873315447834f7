// Runs two contracts over the archived files.

import { agreeOnSecrets, type Difference, firstDifference } from '../../authoring/diff/readings.ts';
import { kindFor } from '../../codec/kind.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import type { Engine } from '../../engine/engine.ts';
import { layoutOf } from '../../engine/inspect/subject.ts';
import { fromLedger } from '../../engine/receive/incoming.ts';
import { plainSource } from '../../engine/receive/plain.ts';
import { receive } from '../../engine/receive/receive.ts';
import { readyInterface } from '../../engine/tables/ready.ts';
import { Failure } from '../../finding/failure.ts';
import type { Finding } from '../../finding/finding.ts';
import { type FileEntry, selectFiles } from '../../store/ledger/files.ts';
import { quoteText } from '../../store/names.ts';
import { isInterface } from '../../workspace/contracts.ts';
import type { Context } from '../context.ts';
import { TRIAL, unhindered } from '../exchange/try.ts';
import { conditionOf } from '../ledger/paging.ts';
import { withEngine } from '../premises/engine.ts';
import { openReader } from '../premises/reader.ts';
import { openLedger, readLedger } from '../premises/store.ts';
import { actedOn } from '../results/ledger.ts';
import { asFailure } from '../system-failure.ts';

interface Verdict {
  readonly outcome: string;
  readonly findings: readonly Finding[];
}

interface Altered extends Difference {
  /** Its outcome under each contract. They are equal where only values differ. */
  readonly old: string;
  readonly new: string;
}

type Listed = Pick<FileEntry, 'id' | 'interface' | 'name' | 'business_date'>;

export interface History {
  /** How many files were compared. */
  readonly read: number;
  readonly changed: readonly (Listed & Altered)[];
  /** Those whose bytes could not be had. */
  readonly unread: readonly (Listed & { readonly message: string })[];
}

export interface Comparison {
  readonly old: Layout | Interface;
  readonly fresh: Layout | Interface;
  /** Whose files to read. */
  readonly interfaces: readonly string[];
  /** Where layouts are compared, takes only the files that today have a layout of one of these names. */
  readonly layouts?: readonly string[];
  /** Whether the interfaces' own rules or steps differ, so that only the store can say what becomes of a file. */
  readonly tryRules: boolean;
  readonly from?: string;
  readonly to?: string;
}

const PAGE = 500;
const DAY = 'coalesce(f.business_date, cast(f.received_at as date))';

async function* archivedFiles(context: Context, { interfaces, from, to }: Comparison): AsyncGenerator<FileEntry> {
  const [dated, parameters] = conditionOf({ from: `${DAY} >= ?`, to: `${DAY} <= ?` }, { from, to });
  const condition = `f.interface in (${interfaces.map(quoteText).join(', ')}) and f.status <> 'duplicate' and ${dated}`;
  for (let after = 0; ; ) {
    const page = await readLedger(context, (transaction) =>
      selectFiles(transaction, `${condition} and f.id > ${after}`, parameters, `order by f.id limit ${PAGE}`),
    );
    yield* page.filter(({ wrapping }) => !wrapping?.refused);
    if (page.length < PAGE) return;
    after = page.at(-1)!.id;
  }
}

function layoutIn(contract: Layout | Interface, entry: FileEntry): Layout | undefined {
  if (!isInterface(contract)) return contract;
  if (entry.direction === 'inbound') return kindFor(contract, entry.wrapping?.inner ?? entry.name)?.layout;
  return layoutOf(contract, entry.kind === entry.interface ? { ...entry, kind: contract.name } : entry);
}

const faultsOf = ({ findings }: Verdict): string[] =>
  findings.map(({ severity, code, line, field, count }) => JSON.stringify([severity, code, line, field, count]));

/** The first finding that one verdict has and the other lacks. */
function alteration(old: Verdict, fresh: Verdict, mayShow: boolean): Altered {
  const only = (own: Verdict, other: Verdict): Finding | undefined => {
    const [ours, theirs] = [faultsOf(own), faultsOf(other)];
    const apart = own.findings.filter((_, at) => !theirs.includes(ours[at]!));
    return apart.find(({ severity }) => severity === 'error') ?? apart[0];
  };
  const [added, gone] = [only(fresh, old), only(old, fresh)];
  const finding = added?.severity === 'error' ? added : (gone ?? added);
  const place = [finding?.record, finding?.field].filter(Boolean).join('.') || 'the file';
  const words = mayShow ? finding?.message : `${finding?.code} in ${place}`;
  const message = !finding ? 'its outcome would change' : finding === added ? words! : `no longer: ${words}`;
  return { old: old.outcome, new: fresh.outcome, line: finding?.line ?? null, message };
}

/** Loads the file as if it were new, against today's tables, and rolls that back. */
async function rehearsed(context: Context, contract: Interface, entry: FileEntry): Promise<Verdict> {
  return withEngine(context, await openLedger(context), TRIAL, async (engine) => {
    const { source, size, content, assertUnchanged, wrapping } = fromLedger(engine, entry);
    const bound = unhindered(await readyInterface(engine, contract));
    const named = { ...bound, contract: { ...bound.contract, name: entry.interface } };
    const ids = await receive(engine, named, [{ source, size, content, assertUnchanged, wrapping }]);
    const { status, rejected, ignored, findings } = (await actedOn(engine, ids)).files[0]!;
    const left = [
      ...(status === 'partial' ? [`${rejected} rejected`] : []),
      ...(ignored > 0 ? [`${ignored} ignored`] : []),
    ];
    return { outcome: left.length > 0 ? `${status} (${left.join(', ')})` : status, findings };
  });
}

const takesWhole = (contract: Layout | Interface, name: string): boolean =>
  !isInterface(contract) || (kindFor(contract, name)?.unit ?? null) === null;

async function compareFile(context: Context, engine: Engine, comparison: Comparison, entry: FileEntry, today?: Layout) {
  const { old, fresh, tryRules } = comparison;
  const [was, is] = [layoutIn(old, entry), layoutIn(fresh, entry)];
  if (!was || !is) {
    const taken = (layout?: Layout): string => (layout ? 'taken' : 'not taken');
    return { old: taken(was), new: taken(is), line: null, message: 'only one of the contracts has a kind for it' };
  }
  const mayShow = agreeOnSecrets([was, is, today ?? was]);
  const source = plainSource(engine, entry);
  const read = (layout: Layout) => openReader(context).read(layout, source, { values: true });
  const readings = [read(was), read(is)] as const;
  const difference = await firstDifference(was, is, readings, mayShow);
  const isWhole = takesWhole(old, source.name) && takesWhole(fresh, source.name);
  const [before, after] = readings.map(({ report: { errors, findings } }): Verdict => {
    return { outcome: errors === 0 ? 'valid' : isWhole ? 'invalid' : `invalid (errors: ${errors})`, findings };
  }) as [Verdict, Verdict];
  if (before.outcome !== after.outcome) return alteration(before, after, mayShow);
  if (before.outcome === 'invalid') return undefined;
  if (tryRules && entry.direction === 'inbound' && isInterface(old) && isInterface(fresh)) {
    const [first, second] = [await rehearsed(context, old, entry), await rehearsed(context, fresh, entry)];
    if (first.outcome !== second.outcome) return alteration(first, second, mayShow);
  }
  return difference && { old: before.outcome, new: after.outcome, ...difference };
}

export async function history(context: Context, comparison: Comparison): Promise<History> {
  const result = { read: 0, changed: [] as History['changed'][number][], unread: [] as History['unread'][number][] };
  await withEngine(context, await openLedger(context), { kind: 'export', dryRun: false }, async (engine) => {
    const contracts = new Map(engine.interfaces().map((contract) => [contract.name, contract]));
    const progress = context.meter('Comparing', 0);
    for await (const entry of archivedFiles(context, comparison)) {
      engine.signal.throwIfAborted();
      const today = layoutOf(contracts.get(entry.interface), entry);
      const isOurs = isInterface(comparison.old)
        ? (layoutIn(comparison.old, entry) ?? layoutIn(comparison.fresh, entry))
        : today && (comparison.layouts?.includes(today.name) ?? true);
      if (!isOurs) continue;
      const listed = { id: entry.id, interface: entry.interface, name: entry.name, business_date: entry.business_date };
      try {
        const altered = await compareFile(context, engine, comparison, entry, today);
        if (altered) result.changed.push({ ...listed, ...altered });
        result.read++;
      } catch (error) {
        const failure = asFailure(error);
        if (!failure || failure.kind === 'usage') throw error;
        result.unread.push({ ...listed, message: failure.message });
      }
      progress(entry.size);
    }
  });
  if (result.read + result.unread.length > 0) return result;
  const dates = (comparison.from ?? comparison.to) ? ' between those dates' : '';
  throw new Failure('usage', `the archive has no such files of ${comparison.interfaces.join(' or ')}${dates}`);
}
