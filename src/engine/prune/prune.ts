// Applies an interface's `keep`. A file's entry, its history and its source are never pruned, so it is always known again.
import type { Interface } from '../../contract/interface/model.ts';
import { audit } from '../../store/ledger/acts.ts';
import type { Engine } from '../engine.ts';
import { pruneBytes } from './bytes.ts';
import { pruneFindings } from './findings.ts';
import { pruneTables } from './tables.ts';

export interface Pruned {
  readonly interface: string;
  /** Archived files, and their original size. */
  readonly contents: number;
  readonly bytes: number;
  /** These three count rows. */
  readonly undo: number;
  readonly findings: number;
  readonly rows: number;
}

const REST_MILLISECONDS = 3_600_000;

/** A service keeps its contracts from one pass to the next, and a command has new ones. */
const lastLooks = new WeakMap<Interface, number>();

function summaryOf({ contents, undo, findings, rows }: Pruned): string {
  const parts = Object.entries({ 'archived files': contents, 'undo copies': undo, findings, 'loaded rows': rows });
  return parts.flatMap(([what, count]) => (count > 0 ? `${what}: ${count}` : [])).join(', ');
}

/** A contract with a mistake may be the one that has yet to send them. */
function mayPruneRows(engine: Engine, { name }: Interface): boolean {
  const [unsound] = engine.unsound();
  if (unsound) engine.notice(`No rows of ${name} are pruned until the contract of ${unsound} is mended.`);
  return !unsound;
}

export async function prune(engine: Engine, contract: Interface): Promise<Pruned> {
  const { name, keep = {} } = contract;
  const pruned = {
    interface: name,
    ...(keep.bytes ? await pruneBytes(engine, contract) : { contents: 0, bytes: 0 }),
    undo: keep.undo ? await pruneTables(engine, contract, 'undo') : 0,
    findings: keep.findings ? await pruneFindings(engine, contract) : 0,
    rows: keep.rows && mayPruneRows(engine, contract) ? await pruneTables(engine, contract, 'rows') : 0,
  };
  const summary = summaryOf(pruned);
  const intent = { ...engine.intent, kind: 'prune' };
  if (summary) await engine.transact((transaction) => audit(transaction, intent, `interface ${name}`, summary));
  return pruned;
}

/** The task of a pass. A service does it once an hour. */
export async function pruneInTurn(engine: Engine, contract: Interface): Promise<void> {
  if (!engine.dryRun && performance.now() < (lastLooks.get(contract) ?? -REST_MILLISECONDS) + REST_MILLISECONDS) return;
  if (!engine.dryRun) await engine.archive.tidy();
  const summary = summaryOf(await prune(engine, contract));
  if (summary) engine.notice(`${engine.dryRun ? 'Would prune' : 'Pruned'} from ${contract.name}: ${summary}`);
  if (engine.intent.kind === 'serve') lastLooks.set(contract, performance.now());
}
