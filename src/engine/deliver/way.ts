// What the three ways of making a file appear have in common.
import type { Delivery } from '../../store/ledger/deliveries.ts';

/** How a delivery ended, or why it could not go on. */
export type Ending =
  | { readonly result: 'delivered' }
  | { readonly result: 'blocked' | 'unknown'; readonly error: string }
  | {
      readonly result: 'failed';
      readonly error: string;
      readonly cause: unknown;
      /** Whether it is certain that the receiver was given nothing. */
      readonly unseen?: boolean;
    };

export const DELIVERED: Ending = { result: 'delivered' };

export const failed = (cause: unknown, unseen = false): Ending => ({
  result: 'failed',
  error: cause instanceof Error ? cause.message : String(cause),
  cause,
  unseen,
});

export const taken = (name: string, place: string): Ending => ({
  result: 'blocked',
  error: `${place} already has a ${name} with other bytes, which is never overwritten`,
});

export interface Way {
  /** How many deliveries may share one record of the attempt to publish. */
  readonly atOnce: number;
  /** Only looks. It gives an ending where there is nothing to write, or nothing may be. */
  check(delivery: Delivery): Promise<Ending | undefined>;
  /** Does all that the receiver cannot see yet, and gives a handle for each. */
  prepare(deliveries: readonly Delivery[]): Promise<string[]>;
  /** Goes in order, and stops after the first ending that is not `delivered`. It never throws. */
  publish(deliveries: readonly Delivery[]): Promise<Ending[]>;
  /** What came of an attempt to publish whose end was not recorded. `gone` is where nothing is left to tell by. */
  inspect(delivery: Delivery): Promise<'published' | 'unpublished' | 'gone'>;
  /** Removes what an attempt that published nothing left behind. */
  clear(delivery: Delivery): Promise<void>;
}

export async function inOrder(
  deliveries: readonly Delivery[],
  publish: (delivery: Delivery) => Promise<Ending>,
): Promise<Ending[]> {
  const endings: Ending[] = [];
  for (const delivery of deliveries) {
    endings.push(await publish(delivery).catch(failed));
    if (endings.at(-1)!.result !== 'delivered') break;
  }
  return endings;
}
