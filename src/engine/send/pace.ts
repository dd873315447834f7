// Keeps a service from repeating, every second, a costly look that found nothing new.
import type { Interface } from '../../contract/interface/model.ts';
import type { Engine } from '../engine.ts';

interface Look {
  readonly until: number;
  readonly result: unknown;
}

/** A command compiles its contracts afresh, so only a service remembers anything. */
const looks = new WeakMap<Interface, Map<string, Look>>();

export interface Pace<T> {
  /** The look is not repeated until this many times its own length has passed. */
  readonly rest: number;
  /** Whether a result holds for that long. */
  lasts(result: T): boolean;
}

/** Gives the result of `look`, or that of a recent one under the same key. */
export async function paced<T>(
  engine: Engine,
  contract: Interface,
  key: string,
  look: () => Promise<T>,
  { rest, lasts }: Pace<T>,
): Promise<T> {
  if (engine.dryRun) return look();
  const start = performance.now();
  const recent = new Map([...(looks.get(contract) ?? [])].filter(([, { until }]) => until > start));
  looks.set(contract, recent);
  if (recent.has(key)) return recent.get(key)!.result as T;
  const result = await look();
  const end = performance.now();
  if (lasts(result)) looks.get(contract)?.set(key, { until: end + rest * (end - start), result });
  return result;
}

export const forgetLooks = (contract: Interface): boolean => looks.delete(contract);
