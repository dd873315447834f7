// What a server asks of the ledger on its own account.
import type { Context } from '../context.ts';
import { readLedger } from '../premises/store.ts';

/** Differs once anything that the console shows may have. Counts, since ids are not committed in their order. */
export function changeMarker(context: Context): Promise<string> {
  return readLedger(context, async (transaction) => {
    const [row] = await transaction.query(
      `select (select count(*) from waybill.act) as acts, (select count(*) from waybill.audit) as audited,
         count(*) as raised, count(closed_at) as closed from waybill.alert`,
    );
    return Object.values(row!).join('-');
  });
}

interface FileFigures {
  readonly interface: string;
  readonly direction: string;
  readonly status: string;
  readonly files: number;
  readonly records: number;
  readonly latest: string;
}

interface AlertFigures {
  readonly interface: string;
  readonly kind: string;
  readonly open: number;
}

export function figures(context: Context): Promise<{ files: FileFigures[]; alerts: AlertFigures[] }> {
  return readLedger(context, async (transaction) => ({
    files: await transaction.query<FileFigures>(
      `select interface, direction, status, count(*) as files, cast(sum(read) as bigint) as records,
         max(received_at) as latest from waybill.file group by interface, direction, status`,
    ),
    alerts: await transaction.query<AlertFigures>(
      'select interface, kind, count(*) as "open" from waybill.alert where closed_at is null group by interface, kind',
    ),
  }));
}

export function isStoreUp(context: Context): Promise<boolean> {
  return readLedger(context, (transaction) => transaction.query('select 1')).then(
    () => true,
    () => false,
  );
}
