import { inspect, isDeepStrictEqual } from 'node:util';

/** The first line of a failure is its kind, which shrinking keeps the same. */
export function agree(kind: string, ours: unknown, theirs: unknown): void {
  if (isDeepStrictEqual(ours, theirs)) return;
  if (Array.isArray(ours) && Array.isArray(theirs))
    for (let at = 0; at < Math.max(ours.length, theirs.length); at++) agree(kind, ours[at], theirs[at]);
  const [one, other] = [ours, theirs].map((value) => inspect(value, { depth: 4, maxStringLength: 300 }));
  throw new Error(`${kind}\ngot ${one}\nnot ${other}`);
}
