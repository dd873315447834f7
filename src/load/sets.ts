// The sets that a step replaces, and the claims that say which file holds each.
import type { Step } from '../contract/interface/model.ts';
import { namesIn, stepFormulas } from '../contract/interface/walk.ts';
import { quoteText } from '../store/names.ts';
import { mergedSql, type Slot, slotsNamed } from './columns.ts';
import { allOf } from './conditions.ts';
import { formulaSql, textSql } from './formula.ts';
import { placeOf } from './rules.ts';
import type { Run } from './run.ts';
import { ancestorColumn } from './stage.ts';
import { countRows, fileRows, firstFile, index, materialise } from './work.ts';

/** A set's name in the ledger, such as `company=A, date=2026-12-31`. The whole table's is empty. */
function scopeOf(slots: readonly Slot[]): string {
  const parts = slots.map(({ column, next, assignment }) => {
    const plain = textSql(`s.${next}`, column.type);
    // Findings quote a set's name.
    const text = assignment?.value?.sensitive ? `md5(${plain})` : plain;
    return `${quoteText(`${column.name}=`)} || replace(replace(${text}, '\\', '\\\\'), ',', '\\,')`;
  });
  return parts.join(` || ', ' || `) || `cast('' as text)`;
}

/** The rows that name the sets. */
function owners(run: Run): string {
  const { owner } = run.step.replace!;
  const { stage, faults } = run.work;
  if (owner === 'file') return fileRows(run.work);
  if (owner === 'row') return run.incoming();
  const kept = faults.notIgnored(...stage.lineage(owner).map((column) => `s.${column}`));
  return `(select * from ${stage.rows(owner, namesIn(stepFormulas(run.step)))} s where ${kept})`;
}

/** A query of each set once: its values under the merged row's names, its `scope`, and its `version`. */
export function setsQuery(run: Run): string {
  const { step, work } = run;
  const slots = slotsNamed(run.slots, step.replace!.columns);
  const values = slots.map((slot) => `${mergedSql(run, step, slot)} as ${slot.next}`);
  const names = slots.map((slot) => slot.next);
  const version = step.key.length === 0 && step.newest ? formulaSql(run, step.newest) : 'cast(null as text)';
  const each = `select ${[...values, `${version} as version`, 's._ordinal'].join(', ')} from ${owners(run)} s where ${work.faults.live('s')}`;
  const grouped = `select ${[...names, 'max(version) as version', 'max(_ordinal) as last_owner'].join(', ')} from (${each}) s
    where ${allOf(...names.map((name) => `${name} is not null`))} ${names.length > 0 ? `group by ${names.join(', ')}` : 'having count(*) > 0'}`;
  return `select s.*, ${scopeOf(slots)} as scope from (${grouped}) s`;
}

/** That the stored row `t` is in one of the sets. */
export function inSets(run: Run, sets: string): string {
  const slots = slotsNamed(run.slots, run.step.replace!.columns);
  return `exists (select 1 from ${sets} z where ${allOf(...slots.map((slot) => `t.${slot.quoted} = z.${slot.next}`))})`;
}

const claimOn = (run: Run, set: string): string => `c.target = ${quoteText(run.target)} and c.scope = ${set}.scope`;

/** Whether a set may already hold rows from this same file, loaded before its failed records were replayed. */
export function resumesSets({ step, work }: Run): boolean {
  const { owner } = step.replace!;
  const { unit, nesting } = work.kind;
  return work.resumed && !(typeof owner === 'number' && (owner === unit || nesting[owner]!.ancestors.includes(unit!)));
}

export const ownClaim = (run: Run, set: string): string =>
  `exists (select 1 from waybill.claim c where ${claimOn(run, set)} and c.replaced_by is null and c.file_id = ${firstFile(run.work)})`;

/** Whether an earlier step applies several of the owner's records in turn, so that only the last one's children count. */
function ownerRepeats({ step, work }: Run): boolean {
  const applies = ({ source, repeats, key }: Step): boolean =>
    source.of === 'record' && source.record === step.replace!.owner && repeats === 'in-order' && key.length > 0;
  return work.kind.steps.slice(0, step.index).some(applies);
}

export interface Sets {
  /** Those that the step will replace. */
  readonly table: string;
  /** Where every set is already held in a newer version, the file that holds one of them. */
  readonly outdoneBy?: number;
}

/** Finds the sets, and ignores the rows of those that a newer file holds. */
export async function openSets(run: Run): Promise<Sets> {
  const { step, work } = run;
  const { transaction, faults } = work;
  const table = await materialise(transaction, 'sets', setsQuery(run));
  const slots = slotsNamed(run.slots, step.replace!.columns);
  for (const columns of [['scope'], slots.map((slot) => slot.next)]) await index(transaction, table, columns);
  const same = allOf(...slots.map((slot) => `z.${slot.next} = ${mergedSql(run, step, slot)}`));
  const ignore = (sets: string, broken: string, code: 'not-newer' | 'repeated', message: string): Promise<number> => {
    const from = `(select s.*, z.scope, z.version, z.last_owner from ${run.incoming()} s join ${sets} z on ${same})`;
    return faults.probe([{ from, broken, verdict: 'ignore', code, ...placeOf(run, undefined), message }]);
  };
  if (ownerRepeats(run)) {
    const owner = ancestorColumn(step.replace!.owner as number);
    const outdated = allOf(`s.${owner} < s.last_owner`, faults.live('s'));
    await ignore(table, outdated, 'repeated', `'A later record in the file replaces ' || s.scope`);
  }

  const type = step.key.length === 0 && step.newest && transaction.dialect.typeName(step.newest.tree.type);
  // The `case` keeps PostgreSQL from casting the versions of other tables.
  const newer = type && `case when ${claimOn(run, 'z')} then cast(c.version as ${type}) end >= z.version`;
  const ours = `exists (select 1 from waybill.claim o where o.file_id = ${firstFile(work)} and o.target = c.target and o.scope = c.scope)`;
  if (!newer && !resumesSets(run)) return { table };
  const outdone = await materialise(
    transaction,
    'outdone',
    `select z.*, c.file_id as holder from ${table} z join waybill.claim c on ${claimOn(run, 'z')}
     where c.replaced_by is null and c.file_id <> ${firstFile(work)} and (${newer || 'false'} or ${resumesSets(run) ? ours : 'false'})`,
  );
  const [{ holder }] = (await transaction.query(`select max(holder) as holder from ${outdone}`)) as [
    { holder: number | null },
  ];
  if (holder === null) return { table };
  const held = quoteText(`A newer file holds these rows of ${step.into}`);
  await ignore(outdone, 'true', 'not-newer', `${held} || case when s.scope <> '' then ': ' || s.scope else '' end`);
  await transaction.run(`delete from ${table} where scope in (select scope from ${outdone})`);
  return (await countRows(transaction, table)) === 0 ? { table, outdoneBy: holder } : { table };
}

/** A set whose every row has failed is left as it is. */
export async function dropFailedSets(run: Run, sets: string): Promise<void> {
  if (run.work.faults.size === 0 || run.step.replace!.owner === 'file') return;
  await run.work.transaction.run(
    `delete from ${sets} z where not exists (select 1 from (${setsQuery(run)}) l where l.scope = z.scope)`,
  );
}

/** Takes the sets over from the files that held them. An empty set is claimed too. */
export async function claim(run: Run, sets: string): Promise<void> {
  const { transaction } = run.work;
  const target = quoteText(run.target);
  const taken =
    run.step.replace!.columns.length === 0 ? `exists (select 1 from ${sets})` : `scope in (select scope from ${sets})`;
  await transaction.run(
    `update waybill.claim set replaced_by = ${run.effect} where target = ${target} and replaced_by is null and ${taken}`,
  );
  await transaction.run(
    `insert into waybill.claim (target, scope, version, file_id, effect_id)
     select ${target}, scope, cast(version as text), ${firstFile(run.work)}, ${run.effect} from ${sets}`,
  );
}
