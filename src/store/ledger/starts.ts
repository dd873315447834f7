import type { Transaction } from '../store.ts';
import type { LedgerPart } from './part.ts';
import { insertRows } from './rows.ts';

export const startTables: LedgerPart = {
  tables: 'create table waybill.start (interface text primary key, business_date date not null);',
};

/** The first business date that an interface owes, if it has had a pass. */
export async function startOf(transaction: Transaction, interfaceName: string): Promise<string | undefined> {
  const [row] = await transaction.query<{ business_date: string }>(
    'select business_date from waybill.start where interface = $1',
    [interfaceName],
  );
  return row?.business_date;
}

/** Gives the date that stands, which is another's if they came first. */
export async function recordStart(transaction: Transaction, interfaceName: string, date: string): Promise<string> {
  await transaction.lock(`start ${interfaceName}`);
  await insertRows(transaction, 'start', [{ interface: interfaceName, business_date: date }], 'on conflict do nothing');
  return (await startOf(transaction, interfaceName))!;
}
