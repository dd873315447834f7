import * as z from 'zod';
import type { Interface } from '../../contract/interface/model.ts';
import { sensitiveColumns, tableKey } from '../../contract/interface/sensitive.ts';
import { inForce } from '../../contract/versions.ts';
import { localDate } from '../../engine/calendar/zone.ts';
import type { Engine } from '../../engine/engine.ts';
import { inboundAccounts } from '../../engine/reconcile/inbound.ts';
import { outboundAccount } from '../../engine/reconcile/outbound.ts';
import type { Account as Reckoning } from '../../engine/reconcile/statement.ts';
import { Schedule } from '../../engine/watch/schedule.ts';
import { selectAlerts } from '../../store/ledger/alerts.ts';
import { type Direction, type FileEntry, selectFiles } from '../../store/ledger/files.ts';
import { storedTime } from '../../store/ledger/rows.ts';
import { summableBy, withShownSums } from '../access/sums.ts';
import { onlyInterface } from '../arguments.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { withEngine } from '../premises/engine.ts';
import { openLedger } from '../premises/store.ts';
import type { Account, Reconciliation } from '../results/reconciliation.ts';
import { businessDate } from '../watch/business-date.ts';

/** A file with no business date of its own counts for the day on which it came, as it does in `status`. */
function filesOfDay(engine: Engine, contract: Interface, date: string): Promise<FileEntry[]> {
  const { opens, closes } = new Schedule(engine, contract).spanOf(date);
  const ofDay = 'f.business_date = $2 or (f.business_date is null and f.received_at >= $3 and f.received_at < $4)';
  const parameters = [contract.name, date, storedTime(opens), storedTime(closes)];
  return engine.transact((transaction) => selectFiles(transaction, `f.interface = $1 and (${ofDay})`, parameters));
}

/** That of each interface's newest file is looked at, so that one with a date mistyped long ago does not lead for ever. */
async function latestDate(engine: Engine, contracts: readonly Interface[]): Promise<string> {
  const today = localDate(engine.now(), engine.timeZone);
  const newest = await engine.transact((transaction) =>
    selectFiles(transaction, 'f.id in (select max(id) from waybill.file where kind is not null group by interface)'),
  );
  const dates = contracts.flatMap((contract) =>
    newest
      .filter((file) => file.interface === contract.name)
      .map((file) => new Schedule(engine, contract).dateOf(file)),
  );
  return dates.sort().at(-1) ?? today;
}

async function accountsOf(context: Context, engine: Engine, contract: Interface, date: string): Promise<Account[]> {
  const files = withShownSums(context, await filesOfDay(engine, contract, date));
  const filesOf = (direction: Direction, kind: string): FileEntry[] =>
    files.filter((file) => file.direction === direction && file.kind === kind);
  const accounts: Account[] = [];
  const note = (direction: Direction, { statement, ...account }: Reckoning): void => {
    const measures = statement.measures.map(({ name }) => name);
    accounts.push({ interface: contract.name, direction, ...account, measures, entries: statement.entries() });
  };
  for (const message of inForce(contract.send?.messages ?? [], date)) {
    const sent = filesOf('outbound', message.name);
    if (sent.length === 0) continue;
    const changed = await engine.transact((transaction) =>
      selectAlerts(transaction, `interface = $1 and business_date = $2 and kind = 'changed' and ended_at is null`, [
        contract.name,
        date,
      ]),
    );
    const sensitive = sensitiveColumns(engine.interfaces()).get(tableKey(message.due.table)) ?? new Set<string>();
    const daily = contract.send!.daily !== undefined;
    note('outbound', outboundAccount({ message, files: sent, daily, changed: changed.length > 0, sensitive }));
  }
  for (const kind of inForce(contract.kinds, date)) {
    const received = filesOf('inbound', kind.name);
    if (received.length > 0)
      for (const account of await inboundAccounts(engine, kind, received, summableBy(context)))
        note('inbound', account);
  }
  return accounts;
}

export const reconcile = operation({
  summary: "Follow a business day's counts and sums from source to file to target, and account for each difference.",
  role: 'viewer',
  input: z.strictObject({
    interface: onlyInterface,
    date: businessDate.optional().describe('the business date (default: the latest that has files)'),
  }),

  async run(input, context): Promise<Reconciliation> {
    const { workspace } = context;
    const contracts =
      input.interface === undefined
        ? workspace.contracts.soundInterfaces()
        : [workspace.contracts.interface(input.interface)];
    return withEngine(context, await openLedger(context), { kind: 'reconcile', dryRun: false }, async (engine) => {
      const date = input.date ?? (await latestDate(engine, contracts));
      const accounts: Account[] = [];
      for (const contract of contracts) accounts.push(...(await accountsOf(context, engine, contract, date)));
      accounts.sort((a, b) => b.direction.localeCompare(a.direction));
      return { date, balanced: accounts.every(({ balanced }) => balanced), accounts };
    });
  },

  outcome: ({ balanced }) => (balanced ? 'well' : 'refused'),
});
