import type { MessageType, Part, RowSource } from '../send/model.ts';
import type { Formula, Interface, Name, Step } from './model.ts';

/** One spelling for a table, however a contract names it. */
export const tableKey = (name: string): string =>
  name
    .replaceAll('"', '')
    .toLowerCase()
    .replace(/^(main|public)\./, '');

/** The tables and columns from which a message's sensitive fields are filled. */
export function sentFrom({ due, parts }: MessageType): (readonly [table: string, column: string])[] {
  const within = (inner: readonly Part[], sources: readonly RowSource[]): Formula['reads'] =>
    inner.flatMap((part) => {
      if (part.of === 'rows') return within(part.parts, [...sources, part.source]);
      const reads = part.fillings.flatMap(({ field, value }) =>
        field.sensitive && typeof value === 'object' ? value.reads : [],
      );
      const tableOf = (alias: string): string => sources.findLast((source) => source.alias === alias)?.table ?? alias;
      const named = reads.map((name) => ('table' in name ? { ...name, table: tableOf(name.table) } : name));
      return [...named, ...within(part.parts, sources)];
    });
  return within(parts, [due]).flatMap((name) => ('table' in name ? [[name.table, name.column] as const] : []));
}

/** By `tableKey`: the `marked` columns, those that sensitive fields fill or are sent from, and those that steps copy from any. */
export function sensitiveColumns(
  interfaces: readonly Pick<Interface, 'kinds' | 'send'>[],
  marked: readonly (readonly [table: string, column: string])[] = [],
): Map<string, Set<string>> {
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

  const add = (table: string, column: string): unknown =>
    found.set(tableKey(table), new Set(found.get(tableKey(table))).add(column));
  const sent = interfaces.flatMap(({ send }) => send?.messages.flatMap(sentFrom) ?? []);
  for (const [table, column] of [...marked, ...sent]) add(table, column);
  const steps = interfaces.flatMap(({ kinds }) => kinds.flatMap((kind) => kind.steps));
  for (let grown = true; grown; ) {
    grown = false;
    for (const step of steps) {
      for (const { column, value, default: fallback } of step.assignments) {
        if (has(step.into, column) || !(isSecret(value, step) || isSecret(fallback, step))) continue;
        add(step.into, column);
        grown = true;
      }
    }
  }
  return found;
}
