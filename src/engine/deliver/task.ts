import type { Interface } from '../../contract/interface/model.ts';
import { Failure } from '../../finding/failure.ts';
import type { Engine } from '../engine.ts';
import { drain } from './drain.ts';
import type { Queue } from './moves.ts';

export function queueOf({ name, send }: Interface): Queue {
  if (!send) throw new Failure('refused', `${name} no longer has \`send\`, which says where its files go`);
  const outboxes = Object.fromEntries(send.daily ? [] : send.messages.map((type) => [type.name, type.due.table]));
  return { interface: name, purpose: 'file', to: send.to, outboxes };
}

/** Delivers an interface's pending files, in the order made. */
export const deliverFiles = (engine: Engine, contract: Interface): Promise<void> => drain(engine, queueOf(contract));
