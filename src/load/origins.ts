// Where a table has no `_file_id`, the ledger keeps each row's file and line, under a hash of its key.
import type { TableDescription } from '../store/description.ts';
import { standingEffects } from '../store/ledger/effects.ts';
import { quoteName, quoteTable } from '../store/names.ts';
import type { Transaction } from '../store/store.ts';
import { assigned, hasLineage, slotsNamed } from './columns.ts';
import type { Run } from './run.ts';

/** The same on both stores, unlike the text of a row, so that it outlasts a move from one to the other. */
const keyHash = (values: readonly string[]): string =>
  `md5(concat_ws(chr(31), ${values.map((value) => `coalesce(cast(${value} as text), chr(30))`).join(', ')}))`;

/** The step's key, or else one of the table's that the step writes, or else all that it writes. */
function tracingColumns({ step, table, slots }: Run): readonly string[] {
  if (step.key.length > 0) return step.key;
  const written = assigned(slots).map(({ column }) => column.name);
  const isWritten = (column: string): boolean => written.includes(column);
  return [table.primaryKey, ...table.uniqueKeys].find((key) => key?.columns.every(isWritten))?.columns ?? written;
}

/** `rows` are merged rows that have been written. Gives the columns by which they can be traced, if it noted them. */
export async function noteOrigins(run: Run, rows: string): Promise<readonly string[] | undefined> {
  if (hasLineage(run.table) || run.work.files.has(0)) return undefined;
  const columns = tracingColumns(run);
  const values = slotsNamed(run.slots, columns).map(({ next, column }) => `cast(s.${next} as ${column.nativeType})`);
  await run.work.transaction.run(
    `insert into waybill.origin select ${keyHash(values)}, ${run.effect}, s._file_id, s._line from ${rows} s`,
  );
  return columns;
}

/**
 * A query of the stored rows `t` that meet a condition, each with the `_file_id` and `_line` that last wrote it.
 * They are null for a row that no file wrote.
 */
export async function withOrigins(
  transaction: Transaction,
  table: TableDescription,
  condition: string,
): Promise<string> {
  const target = quoteTable(table.table);
  const effects = hasLineage(table) ? [] : await standingEffects(transaction, 'target = $1', [target]);
  const traced = effects.filter(({ undo }) =>
    undo.traced?.every((name) => table.columns.some((column) => column.name === name)),
  );
  if (traced.length === 0) return `select t.* from ${target} t where ${condition}`;
  const hashes = new Set(traced.map(({ undo }) => keyHash(undo.traced!.map((name) => `t.${quoteName(name)}`))));
  const latest = `select o.file_id, o.line from waybill.origin o
    where o.key_hash in (${[...hashes].join(', ')}) and o.effect_id in (${traced.map(({ id }) => id).join(', ')})
    order by o.effect_id desc, o.line limit 1`;
  return `select t.*, o.file_id as _file_id, o.line as _line from ${target} t left join lateral (${latest}) o on true where ${condition}`;
}
