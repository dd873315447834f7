// What a delivery's name holds at its endpoint.
import { createHash } from 'node:crypto';
import { type Delivery, selectDeliveries } from '../../store/ledger/deliveries.ts';
import type { Transport } from '../../transport/transport.ts';
import type { Engine } from '../engine.ts';

/** A `part` is the start of our bytes. An `outdated` file is an acknowledgement of ours that this one may replace. */
export type Occupant = 'nothing' | 'ours' | 'part' | 'outdated' | 'other';

async function hashOf(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of bytes) hash.update(piece);
  return hash.digest('hex');
}

async function earlierAnswers(engine: Engine, { id, purpose, name }: Delivery, size: number): Promise<string[]> {
  if (purpose !== 'answer') return [];
  const condition = `d.name = $1 and d.purpose = 'answer' and d.id < $2 and d.size = $3`;
  const earlier = await engine.transact((transaction) => selectDeliveries(transaction, condition, [name, id, size]));
  return earlier.map(({ content }) => content);
}

export async function occupantOf(engine: Engine, transport: Transport, delivery: Delivery): Promise<Occupant> {
  const entry = await transport.stat(delivery.name);
  if (!entry) return 'nothing';
  const outdated = await earlierAnswers(engine, delivery, entry.size);
  if (entry.size > delivery.size && outdated.length === 0) return 'other';
  const hash = await hashOf(transport.read(delivery.name));
  if (hash === delivery.content) return 'ours';
  if (outdated.includes(hash)) return 'outdated';
  if (entry.size >= delivery.size) return 'other';
  return hash === (await hashOf(engine.archive.read(delivery.content, { start: 0, end: entry.size })))
    ? 'part'
    : 'other';
}
