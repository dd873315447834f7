/** Each table after those that its foreign keys refer to, as far as a ring allows. */
export function parentsFirst<T>(tables: readonly T[], isParent: (parent: T, child: T) => boolean): T[] {
  const [seen, ordered] = [new Set<T>(), [] as T[]];
  const visit = (child: T): void => {
    if (seen.has(child)) return;
    seen.add(child);
    for (const parent of tables) if (isParent(parent, child)) visit(parent);
    ordered.push(child);
  };
  tables.forEach(visit);
  return ordered;
}
