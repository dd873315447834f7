import { NotFound } from '../../finding/failure.ts';
import { audit } from '../../store/ledger/acts.ts';
import { type AlertEntry, lockAlerts, markDismissed, selectAlerts } from '../../store/ledger/alerts.ts';
import type { Engine } from '../engine.ts';

export async function requireAlert(engine: Engine, id: number): Promise<AlertEntry> {
  const [alert] = await engine.transact((transaction) => selectAlerts(transaction, 'id = $1', [id]));
  if (!alert) throw new NotFound(`the ledger has no alert A${id}; \`waybill alerts\` lists them`);
  return alert;
}

/** Closes an alert for as long as its cause lasts. Says whether it was open. */
export async function dismissAlert(engine: Engine, id: number): Promise<boolean> {
  const alert = await requireAlert(engine, id);
  return engine.transact(
    async (transaction) => {
      await lockAlerts(transaction, alert);
      const acted = await markDismissed(transaction, id, engine.now(), engine.intent);
      await audit(transaction, engine.intent, `alert A${id}`, acted ? 'dismissed' : 'nothing to do');
      return acted;
    },
    { retries: 3 },
  );
}
