import type { Formula, Interface, Name, Step } from './model.ts';

/** One spelling for a table, however a contract names it. */
export const tableKey = (name: string): string =>
  name
    .replaceAll('"', '')
    .toLowerCase()
    .replace(/^(main|public)\./, '');

/** By `tableKey`, the columns that sensitive fields are loaded into, or that steps copy from such columns. */
export function sensitiveColumns(interfaces: readonly Interface[]): Map<string, Set<string>> {
  const found = new Map<string, Set<string>>();
  const has = (table: string, column: string): boolean => found.get(tableKey(table))?.has(column) ?? false;
  const isSecretName = (name: Name, step: Step): boolean => {
    if (name.of === 'input' || name.of === 'lookup') return has(name.table, name.column);
    if (name.of === 'old' || name.of === 'new') return has(step.into, name.column);
    if (name.of !== 'aggregate' || name.name === 'count' || typeof name.over !== 'string') return false;
    return name.reads.some((inner) => inner.of === 'each-column' && has(String(name.over), inner.column));
  };
  const isSecret = (formula: Formula | undefined, step: Step): boolean =>
    formula !== undefined && (formula.sensitive || formula.reads.some((name) => isSecretName(name, step)));

  const steps = interfaces.flatMap(({ kinds }) => kinds.flatMap((kind) => kind.steps));
  for (let grown = true; grown; ) {
    grown = false;
    for (const step of steps) {
      for (const { column, value, default: fallback } of step.assignments) {
        if (has(step.into, column) || !(isSecret(value, step) || isSecret(fallback, step))) continue;
        found.set(tableKey(step.into), new Set(found.get(tableKey(step.into))).add(column));
        grown = true;
      }
    }
  }
  return found;
}
