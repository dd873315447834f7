// Which rows each outbound file was made from, so that a row can be traced to it and is not backed out from under it.
import type { MessageType } from '../contract/send/model.ts';
import { typeOf, valueText } from '../expression/value.ts';
import { Failure } from '../finding/failure.ts';
import { MASK, readable, textSql } from '../load/formula.ts';
import type { TableDescription } from '../store/description.ts';
import type { Effect } from '../store/ledger/effects.ts';
import { findFile } from '../store/ledger/files.ts';
import { insertRows } from '../store/ledger/rows.ts';
import { quoteName, quoteTable, quoteText } from '../store/names.ts';
import type { Transaction } from '../store/store.ts';
import { coveredKeySql, DIGEST_LENGTH, digestSql } from './describe.ts';
import type { Gone } from './marks.ts';
import { keyOf } from './rows.ts';
import { keySql, tableSql } from './sql.ts';
import type { Staged } from './stage.ts';

/** Notes the keys of each source's rows. A day's own rows need none, since its date says which they are. */
export async function recordCovered(staged: Staged, message: MessageType, gone: Gone): Promise<void> {
  const { transaction, facts } = staged.due;
  const drawn = [];
  const keys: string[] = [];
  for (const [source, stage] of staged.sources) {
    if (stage.count === 0) continue;
    const isDay = source === message.due && message.date !== undefined;
    const columns = isDay ? [message.date!] : keyOf(stage, message, source);
    if (!isDay && columns.length > 0) {
      const key = coveredKeySql(stage, message, source);
      keys.push(
        `select m.id, ${quoteText(source.table)} as source, ${key} as key from ${gone.rows(stage)} where ${gone.sent(stage)}`,
      );
    }
    drawn.push({
      target: tableSql(stage, source.table),
      source: source.table,
      first_file: gone.ids[0]!,
      last_file: gone.ids.at(-1)!,
      columns: JSON.stringify(columns),
      marked: message.marks.some((mark) => mark.source === source),
      business_date: isDay ? valueText(facts.get('file.business_date')!, typeOf('date')) : null,
    });
  }
  if (keys.length > 0)
    await transaction.run(`insert into waybill.covered select distinct * from (${keys.join(' union all ')}) k`);
  await insertRows(transaction, 'drawn', drawn);
}

/** Queries for the latest file that took a row `t`, which end in a `where`. With no key, any row may have gone. */
function senderQueries(
  transaction: Transaction,
  table: TableDescription,
  columns: readonly string[],
  byDate: boolean,
): string[] {
  const target = quoteTable(table.table);
  const values = columns.map((column) => readable(`t.${quoteName(column)}`, table, column));
  const latest = `select max(d.last_file) as id from drawn d, ${target} t where`;
  if (byDate) return [`${latest} cast(${values[0]} as date) = d.business_date`];
  if (columns.length === 0) return [`${latest} true`];
  const types = columns.map((column) => table.columns.find(({ name }) => name === column)!.type);
  const key = keySql(values.map((value, at) => `coalesce(${textSql(value, types[at]!)}, '')`));
  const isMasked = `c.key like ${quoteText(`%${MASK}%`)} and right(c.key, ${DIGEST_LENGTH}) = ${digestSql(transaction, key)}`;
  return [`c.key = ${key}`, isMasked].map(
    (matches) => `select max(c.file_id) as id from ${target} t join waybill.covered c on ${matches}
      where c.source in (select source from drawn) and c.file_id >= (select min(first_file) from drawn)`,
  );
}

/** `owns` is true of a row `t` that the effect wrote. */
export async function refuseIfSent(transaction: Transaction, effect: Effect, table: TableDescription, owns: string) {
  const later = `from waybill.drawn where target = ${quoteText(effect.target)} and id > ${effect.id}`;
  const ways = await transaction.query<{ columns: string; dated: boolean }>(
    `select distinct columns, business_date is not null as dated ${later}`,
  );
  for (const { columns, dated } of ways) {
    const names: string[] = JSON.parse(columns);
    if (!names.every((name) => table.columns.some((column) => column.name === name))) continue;
    for (const query of senderQueries(transaction, table, names, dated)) {
      const [row] = await transaction.query<{ id: number | null }>(
        `with drawn as (select * ${later} and columns = ${quoteText(columns)}) ${query} and ${owns}`,
      );
      const file = row!.id === null ? undefined : await findFile(transaction, row!.id);
      if (file)
        throw new Failure(
          'refused',
          `file ${file.id} (${file.name}) has sent its rows on, and a delivery is never undone`,
        );
    }
  }
}
