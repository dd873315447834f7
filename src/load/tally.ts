// Accounts for every record of a file that was loaded: read = loaded + rejected + ignored.
import type { TallyLine } from '../store/ledger/files.ts';
import { allOf } from './conditions.ts';
import type { Loaded } from './steps.ts';
import { isInUnit } from './units.ts';
import type { Work } from './work.ts';

const NO_STEP = 'no step loads it';

const whyIgnored: Readonly<Record<string, string>> = {
  'not-newer': 'it is not newer than what is loaded',
  repeated: 'it repeats another record',
  'not-found': 'its key is not in the table',
  ignored: 'a rule says so',
};

async function ignoredReason({ transaction, faults }: Work): Promise<string> {
  const rows = await transaction.query<{ code: string }>(
    `select distinct code from ${faults.table} where verdict = 'ignore' order by 1`,
  );
  return rows.map(({ code }) => whyIgnored[code]).join(', or ');
}

async function stagedTally(
  work: Work,
  record: number,
  fileId: number,
  taken: readonly (string | null)[],
): Promise<TallyLine[]> {
  const { transaction, stage, faults } = work;
  const kept = faults.notIgnored(...stage.lineage(record).map((column) => `s.${column}`));
  const passed = allOf(kept, faults.notRejected('s'));
  const ordinals = taken.map((table) => `select _ordinal from ${table}`).join(' union all ');
  const took = taken.length === 0 ? 'false' : !taken.includes(null) && `s._ordinal in (${ordinals})`;
  const count = (where: string): string =>
    `(select count(*) from ${stage.rows(record)} s where s._file_id = ${fileId} and ${where})`;
  const [row] = await transaction.query<Record<'staged' | 'kept' | 'passed' | 'loaded', number>>(
    `select ${count('true')} as staged, ${count(kept)} as kept, ${count(passed)} as passed, ${count(allOf(passed, took))} as loaded`,
  );
  const { staged, kept: left, passed: sound, loaded } = row!;
  const { name } = work.kind.layout.records[record]!;
  const failed = record === work.kind.unit ? 'it has errors' : 'it, or the record that it belongs to, has errors';
  return [
    { record: name, outcome: 'loaded', count: loaded },
    { record: name, outcome: 'rejected', reason: failed, count: left - sound },
    { record: name, outcome: 'ignored', reason: staged > left ? await ignoredReason(work) : '', count: staged - left },
    { record: name, outcome: 'ignored', reason: NO_STEP, count: sound - loaded },
  ];
}

/** Lines that say the same are added together, and empty ones dropped. */
function summed(lines: readonly TallyLine[]): TallyLine[] {
  const sums = new Map<string, TallyLine>();
  for (const line of lines.filter(({ count }) => count > 0)) {
    const key = [line.record, line.outcome, line.reason].join('\n');
    sums.set(key, { ...line, count: line.count + (sums.get(key)?.count ?? 0) });
  }
  return [...sums.values()];
}

/** `read` counts the file's records by type, and `before` is the tally that a resumed file had. */
export async function tallyOf(
  work: Work,
  fileId: number,
  read: Readonly<Record<string, number>>,
  taken: Loaded['taken'],
  before: readonly TallyLine[],
): Promise<TallyLine[]> {
  const lines = work.resumed ? before.filter(({ outcome }) => outcome !== 'rejected') : [];
  for (const { index, name } of work.kind.layout.records) {
    const count = read[name] ?? 0;
    const steps = taken.get(index) ?? [];
    if (count === 0 || (work.resumed && !isInUnit(work, index))) continue;
    const inPart = work.resumed || work.faults.size > 0 || (steps.length > 0 && !steps.includes(null));
    if (inPart && work.stage.records.includes(index)) lines.push(...(await stagedTally(work, index, fileId, steps)));
    else if (steps.length > 0) lines.push({ record: name, outcome: 'loaded', count });
    else lines.push({ record: name, outcome: 'ignored', reason: NO_STEP, count });
  }
  return summed(lines);
}
