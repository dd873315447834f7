// Whether the tables hold what the ledger says that files put there, and nothing of any other file.
import { counted } from '../../finding/quantity.ts';
import { hasLineage } from '../../load/columns.ts';
import { shown } from '../../load/dependents.ts';
import { parseTableName, quoteTable } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { type Comparison, compare, isSame } from './comparisons.ts';
import { type Difference, fault } from './difference.ts';
import { type History, historyOf } from './history.ts';

export interface TableCheck {
  readonly differences: Difference[];
  /** Rows that files wrote: those that were looked for, and those that can no longer be. */
  readonly compared: number;
  readonly uncompared: number;
}

function editOf({ effects, written, found }: Comparison, table: string): Difference {
  const now = found!.rows === written ? 'some have other values now' : `${found!.rows} can be found now`;
  const message = `it wrote ${counted(written, 'row')} to ${table}, and ${now}`;
  return { kind: 'edit', check: 'table', file_id: effects[0]!.file_id, message };
}

async function strayRows({ transaction, table }: History, wanted: string | undefined): Promise<Difference[]> {
  if (!hasLineage(table)) return [];
  const target = quoteTable(table.table);
  const strays = await transaction.query<{ id: number; total: number; status: string | null }>(
    `select v._file_id as id, v.total, f.status
     from (select _file_id, count(*) as total from ${target} where _file_id > 0 group by _file_id) v
     left join waybill.file f on f.id = v._file_id where ${wanted ?? 'true'} and not exists (
       select 1 from waybill.effect e where e.target = $1 and e.file_id = f.group_id and e.undone_by is null and e.mode <> 'use')`,
    [target],
  );
  return strays.map(({ id, total, status }) =>
    status === null
      ? fault(
          'table',
          null,
          `${shown(target)} has ${counted(total, 'row')} of a file ${id}, which the ledger does not have`,
        )
      : fault(
          'table',
          id,
          `it is ${status} and loaded nothing into ${shown(target)}, which has ${counted(total, 'row')} of it`,
        ),
  );
}

async function lostCopies({ transaction, table, effects, shadows }: History): Promise<Difference[]> {
  const copies = new Map<number, number>();
  for (const [name] of [...shadows].filter(([, shadow]) => shadow)) {
    const rows = await transaction.query<{ id: number; total: number }>(
      `select _effect as id, count(*) as total from ${name} where _role in ('changed', 'removed') group by _effect`,
    );
    for (const { id, total } of rows) copies.set(id, total);
  }
  return effects.flatMap(({ id, file_id, updated, removed, undo, undo_pruned_at }) => {
    const lost = updated + removed - (copies.get(id) ?? 0);
    if (!undo.shadow || undo_pruned_at || (lost <= 0 && shadows.get(undo.shadow))) return [];
    const what = shadows.get(undo.shadow) ? `has lost the copies of ${counted(lost, 'row')}` : 'has gone';
    return fault(
      'undo',
      file_id,
      `${undo.shadow}, which a back-out needs for ${shown(quoteTable(table.table))}, ${what}`,
    );
  });
}

/** Every table that a wanted file has ever written. */
export async function targetsWritten(transaction: Transaction, wanted = 'true'): Promise<string[]> {
  const rows = await transaction.query<{ target: string }>(
    `select distinct e.target from waybill.effect e join waybill.file f on f.id = e.file_id
     where e.mode <> 'use' and ${wanted} order by 1`,
  );
  return rows.map(({ target }) => target);
}

/** `wanted` is a condition on the files `f`. */
export async function checkTable(transaction: Transaction, target: string, wanted?: string): Promise<TableCheck> {
  const writers = await transaction.query<{ id: number }>(
    `select distinct f.group_id as id from waybill.effect e join waybill.file f on f.group_id = e.file_id
     where e.target = $1 and e.undone_by is null and e.mode <> 'use' and ${wanted ?? 'true'}`,
    [target],
  );
  const table = await transaction.describe(parseTableName(target));
  if (!table) {
    const differences = writers.map(({ id }) => fault('table', id, `its table ${shown(target)} is no longer there`));
    return { differences, compared: 0, uncompared: 0 };
  }
  const files = wanted === undefined ? undefined : new Set(writers.map(({ id }) => id));
  const history = await historyOf(transaction, table);
  const comparisons = await compare(history, files);
  const rowsOf = (some: readonly Comparison[]): number => some.reduce((total, { written }) => total + written, 0);
  const found = comparisons.filter((one) => one.found);
  return {
    differences: [
      ...found.filter((one) => !isSame(one)).map((one) => editOf(one, shown(target))),
      ...(await strayRows(history, wanted)),
      ...(await lostCopies(history)).filter(({ file_id }) => files?.has(file_id!) !== false),
    ],
    compared: rowsOf(found),
    uncompared: rowsOf(comparisons) - rowsOf(found),
  };
}
