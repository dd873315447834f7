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
  /** Whether it is a part whose group's first has the alert. */
  readonly follower: boolean;
}

/** SQL for whether a later file `g` has taken the place of `f`, which was rejected or refused. */
function mended({ kinds }: Interface): string {
  const by = (status: string, match: string): string => `exists (select 1 from waybill.file g
    where g.interface = f.interface and g.status in (${status}) and (g.id > f.id or g.act_id > f.act_id) and ${match})`;
  const loadedAs = (match: string): string => by(`'accepted', 'partial', 'superseded'`, match);
  const sameDay = 'coalesce(g.business_date = f.business_date, true)';
  const laterNumber = 'g.kind = f.kind and g.business_date = f.business_date and g.sequence > f.sequence';
  // Elsewhere the next number is a further file, and mends nothing.
  const replacing = kinds.filter(({ steps }) => steps.some(({ replace, newest }) => replace && newest));
  const ways = [
    loadedAs(`g.name = f.name and ${sameDay}`),
    loadedAs('g.identity = f.identity'),
    loadedAs(`g.part_of = f.part_of and ${sameDay}`),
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

/** Those that have changed, and those that one of them may have mended. */
function troubledAmong(transaction: Transaction, name: string, changed: readonly number[]): Promise<Troubled[]> {
  const columns = ['name', 'identity', 'part_of', 'business_date'];
  const related = columns.map((column) => `${column} in (select ${column} from changed)`);
  return transaction.query<Troubled>(
    `with changed as (select ${columns.join(', ')} from waybill.file where id in (${changed.join(', ')}))
     select id, case when status = 'held' then name else coalesce(part_of, name) end as name, status, reason,
       business_date, part is not null and id <> group_id as follower
     from waybill.file
     where interface = $1 and status in (${Object.keys(troubles).map(quoteText).join(', ')}) and (${related.join(' or ')})
     order by id`,
    [name],
  );
}

async function unmended(transaction: Transaction, contract: Interface, files: readonly Troubled[]) {
  if (files.length === 0) return files;
  const rows = await transaction.query<{ id: number }>(
    `select f.id from waybill.file f where f.id in (${files.map(({ id }) => id).join(', ')}) and ${mended(contract)}`,
  );
  const gone = new Set(rows.map(({ id }) => id));
  return files.filter(({ id }) => !gone.has(id));
}

export async function watchFiles(
  transaction: Transaction,
  now: Date,
  contract: Interface,
  changed: readonly number[],
): Promise<void> {
  const files = await troubledAmong(transaction, contract.name, changed);
  const standing = await unmended(
    transaction,
    contract,
    files.filter(({ follower }) => !follower),
  );
  const scope = { files: [...changed, ...files.map(({ id }) => id)] };
  await reconcileAlerts(transaction, now, { interface: contract.name, source: FILES }, standing.map(causeOf), scope);
}
