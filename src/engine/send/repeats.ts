// After a restore, rows that have gone are due again. They get files of their own, so that an operator can settle those.
import type { MessageType } from '../../contract/send/model.ts';
import { coveredKeySql } from '../../extract/describe.ts';
import { dueRows, joined } from '../../extract/rows.ts';
import type { Reading } from '../../extract/sql.ts';
import { anySentSince } from '../../store/ledger/dispatched.ts';
import { quoteText } from '../../store/names.ts';

type Part = Reading & { readonly repeats?: boolean };

/** Of a due row `s`, as `waybill.covered` would have it. */
export const dueKeySql = (reading: Reading, message: MessageType): string =>
  coveredKeySql(joined(reading, message.due).frame, message, message.due);

const anyDue = async (reading: Reading, message: MessageType): Promise<boolean> =>
  (await reading.transaction.query(`select 1 from ${dueRows(reading, message)} limit 1`)).length > 0;

/** The due rows that may have gone already, and then the others. Neither is given if it has no rows. */
export async function* repeatsFirst(reading: Reading, owner: string, message: MessageType): AsyncGenerator<Part> {
  if (!(await anyDue(reading, message))) return;
  const trait = `row of ${message.name}` as const;
  if (!(await anySentSince(reading.transaction, owner, trait))) return yield reading;
  const gone = `select value from waybill.sent_since_backup where interface = ${quoteText(owner)} and trait = ${quoteText(trait)}`;
  for (const repeats of [true, false]) {
    const part = {
      ...reading,
      repeats,
      only: `coalesce(${dueKeySql(reading, message)} in (${gone}), false) = ${repeats}`,
    };
    if (await anyDue(part, message)) yield part;
  }
}
