// What a table holds now of the rows that some files wrote to it.
import { parseDecimal } from '../../expression/exact.ts';
import { hasLineage } from '../../load/columns.ts';
import { identicalTo, matchedBy, type Role } from '../../load/shadow.ts';
import { countRows } from '../../load/work.ts';
import type { TableDescription } from '../../store/description.ts';
import type { Effect } from '../../store/ledger/effects.ts';
import { parseTableName, quoteName, quoteTable } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { type Amount, type Measure, plus } from './statement.ts';

export interface Holding {
  readonly transaction: Transaction;
  readonly table: TableDescription;
  /** Each named for its column. */
  readonly measures: readonly Measure[];
  readonly fileIds: readonly number[];
  /** Theirs on this table, oldest first. */
  readonly effects: readonly Effect[];
}

export interface Stored {
  /** The rows that the files wrote. */
  readonly written: number;
  readonly present: Amount;
  /** What Waybill has since changed or removed. Null where it has, and how much cannot be told. */
  readonly displaced: Amount | null;
}

const listed = (values: readonly (string | number)[]): string =>
  values.map((one) => (typeof one === 'string' ? `'${one}'` : one)).join(', ');

async function amountIn(
  { transaction, measures }: Holding,
  from: string,
  columns?: readonly string[],
): Promise<Amount> {
  const sums = measures.map(({ name, scale }, at) => {
    const sum = `cast(round(coalesce(sum(t.${quoteName(name)}), 0), ${scale}) as text)`;
    return `, ${columns?.includes(name) === false ? 'null' : sum} as s${at}`;
  });
  const [row] = await transaction.query(`select count(*) as counted ${sums.join('')} from ${from}`);
  return {
    count: Number(row!.counted),
    sums: measures.map(({ scale }, at) => parseDecimal(String(row![`s${at}`]), scale) ?? null),
  };
}

/** For each of the table's shadows, the rows that standing effects after this one kept there in these roles. */
async function laterRows(
  { transaction, table }: Holding,
  after: number,
  roles: readonly Role[],
): Promise<[string, string][]> {
  const later = `from waybill.effect where target = $1 and id > ${after} and undone_by is null`;
  const shadows = await transaction.query<{ shadow: string }>(
    `select distinct split_part(split_part(undo, '"shadow":"', 2), '"', 1) as shadow ${later}`,
    [quoteTable(table.table)],
  );
  const standing = `select id from waybill.effect where id > ${after} and undone_by is null`;
  return shadows
    .filter(({ shadow }) => shadow !== '')
    .map(({ shadow }) => [
      shadow,
      `(select * from ${shadow} where _effect in (${standing}) and _role in (${listed(roles)}))`,
    ]);
}

const columnsOf = async ({ transaction }: Holding, name: string): Promise<string[]> =>
  (await transaction.describe(parseTableName(name)))!.columns.map((column) => column.name);

/** Each row names its file, and so does the copy that is kept of it when it is changed or removed. */
async function byFile(holding: Holding): Promise<Stored> {
  const { table, fileIds, effects, measures } = holding;
  const ours = `t where t._file_id in (${listed(fileIds)})`;
  let displaced: Amount = { count: 0, sums: measures.map(() => 0) };
  for (const [shadow, rows] of await laterRows(holding, effects[0]!.id, ['changed', 'removed'])) {
    const columns = await columnsOf(holding, shadow);
    if (columns.includes('_file_id')) displaced = plus(displaced, await amountIn(holding, `${rows} ${ours}`, columns));
  }
  const written = effects.reduce((sum, { added, updated }) => sum + added + updated, 0);
  return { written, present: await amountIn(holding, `${quoteTable(table.table)} ${ours}`), displaced };
}

/** A table of the user's own has no `_file_id`, so its rows are found again by the columns that their steps matched. */
async function byMatch(holding: Holding): Promise<Stored> {
  const { transaction, table, effects, measures } = holding;
  const { mode, undo } = effects.at(-1)!;
  const alike = effects.filter(
    (effect) => effect.undo.shadow === undo.shadow && effect.undo.match.join() === undo.match.join(),
  );
  const ours = `(select * from ${undo.shadow} where _effect in (${listed(alike.map(({ id }) => id))}) and _role in ('set', 'added', 'changed'))`;
  const owns = (mode === 'append' ? identicalTo : matchedBy)(ours, undo.match);
  const keys = `(select distinct ${undo.match.map(quoteName).join(', ')} from ${ours} u) k`;
  const added = effects.reduce((sum, effect) => sum + effect.added + effect.updated, 0);
  const written = mode === 'upsert' || mode === 'create' ? await countRows(transaction, keys) : added;
  let touched = alike.length < effects.length;
  for (const [shadow, rows] of await laterRows(holding, effects[0]!.id, ['changed', 'removed', 'added'])) {
    const columns = await columnsOf(holding, shadow);
    const others = `t._role <> 'added' or t._effect not in (${listed(effects.map(({ id }) => id))})`;
    touched ||=
      !undo.match.every((name) => columns.includes(name)) ||
      (await countRows(transaction, `${rows} t where (${others}) and ${owns}`)) > 0;
  }
  const present = await amountIn(holding, `${quoteTable(table.table)} t where ${owns}`);
  return { written, present, displaced: touched ? null : { count: 0, sums: measures.map(() => 0) } };
}

export async function storedOf(holding: Holding): Promise<Stored> {
  const effects = holding.effects.filter(({ added, updated }) => added + updated > 0);
  const nothing = { count: 0, sums: holding.measures.map(() => 0) };
  if (effects.length === 0) return { written: 0, present: nothing, displaced: nothing };
  return (hasLineage(holding.table) || !effects.at(-1)!.undo.shadow ? byFile : byMatch)({ ...holding, effects });
}
