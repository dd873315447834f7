// What has come in, or gone out, for each business day.

import { quoteText } from '../names.ts';
import type { Transaction } from '../store.ts';
import type { Direction } from './files.ts';
import type { LedgerPart } from './part.ts';
import { storedTime } from './rows.ts';
import { NO_SIDECAR } from './wrapping.ts';

export const arrivalTables: LedgerPart = {
  tables: 'alter table waybill.file add column counted_as text;',
  indexes: `
create index on waybill.file (interface, business_date);
create index on waybill.file (interface, received_at) where business_date is null;`,
};

/** A business date, and the time in which files that have none count for it. */
export interface DaySpan {
  readonly date: string;
  readonly opens: Date;
  readonly closes: Date;
}

export interface Arrivals {
  readonly date: string;
  readonly type: string | null;
  readonly files: number;
  readonly records: number;
  /** When the last of them was received or delivered, in UTC. */
  readonly last: string;
}

const ARRIVED: readonly string[] = ['accepted', 'partial', 'delivered', 'acknowledged', 'refused'];

/** A file that was replaced within its own day gives way to the new one. One that a later day's replaced still came. */
const COUNTS = `(f.status in (${ARRIVED.map(quoteText).join(', ')}) or f.status = 'superseded' and not exists (
  select 1 from waybill.file s where s.id = f.superseded_by and s.business_date = f.business_date))`;

const DELIVERED_AT = `(select min(a.made_at) from waybill.transition t join waybill.act a on a.id = t.act_id
  where t.file_id = f.id and t.status <> 'pending' and t.status <> 'unknown')`;

const instant = (time: Date): string => `timestamp '${storedTime(time)}'`;

/** By date and type. The spans are in order. The parts of a file count as one. */
export async function arrivalsIn(
  transaction: Transaction,
  interfaceName: string,
  direction: Direction,
  spans: readonly DaySpan[],
): Promise<Arrivals[]> {
  if (spans.length === 0) return [];
  const days = spans.map(
    ({ date, opens, closes }) => `(date ${quoteText(date)}, ${instant(opens)}, ${instant(closes)})`,
  );
  const [first, last] = [spans[0]!, spans.at(-1)!];
  const end = new Date(Math.max(...spans.map(({ closes }) => closes.getTime())));
  const files = (match: string): string => `
    select d.day, coalesce(f.counted_as, f.kind) as type, case when f.part > 1 then 0 else 1 end as whole,
      ${direction === 'inbound' ? 'f.read' : 'f.loaded'} as read,
      ${direction === 'inbound' ? 'f.received_at' : DELIVERED_AT} as came
    from waybill.file f join days d on ${match} where f.interface = $1 and f.direction = $2 and ${COUNTS} and ${NO_SIDECAR}`;
  const dated = `f.business_date = d.day and f.business_date between ${quoteText(first.date)} and ${quoteText(last.date)}`;
  const undated = `f.business_date is null and f.received_at >= d.opens and f.received_at < d.closes
    and f.received_at between ${instant(first.opens)} and ${instant(end)}`;
  return transaction.query<Arrivals>(
    `with days (day, opens, closes) as (values ${days.join(', ')})
     select day as "date", type, cast(sum(whole) as bigint) as files, cast(sum(read) as bigint) as records, max(came) as "last"
     from (${files(dated)} union all ${files(undated)}) counted group by day, type`,
    [interfaceName, direction],
  );
}
