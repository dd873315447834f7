// Business days at a glance: one for every interface, or a range of them.

import * as z from 'zod';
import { addDays, daysBetween } from '../../engine/calendar/dates.ts';
import { localDate } from '../../engine/calendar/zone.ts';
import { type Alert, alertOf } from '../../engine/watch/alert.ts';
import { type Day, type DayState, dayStates, daysOf, type Outlook } from '../../engine/watch/days.ts';
import { sends } from '../../engine/watch/progress.ts';
import { Schedule } from '../../engine/watch/schedule.ts';
import { Failure } from '../../finding/failure.ts';
import { selectAlerts } from '../../store/ledger/alerts.ts';
import { type Pause, pausesOf } from '../../store/ledger/pauses.ts';
import type { Transaction } from '../../store/store.ts';
import { onlyInterface } from '../arguments.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { readLedger } from '../premises/store.ts';
import { businessDate } from './business-date.ts';

export type { Day, DayState };

interface About {
  readonly interface: string;
  readonly direction: 'inbound' | 'outbound';
  readonly time_zone: string;
  readonly paused: Pause | null;
}

export interface InterfaceStatus extends About, Day {
  /** On the last day of a week that must be whole, the earlier dates that are not in. */
  readonly week_lacks: readonly string[];
}

interface Survey<Each> {
  readonly now: string;
  readonly interfaces: readonly Each[];
  /** Those whose contracts have a mistake. */
  readonly broken: readonly { readonly interface: string; readonly message: string }[];
}

/** The interfaces that need a person come first. */
export interface Status extends Survey<InterfaceStatus> {
  /** Null where each interface is at its own current day. */
  readonly date: string | null;
  /** The newest of those that are open, whatever their day, and how many there are in all. */
  readonly alerts: readonly Alert[];
  readonly open_alerts: number;
}

export interface Days extends Survey<About & { readonly days: readonly Day[] }> {
  readonly from: string;
  readonly to: string;
}

const ALERTS_SHOWN = 20;
const MOST_DAYS = 400;

async function survey<Each>(
  transaction: Transaction,
  { workspace, now: clock }: Context,
  asked: string | undefined,
  describe: (outlook: Outlook) => Promise<Each>,
): Promise<Survey<About & Each>> {
  const { contracts } = workspace;
  const locale = { timeZone: workspace.timeZone(), holidays: workspace.settings().holidays };
  const [now, pauses] = [clock(), await pausesOf(transaction)];
  const interfaces: (About & Each)[] = [];
  const broken: Survey<Each>['broken'][number][] = [];
  for (const name of asked === undefined ? contracts.interfaceNames() : [contracts.interfaceName(asked)]) {
    let outlook: Outlook;
    try {
      const contract = contracts.interface(name);
      outlook = { contract, schedule: new Schedule(locale, contract), now, paused: pauses.has(name) };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      broken.push({ interface: name, message: error.message });
      continue;
    }
    interfaces.push({
      interface: name,
      direction: sends(outlook.contract) ? 'outbound' : 'inbound',
      time_zone: outlook.schedule.calendar.timeZone,
      paused: pauses.get(name) ?? null,
      ...(await describe(outlook)),
    });
  }
  return { now: now.toISOString(), interfaces, broken };
}

/**
 * The day that an operator asks about: the last whose deadline is today or gone, or is near. With no deadlines it is
 * today once today has a file, and until then yesterday.
 */
async function currentDay(transaction: Transaction, outlook: Outlook, asked: string | undefined) {
  const { schedule, now, paused } = outlook;
  const today = schedule.calendar.dateAt(now);
  const midnight = schedule.calendar.startOf(addDays(today, 1));
  const date =
    asked ?? schedule.latestDue(now, (due) => schedule.deadline(due) <= midnight || schedule.riskFrom(due) <= now);
  const week = await daysOf(transaction, outlook, addDays(date ?? today, -6), date ?? today);
  const day = week.at(date === undefined && week[6]!.state === 'nothing-expected' ? -2 : -1)!;
  const endsWeek = schedule.weekOf(day.business_date)?.at(-1) === day.business_date;
  const lacking = week.filter((each) => each !== day && each.arrived < each.expected && each.state !== 'settled');
  return {
    ...day,
    state: paused && day.state === 'nothing-expected' ? ('paused' as const) : day.state,
    week_lacks: endsWeek ? lacking.map((each) => each.business_date) : [],
  };
}

export const status = operation({
  summary: 'Show a business day at a glance: each interface against its deadline, and what needs a person.',
  role: 'viewer',
  input: z.strictObject({
    interface: onlyInterface,
    date: businessDate.optional().describe('the business date (default: the last that is due today or sooner)'),
  }),

  async run(input, context): Promise<Status> {
    const read = async (transaction: Transaction): Promise<Status> => {
      const found = await survey(transaction, context, input.interface, (outlook) =>
        currentDay(transaction, outlook, input.date),
      );
      const name = input.interface && context.workspace.contracts.interfaceName(input.interface);
      const [condition, parameters] = name ? ['interface = $1', [name]] : ['true', []];
      const open = await selectAlerts(transaction, `closed_at is null and ${condition}`, parameters);
      return {
        ...found,
        date: input.date ?? null,
        interfaces: found.interfaces.toSorted((a, b) => dayStates.indexOf(a.state) - dayStates.indexOf(b.state)),
        alerts: open.slice(-ALERTS_SHOWN).map(alertOf),
        open_alerts: open.length,
      };
    };
    return readLedger(context, read);
  },
});

export const days = operation({
  summary: "List business days with their deadlines, arrivals and sizes, and mark any far from an interface's usual.",
  role: 'viewer',
  input: z.strictObject({
    interface: onlyInterface,
    from: businessDate
      .optional()
      .describe('the first date (default: two weeks up to the last)')
      .meta({ placeholder: 'date' }),
    to: businessDate.optional().describe('the last date (default: today)').meta({ placeholder: 'date' }),
  }),

  async run(input, context): Promise<Days> {
    const to = input.to ?? localDate(context.now(), context.workspace.timeZone());
    const from = input.from ?? addDays(to, -13);
    if (from > to || daysBetween(from, to) >= MOST_DAYS)
      throw new Failure('usage', `${from} to ${to} is not a range of 1 to ${MOST_DAYS} days`);
    const read = (transaction: Transaction): Promise<Omit<Days, 'from' | 'to'>> =>
      survey(transaction, context, input.interface, async (outlook) => ({
        days: await daysOf(transaction, outlook, from, to),
      }));
    return { from, to, ...(await readLedger(context, read)) };
  },
});
