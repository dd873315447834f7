// Notices when a day's source rows change after it was sent.
import { inForce } from '../../contract/versions.ts';
import { type Cause, reconcileAlerts } from '../../store/ledger/alerts.ts';
import { storedTime } from '../../store/ledger/rows.ts';
import { type ExtractedDay, extractedDays } from '../../store/ledger/sends.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import type { Bound } from '../tables/bind.ts';
import { changeSource, fingerprintOf } from './extract.ts';
import { readingOf } from './snapshot.ts';

/** How its rows differ, in words, if they do. */
async function changeOf(engine: Engine, bound: Bound, transaction: Transaction, day: ExtractedDay) {
  for (const message of inForce(bound.contract.send!.messages, day.business_date)) {
    const was = day.fingerprints[message.name];
    const { columns } = bound.tables.get(message.due.table)!;
    const remain = was?.columns.every((column) => columns.some(({ name }) => name === column));
    if (!was || !remain || message.date === undefined) continue;
    const reading = readingOf(engine, bound, transaction, { kind: message.name, date: day.business_date });
    const now = await fingerprintOf(reading, message, was.columns);
    const rows = `The rows of ${message.due.table} for ${day.business_date} have changed since they were sent`;
    if (now.rows !== was.rows) return `${rows} (there were ${was.rows}, and are now ${now.rows})`;
    if (now.method === was.method && now.sum !== was.sum) return rows;
  }
  return undefined;
}

/**
 * Raises or closes the alert of each day that was sent lately.
 * Gives the days that needed no file and have changed since, which are owed again.
 */
export function watchChanges(engine: Engine, bound: Bound): Promise<string[]> {
  const { name, send } = bound.contract;
  const since = storedTime(new Date(engine.now().getTime() - send!.daily!.watchMilliseconds));
  return engine.transact(async (transaction) => {
    const owed: string[] = [];
    for (const day of await extractedDays(transaction, name, 'whole and made_at > $2', since)) {
      const { business_date, file_id } = day;
      const change = await changeOf(engine, bound, transaction, day);
      if (change && file_id === null) owed.push(business_date);
      const message = `${change}. To send them again: waybill send ${name} --date ${business_date}`;
      const causes: Cause[] =
        change && file_id ? [{ key: 'changed', kind: 'changed', message, business_date, file_id }] : [];
      await reconcileAlerts(
        transaction,
        engine.now(),
        { interface: name, source: changeSource(business_date) },
        causes,
      );
    }
    return owed;
  });
}
