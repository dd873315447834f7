// What is decided about a file, and how that enters the ledger.
import type { FileKind } from '../../contract/interface/model.ts';
import type { Finding } from '../../finding/finding.ts';
import type { FiledFinding } from '../../load/findings.ts';
import { audit } from '../../store/ledger/acts.ts';
import {
  addFile,
  type FileStatus,
  findFile,
  type HeldFor,
  type Judged,
  saveFile,
  type TallyLine,
} from '../../store/ledger/files.ts';
import { findingsOf, saveFindings } from '../../store/ledger/findings.ts';
import { storedTime } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import { beginAct, type Engine } from '../engine.ts';
import { keepOutline } from '../inspect/outlines.ts';
import { reclaim } from '../prune/pruned.ts';
import type { Incoming } from '../receive/incoming.ts';
import { contractHash } from '../tables/bind.ts';
import { type Candidate, factText } from './candidate.ts';
import { identityOf } from './identity.ts';

/** One ruling covers a file and all its parts. */
export interface Ruling {
  readonly status: FileStatus;
  readonly reason: string | null;
  readonly findings: readonly FiledFinding[];
  readonly heldFor?: HeldFor;
  readonly supersededBy?: number;
  /** By file, where records were loaded. Otherwise every record shares the file's fate. */
  readonly tallies?: ReadonlyMap<number, readonly TallyLine[]>;
}

/** The files that one ruling is on. */
export interface Docket {
  readonly engine: Engine;
  readonly interfaceName: string;
  /** Undefined for a file whose name fits no kind. */
  readonly kind: FileKind | undefined;
  readonly files: readonly Incoming[];
}

/** A ruling whose one finding says the same of each file. */
export function plainRuling(
  files: readonly Incoming[],
  status: FileStatus,
  finding: Finding,
  heldFor?: HeldFor,
): Ruling {
  return { status, reason: finding.message, heldFor, findings: files.map(({ id }) => ({ ...finding, file: id })) };
}

/** Whether another command has acted on one of the files since they were looked up. Ask under the interface's lock. */
export async function hasMoved(transaction: Transaction, files: readonly Incoming[]): Promise<boolean> {
  for (const { entry } of files) {
    if (entry && (await findFile(transaction, entry.id))?.act_id !== entry.act_id) return true;
  }
  return false;
}

export const openAct = (transaction: Transaction, { engine, kind }: Docket): Promise<number> =>
  beginAct(transaction, engine, kind ? contractHash(kind) : null);

function sharedFate({ report }: Candidate, { status }: Ruling): TallyLine[] {
  const counts = Object.entries({ ...report?.records, '(unknown)': report?.unknownRecords ?? 0 }).filter(
    ([, count]) => count > 0,
  );
  return counts.map(([record, count]) => ({
    record,
    outcome: status === 'rejected' ? 'rejected' : 'ignored',
    reason: `the file is ${status}`,
    count,
  }));
}

async function entryFor(docket: Docket, candidate: Candidate, ruling: Ruling, act: number): Promise<Judged> {
  const { engine, kind, files } = docket;
  const { file, facts, report } = candidate;
  const { hash, size } = await file.content();
  const said = { reason: ruling.reason, held_for: ruling.heldFor ?? null, act_id: act };
  // Its loaded records are still loaded, whatever has stopped the failed ones this time.
  if (file.entry?.status === 'partial' && !ruling.tallies) return { ...file.entry, ...said };
  const sequence = factText(kind?.sequence, facts);
  return {
    id: file.id,
    interface: docket.interfaceName,
    name: file.source.name,
    content: hash,
    wrapping: file.wrapping,
    size,
    batch_id: file.batchId,
    received_at: file.entry?.received_at ?? storedTime(engine.now()),
    status: ruling.status,
    ...said,
    kind: kind?.name ?? null,
    identity: (kind && identityOf(kind, facts)) ?? null,
    business_date: factText(kind?.businessDate, facts),
    sequence: sequence === null ? null : Number(sequence),
    counted_as: factText(kind?.countedAs, facts),
    part_of: null,
    part: null,
    parts: null,
    ...file.part,
    group_id: files[0]!.id,
    superseded_by: ruling.supersededBy ?? null,
    tally: ruling.tallies?.get(file.id) ?? sharedFate(candidate, ruling),
    totals: report?.totals ?? [],
  };
}

/** A partial file keeps what was said of the records that were not judged again. */
async function earlierFindings(transaction: Transaction, { entry }: Incoming, ruling: Ruling): Promise<Finding[]> {
  if (entry?.status !== 'partial') return [];
  const earlier = (await findingsOf(transaction, [entry.id])).get(entry.id) ?? [];
  const key = ({ line, code, field, message }: Finding): string => [line, code, field, message].join('\n');
  const fresh = new Set(ruling.findings.map(key));
  return earlier.filter((finding) => !fresh.has(key(finding)) && (finding.severity === 'warning' || !ruling.tallies));
}

export async function record(
  transaction: Transaction,
  docket: Docket,
  candidates: readonly Candidate[],
  ruling: Ruling,
  act: number,
): Promise<void> {
  for (const candidate of candidates) {
    const { file } = candidate;
    const entry = await entryFor(docket, candidate, ruling, act);
    await file.assertUnchanged();
    await file.onEntry?.(transaction, entry, candidate.report);
    const own = ruling.findings.filter((finding) => finding.file === file.id).map(({ file: _, ...finding }) => finding);
    const findings = [...(await earlierFindings(transaction, file, ruling)), ...own].sort(
      (a, b) => (a.line ?? 0) - (b.line ?? 0),
    );
    await (file.entry ? saveFile : addFile)(transaction, entry);
    await reclaim(transaction, docket.engine, entry.id);
    if (candidate.outline) await keepOutline(transaction, entry.content, docket.kind!.layout, candidate.outline);
    await candidate.reckoning?.keep(transaction, file.id, candidate.report!);
    if (file.entry || findings.length > 0) await saveFindings(transaction, file.id, findings);
    if (!docket.engine.routine) await audit(transaction, docket.engine.intent, `file ${file.id}`, entry.status, act);
  }
}
