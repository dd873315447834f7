// Compares the tables, the files received and the ledger with what was fed in. It uses nothing from src/.
import type { Expectation } from '../feeds/feed.ts';
import type { Fed, Partner, Received } from '../partner.ts';
import { unarchived } from './archive.ts';
import type { Query } from './store.ts';

/** Each starts with the promise that it breaks, and a colon. */
export type Violations = string[];

const SHOWN = 3;
/** These contracts upsert, so their files must load in the order of their names. */
const ORDERED = ['purchase-orders', 'epod-import'];
const COLUMNS = ['direction', 'interface', 'name', 'content', 'status', 'read', 'loaded', 'rejected', 'ignored'];

const some = (promise: string, what: string, items: readonly string[]): Violations =>
  items.length > 0 ? [`${promise}: ${items.length} in ${what}, such as ${items.slice(0, SHOWN).join(', ')}`] : [];

function compare(what: string, expected: readonly string[], found: readonly string[]): Violations {
  const owed = new Map<string, number>();
  for (const item of expected) owed.set(item, (owed.get(item) ?? 0) + 1);
  const unexpected = found.filter((item) => !owed.has(item));
  for (const item of found) if (owed.has(item)) owed.set(item, owed.get(item)! - 1);
  const where = (test: (count: number) => boolean): string[] =>
    [...owed].filter(([, count]) => test(count)).map(([item]) => item);
  return [
    ...some(
      'lost',
      what,
      where((count) => count > 0),
    ),
    ...some(
      'doubled',
      what,
      where((count) => count < 0),
    ),
    ...some('wrong', what, unexpected),
  ];
}

function checkInbound(fed: readonly Fed[], entries): Violations {
  const expected = fed.flatMap(({ hash, times, outcomes }) =>
    Object.entries(outcomes).flatMap(([name, { status, again = 'duplicate' }]) =>
      [status, ...Array(times - 1).fill(again)].map((each) => `${name} ${hash.slice(0, 12)} ${each}`),
    ),
  );
  const lineOf = ({ interface: name, content, status }): string =>
    `${name} ${content.slice(0, 12)} ${status === 'superseded' ? 'accepted' : status}`;
  // The gate's rename is two steps on some transports. If horizon-mi takes the file between them, it gets it again.
  const isCertain = (line: string): boolean => !/^horizon-mi .* duplicate$/.test(line);
  const miscounted = entries.filter((entry) => {
    const outcome = fed.find(({ hash }) => hash === entry.content)?.outcomes[entry.interface];
    const counts = entry.status === 'duplicate' ? [] : ['read', 'rejected'];
    return counts.some((count) => outcome?.[count] !== undefined && outcome[count] !== Number(entry[count]));
  });
  const disordered = ORDERED.flatMap((name) => {
    const names = entries
      .filter((entry) => entry.interface === name && entry.status !== 'duplicate')
      .map((entry) => entry.name);
    return names.filter((one, at) => one < names[at - 1]);
  });
  return [
    ...compare("the ledger's inbound files", expected.filter(isCertain), entries.map(lineOf).filter(isCertain)),
    ...some(
      'miscounted',
      'the ledger',
      miscounted.map(({ name }) => name),
    ),
    ...some('out of order', 'the files loaded', disordered),
  ];
}

/** A message's stamp is ddMMyyHHmmssSS, and a payments file's name starts with its date. */
const rankOf = ({ name }: Received): string => name.replace(/^EPOD.*_(\d\d)(\d\d)(\d\d)(\d{8})\.XML$/, '$3$2$1$4');

function checkOutbound(received: readonly Received[], entries): Violations {
  const twice = received.filter(({ name }, at) => received.findIndex((other) => other.name === name) < at);
  const disordered = ['outbox', 'exchange'].flatMap((place) => {
    const files = received.filter((file) => file.place === place && !twice.includes(file));
    files.sort((a, b) => (rankOf(a) < rankOf(b) ? -1 : 1));
    return files.filter(({ order }, at) => order < files[at - 1]?.order);
  });
  const statusAt = { outbox: 'delivered', exchange: 'acknowledged' };
  return [
    ...some(
      'delivered twice',
      "the partner's files",
      twice.map(({ name }) => name),
    ),
    ...some(
      'out of order',
      "the partner's files",
      disordered.map(({ name }) => name),
    ),
    ...compare(
      "the ledger's outbound files",
      [...new Set(received.map(({ name, hash, place }) => `${name} ${hash} ${statusAt[place]}`))],
      entries.map(({ name, content, status }) => `${name} ${content} ${status}`),
    ),
  ];
}

/** Where temporary files are kept, nothing may be in doubt and even an acknowledgement goes only once. */
function checkCertainty(partner: Partner, unknown: readonly string[], keeps: boolean): Violations {
  const answers = partner.from('polfs').map(({ name }) => name);
  const certain = unknown.filter((name) => name.endsWith('.XML') === keeps);
  return [
    ...some('needlessly unknown', 'the ledger', certain),
    ...(keeps ? [] : compare('the acknowledgements', [...new Set(answers)], answers)),
  ];
}

export async function check(
  query: Query,
  partner: Partner,
  expectations: readonly Expectation[],
  archive: string,
  keeps: boolean,
) {
  const violations: Violations = [];
  let rows = 0;
  for (const { what, expected, found } of expectations) {
    const items = typeof found === 'string' ? (await query(found)).map((row) => row.join('|')) : found;
    if (typeof found === 'string') rows += expected.length;
    violations.push(...compare(what, expected, items));
  }
  const entries = (await query(`select ${COLUMNS.join(', ')} from waybill.file order by id`)).map((row) =>
    Object.fromEntries(COLUMNS.map((column, at) => [column, row[at]])),
  );
  const unbalanced = entries.filter(({ read, loaded, rejected, ignored }) => +read !== +loaded + +rejected + +ignored);
  const unknown = (await query(`select name from waybill.attempt where result = 'unknown'`)).flat();
  const going = (direction: string) => entries.filter((entry) => entry.direction === direction);
  violations.push(
    ...checkInbound(partner.fed, going('inbound')),
    ...checkOutbound(
      partner.received.filter(({ place }) => place !== 'polfs'),
      going('outbound'),
    ),
    ...checkCertainty(partner, unknown, keeps),
    ...some(
      'miscounted',
      'read = loaded + rejected + ignored',
      unbalanced.map(({ name }) => name),
    ),
    ...some(
      'not archived',
      'the files',
      unarchived(archive, [...partner.fed, ...partner.received]).map(({ name }) => name),
    ),
  );
  return { violations, rows, unknown: unknown.length };
}
