// Brings an interface's alerts, and the follow-ups that it owes, up to date with the ledger.

import type { Interface } from '../../contract/interface/model.ts';
import { interfacesWithNews, takeNews } from '../../store/ledger/news.ts';
import { firstOwed } from '../calendar/first.ts';
import type { Engine } from '../engine.ts';
import { follow } from '../follow/follow.ts';
import { queueFollowUps } from '../follow/queue.ts';
import { watchDeadlines } from './deadlines.ts';
import { watchFiles } from './file-alerts.ts';
import { Schedule } from './schedule.ts';

function look(engine: Engine, contract: Interface, first?: string): Promise<void> {
  const schedule = new Schedule(engine, contract);
  return engine.transact(
    async (transaction) => {
      // A dry run would hold the lock to its end, and keep the real watch waiting.
      if (!engine.dryRun) await transaction.lock(`watch ${contract.name}`);
      const now = engine.now();
      const news = await takeNews(transaction, contract.name);
      if (news.length > 0)
        await watchFiles(transaction, now, contract, [...new Set(news.map(({ file_id }) => file_id))]);
      if (news.length > 0) await queueFollowUps(transaction, now, contract, schedule, news);
      const changed = contract.expect ? news.map((each) => schedule.dateOf(each)) : [];
      await watchDeadlines(transaction, contract, schedule, { now, changed, first });
    },
    { retries: 5 },
  );
}

/** The task of a pass. */
export async function watch(engine: Engine, contract: Interface): Promise<void> {
  await look(engine, contract, contract.expect && (await firstOwed(engine, contract)).date);
  // A contract that has lost its `then` has no such task, and may have left some owing.
  if (contract.followUps.length === 0) await follow(engine, contract);
}

/** Follows any command that changed a file. What it fails to do is still news at the next pass. */
export async function watchChanges(engine: Engine, contractNamed: (name: string) => Interface): Promise<void> {
  if (engine.dryRun || engine.acts.length === 0) return;
  const excuse = (error: Error): void => engine.notice(`Alerts will be brought up to date later: ${error.message}`);
  const names = await engine.transact((transaction) => interfacesWithNews(transaction, engine.acts)).catch(excuse);
  for (const name of names ?? []) {
    try {
      await look(engine, contractNamed(name));
    } catch (error) {
      excuse(error as Error);
    }
  }
}
