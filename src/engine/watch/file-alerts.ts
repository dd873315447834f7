// Alerts that follow from a file's status.
import type { Interface } from '../../contract/interface/model.ts';
import { type Cause, reconcileAlerts } from '../../store/ledger/alerts.ts';
import { quoteText } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';

export const FILES = 'files';

const troubles = {
  rejected: { kind: 'rejected', words: 'was rejected' },
  partial: { kind: 'rejected', words: 'was rejected in part' },
  held: { kind: 'held', words: 'is held' },
  refused: { kind: 'refused', words: 'was refused by its receiver' },
  unknown: { kind: 'unknown', words: 'may or may not have been delivered' },
};

interface Troubled {
  readonly id: number;
  readonly name: string;
  readonly status: keyof typeof troubles;
  readonly reason: string | null;
  readonly business_date: string | null;
  readonly mended: boolean;
}

/** SQL for whether a later file `g` has taken the place of `f`, which was rejected or refused. */
function mended({ kinds }: Interface): string {
  const by = (status: string, match: string): string => `exists (select 1 from waybill.file g
    where g.interface = f.interface and g.status in (${status}) and (g.id > f.id or g.act_id > f.act_id) and ${match})`;
  const loadedAs = (match: string): string => by(`'accepted', 'partial', 'superseded'`, match);
  const laterNumber = 'g.kind = f.kind and g.business_date = f.business_date and g.sequence > f.sequence';
  // Elsewhere the next number is a further file, and mends nothing.
  const replacing = kinds.filter(({ steps }) => steps.some(({ replace, newest }) => replace && newest));
  const ways = [
    loadedAs('g.name = f.name and coalesce(g.business_date = f.business_date, true)'),
    loadedAs('g.identity = f.identity'),
    loadedAs('g.part_of = f.part_of'),
    ...replacing.map(({ name }) => loadedAs(`f.kind = ${quoteText(name)} and ${laterNumber}`)),
  ];
  return `case f.status when 'rejected' then ${ways.join(' or ')}
    when 'refused' then ${by(`'acknowledged'`, laterNumber)} else false end`;
}

function causeOf({ id, name, status, reason, business_date }: Troubled): Cause {
  const { kind, words } = troubles[status];
  const message = `File ${id}, ${name}, ${words}${reason ? `: ${reason}` : ''}`;
  return { key: `${kind} ${id}`, kind, message, business_date, file_id: id };
}

/** Looks at the files that have changed, and at those that one of them may have mended. Parts share one alert. */
export async function watchFiles(
  transaction: Transaction,
  now: Date,
  contract: Interface,
  changed: readonly number[],
): Promise<void> {
  const related = ['name', 'identity', 'part_of', 'business_date'].map(
    (column) => `f.${column} in (select ${column} from changed)`,
  );
  const files = await transaction.query<Troubled & { readonly follower: boolean }>(
    `with changed as (select name, identity, part_of, business_date from waybill.file where id in (${changed.join(', ')}))
     select f.id, case when f.status = 'held' then f.name else coalesce(f.part_of, f.name) end as name, f.status, f.reason,
       f.business_date, ${mended(contract)} as mended, f.part is not null and f.id <> f.group_id as follower
     from waybill.file f
     where f.interface = $1 and f.status in (${Object.keys(troubles).map(quoteText).join(', ')})
       and (${related.join(' or ')})
     order by f.id`,
    [contract.name],
  );
  const causes = files.filter((file) => !file.mended && !file.follower).map(causeOf);
  const scope = { files: [...changed, ...files.map(({ id }) => id)] };
  await reconcileAlerts(transaction, now, { interface: contract.name, source: FILES }, causes, scope);
}
