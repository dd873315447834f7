// Closes the alerts that nothing looks after any more, and raises them again if their interface or its key comes back.
import type { Interface } from '../../contract/interface/model.ts';
import { type AlertEntry, lockAlerts, markDismissed, raiseAgain, selectAlerts } from '../../store/ledger/alerts.ts';
import type { Engine } from '../engine.ts';
import { taskNames, tasks } from './tasks.ts';

const RETIRING = { actor: 'waybill', reason: 'the workspace no longer has the interface, or that part of it' };

function isLookedAfter({ source }: AlertEntry, contract: Interface): boolean {
  const owner = taskNames.find((task) => source === `job ${task}` || tasks[task].alerts?.test(source));
  return owner === undefined || tasks[owner].concerns(contract);
}

/** `present` names all the workspace's interfaces. One that has a mistake keeps its alerts as they are. */
export function retireAlerts(engine: Engine, present: readonly string[]): Promise<void> {
  return engine.transact(
    async (transaction) => {
      const alerts = await selectAlerts(
        transaction,
        `interface <> '' and ended_at is null and (closed_at is null or (dismissed_by = $1 and dismissed_for = $2))`,
        [RETIRING.actor, RETIRING.reason],
      );
      const contracts = alerts.length > 0 ? engine.interfaces() : [];
      for (const alert of alerts) {
        const contract = contracts.find(({ name }) => name === alert.interface);
        if (!contract && present.includes(alert.interface)) continue;
        const wanted = contract !== undefined && isLookedAfter(alert, contract);
        if (wanted === (alert.closed_at === null)) continue;
        await lockAlerts(transaction, alert);
        if (wanted) await raiseAgain(transaction, engine.now(), alert);
        else await markDismissed(transaction, alert.id, engine.now(), RETIRING);
      }
    },
    { retries: 3 },
  );
}
