const AT_ONCE = 32;

/** Starts no more once one has failed, and lets those that have started end. */
export async function severalAtOnce<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const errors: unknown[] = [];
  const waiting = items.entries();
  const lane = async (): Promise<void> => {
    for (const [at, item] of waiting) if (errors.length === 0) results[at] = await work(item);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, () => lane().catch((error) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
  return results;
}
