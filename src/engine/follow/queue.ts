// Turns the ledger's news into follow-ups that are owed. Older files are not news, so a new follow-up passes them by.
import type { FollowUp } from '../../contract/interface/follow-ups.ts';
import type { Interface } from '../../contract/interface/model.ts';
import { addFollowUps, type Occasion, selectFollowUps } from '../../store/ledger/follow-ups.ts';
import type { News } from '../../store/ledger/news.ts';
import { startOf } from '../../store/ledger/starts.ts';
import { isSidecar } from '../../store/ledger/wrapping.ts';
import { quoteText } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { progressOf } from '../watch/progress.ts';
import type { Schedule } from '../watch/schedule.ts';

export type Period = 'day' | 'week';

/** The changes that add to a day. */
const ADDING = ['accepted', 'partial', 'delivered'];

/** Those of some days, or of the weeks that end on them, that have all their files. */
export async function completeAmong(
  transaction: Transaction,
  contract: Interface,
  schedule: Schedule,
  period: Period,
  dates: readonly string[],
): Promise<string[]> {
  const first = contract.first?.date ?? (await startOf(transaction, contract.name)) ?? '';
  const needs = (date: string): string[] =>
    period === 'day' ? [date] : (schedule.weekOf(date) ?? []).filter((day) => day >= first && schedule.isDue(day));
  const days = await progressOf(transaction, contract, schedule, dates.flatMap(needs));
  return dates.filter((date) => needs(date).length > 0 && needs(date).every((day) => days.get(day)!.complete));
}

function occasionOf(contract: Interface, { name }: FollowUp, event: string, news: News): Occasion {
  const { file_id, act_id, business_date } = news;
  return { interface: contract.name, name, event, file_id, act_id, business_date };
}

async function periodOccasions(
  transaction: Transaction,
  contract: Interface,
  schedule: Schedule,
  [followUp, period]: readonly [FollowUp, Period],
  news: readonly News[],
): Promise<Occasion[]> {
  const endOf = (date: string): string => (period === 'day' ? date : schedule.weekOf(date)!.at(-1)!);
  const adding = news.filter(({ status }) => ADDING.includes(status));
  const latest = new Map(adding.map((each) => [endOf(schedule.dateOf(each)), each]));
  if (latest.size === 0) return [];
  const earlier = await selectFollowUps(
    transaction,
    `interface = $1 and name = $2 and event = $3 and business_date in (${[...latest.keys()].map(quoteText).join(', ')})
     and status <> 'skipped'`,
    [contract.name, followUp.name, period],
  );
  for (const { business_date } of followUp.once ? earlier : []) latest.delete(business_date!);
  const complete = await completeAmong(transaction, contract, schedule, period, [...latest.keys()].sort());
  return complete.map((date) => occasionOf(contract, followUp, period, { ...latest.get(date)!, business_date: date }));
}

export async function queueFollowUps(
  transaction: Transaction,
  now: Date,
  contract: Interface,
  schedule: Schedule,
  news: readonly News[],
): Promise<void> {
  for (const followUp of contract.followUps) {
    const wanted = ({ status, kind }: News): boolean =>
      followUp.on.some((event) => event === status) && (followUp.kinds?.includes(kind!) ?? !isSidecar(kind));
    const ofFiles = news.filter(wanted).map((each) => occasionOf(contract, followUp, each.status, each));
    await addFollowUps(transaction, now, ofFiles);
    for (const period of followUp.on.filter((event) => event === 'day' || event === 'week'))
      await addFollowUps(
        transaction,
        now,
        await periodOccasions(transaction, contract, schedule, [followUp, period], news),
      );
  }
}
