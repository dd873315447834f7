// The task `collect`: find what is due, load it, and only then touch the sources.
import type { Interface } from '../../contract/interface/model.ts';
import { reconcileAlerts } from '../../store/ledger/alerts.ts';
import { sourcesIn } from '../../store/ledger/sources.ts';
import type { Engine } from '../engine.ts';
import { partsNeedWork } from '../receive/parts.ts';
import { receive } from '../receive/receive.ts';
import { readyInterface } from '../tables/ready.ts';
import { dispose } from './dispose.ts';
import { findDue } from './due.ts';
import { type Inbox, openInbox } from './inbox.ts';
import { shareOut } from './share.ts';
import { reportStrays } from './strays.ts';
import { take } from './take.ts';

async function empty(inbox: Inbox): Promise<void> {
  const { engine, contract, folder } = inbox;
  const { due, causes, view } = await findDue(inbox);
  await reportStrays(inbox, view);
  // One file's fault must not keep the others' sources in place.
  const [taking] = await Promise.allSettled(
    due.length > 0 ? [shareOut(inbox, due).then((rest) => take(inbox, rest))] : [],
  );
  const sources = taking ? await engine.transact((transaction) => sourcesIn(transaction, folder)) : view.sources;
  const stuck = await dispose(inbox, { ...view, sources });
  if (engine.signal.aborted) return;
  const lookout = { interface: contract.name, source: 'collect' };
  await engine.transact((transaction) => reconcileAlerts(transaction, engine.now(), lookout, [...causes, ...stuck]));
  if (taking?.status === 'rejected') throw taking.reason;
}

export async function collect(engine: Engine, contract: Interface): Promise<void> {
  if (await partsNeedWork(engine, contract)) await receive(engine, await readyInterface(engine, contract), []);
  if (!contract.receive) return;
  await empty(await openInbox(engine, contract));
}
