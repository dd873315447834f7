// Reports the files that no interface will ever collect.
import { type Cause, reconcileAlerts } from '../../store/ledger/alerts.ts';
import { namedAmong } from '../../store/ledger/sources.ts';
import type { Transaction } from '../../store/store.ts';
import { collectorsAt, type Inbox } from './inbox.ts';
import type { View } from './look.ts';
import { expectedBy } from './names.ts';

/** A folder full of them has one cause, and one further alert stands for the rest. */
const NAMED = 10;

/** Those that Waybill put there, renamed, read as an answer, or was told to pass over. */
async function accountedFor(
  transaction: Transaction,
  endpoint: string,
  names: readonly string[],
): Promise<Set<string>> {
  const among = await namedAmong(transaction, names);
  const rows = await transaction.query<{ name: string }>(
    `select name from waybill.source where endpoint = $1 and state <> 'gone' and name ${among}
     union all select name from waybill.delivery where name ${among}
     union all select name from waybill.heard where name ${among}`,
    [endpoint],
  );
  return new Set(rows.map(({ name }) => name));
}

export async function straysIn(inbox: Inbox, { listing, sources }: View): Promise<string[]> {
  const tests = [inbox.contract, ...collectorsAt(inbox)].map((contract) => expectedBy(contract, inbox.endpoint));
  const odd = [...listing.keys()].filter((name) => !sources.has(name) && !tests.some((isExpected) => isExpected(name)));
  if (odd.length === 0) return [];
  const known = await inbox.engine.transact((transaction) => accountedFor(transaction, inbox.folder.endpoint, odd));
  return odd.filter((name) => !known.has(name)).sort();
}

/** Interfaces that share a folder share its alerts, which stand under the first one's name. */
export async function reportStrays(inbox: Inbox, view: View): Promise<void> {
  const { engine, contract, folder } = inbox;
  const strays = await straysIn(inbox, view);
  const causes = strays.slice(0, NAMED).map(
    (name): Cause => ({
      key: name,
      kind: 'stray',
      message: `${name} in ${folder.endpoint} matches no interface. Rename or remove it, or list it under \`receive.ignore\``,
    }),
  );
  if (strays.length > NAMED)
    causes.push({
      key: '/',
      kind: 'stray',
      message: `More than ${NAMED} files in ${folder.endpoint} match no interface`,
    });
  const told = new Set(engine.left.filter(({ endpoint }) => endpoint === folder.endpoint).map(({ name }) => name));
  for (const name of strays.filter((stray) => !told.has(stray)))
    engine.left.push({ interface: null, endpoint: folder.endpoint, name, why: 'it matches no interface' });
  const owner = (collectorsAt(inbox)[0] ?? contract).name;
  await engine.transact(async (transaction) => {
    await transaction.lock(`strays ${owner}`);
    await reconcileAlerts(transaction, engine.now(), { interface: owner, source: 'strays' }, causes);
    if (owner !== contract.name)
      await reconcileAlerts(transaction, engine.now(), { interface: contract.name, source: 'strays' }, []);
  });
}
