import type { Document } from '../../contract/document.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';

export type Effect = 'safe' | 'unknown' | 'breaks';

export interface Effects {
  /** Whether a file that was valid is no longer, or now means something else. */
  readonly senders: Effect;
  /** Whether a file written under the new contract fails or is misread under the old, or a column goes or changes type. */
  readonly readers: Effect;
}

/** A change, before it is given its place. */
export interface Remark extends Effects {
  readonly message: string;
}

export interface Change extends Remark {
  /** Such as `payment.amount`. */
  readonly subject: string;
  /** In the new contract or, for what has gone, in the old. */
  readonly file: string;
  readonly line: number;
}

export type DocumentOf = (contract: Layout | Interface) => Document;

export const SAFE: Effects = { senders: 'safe', readers: 'safe' };
export const UNKNOWN: Effects = { senders: 'unknown', readers: 'unknown' };
export const BREAKS: Effects = { senders: 'breaks', readers: 'breaks' };

export const breaksIf = (condition: boolean): Effect => (condition ? 'breaks' : 'safe');
export const unknownIf = (condition: boolean): Effect => (condition ? 'unknown' : 'safe');

export const worstOf = (effects: readonly Effect[]): Effect =>
  (['breaks', 'unknown'] as const).find((effect) => effects.includes(effect)) ?? 'safe';

/** Most tests are the same from both sides: senders suffer if the new refuses what the old took, and readers the reverse. */
export const bothWays = <T>(old: T, fresh: T, refuses: (written: T, read: T) => Effect): Effects => ({
  senders: refuses(old, fresh),
  readers: refuses(fresh, old),
});

export const json = (value: unknown): string =>
  JSON.stringify(value ?? null, (_, inner) => (typeof inner === 'bigint' ? String(inner) : inner));

export const lacking = <T>(some: readonly T[], others: readonly T[]): T[] => {
  const known = new Set(others.map(json));
  return some.filter((each) => !known.has(json(each)));
};

/** Things by their names: first those of the new list, and then those that have gone. */
export function paired<T>(
  old: readonly T[],
  fresh: readonly T[],
  nameOf: (each: T) => unknown,
): [T | undefined, T | undefined][] {
  const before = new Map(old.map((each) => [nameOf(each), each]));
  const names = new Set(fresh.map(nameOf));
  return [
    ...fresh.map((each): [T | undefined, T] => [before.get(nameOf(each)), each]),
    ...old.filter((each) => !names.has(nameOf(each))).map((each): [T, undefined] => [each, undefined]),
  ];
}
