import type { Transaction } from '../store.ts';
import type { Intent } from './acts.ts';
import type { LedgerPart } from './part.ts';
import { insertRows, storedTime } from './rows.ts';

export const pauseTables: LedgerPart = {
  tables: `
create table waybill.pause (interface text not null, actor text not null, reason text, since timestamp not null);`,
};

export interface Pause {
  readonly interface: string;
  readonly actor: string;
  readonly reason: string | null;
  /** In UTC. */
  readonly since: string;
}

/** By interface. */
export async function pausesOf(transaction: Transaction): Promise<Map<string, Pause>> {
  const rows = await transaction.query<Pause>('select interface, actor, reason, since from waybill.pause');
  return new Map(rows.map((row) => [row.interface, { ...row, since: `${row.since}Z` }]));
}

export function addPause(transaction: Transaction, name: string, { actor, reason }: Intent, now: Date): Promise<void> {
  return insertRows(transaction, 'pause', [{ interface: name, actor, reason, since: storedTime(now) }]);
}

export async function removePause(transaction: Transaction, name: string): Promise<void> {
  await transaction.run('delete from waybill.pause where interface = $1', [name]);
}
