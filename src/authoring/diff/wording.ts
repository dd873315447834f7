import type { FieldType, Layout } from '../../contract/model.ts';
import type { ValueType } from '../../expression/value.ts';
import { json } from './change.ts';

export function typeText({
  kind,
  scale,
  precision,
  size,
}: ValueType & Partial<Pick<FieldType, 'precision' | 'size'>>): string {
  if (kind === 'text') return size === undefined ? kind : `text(${size})`;
  if (kind === 'integer') return precision ? `integer(${precision})` : kind;
  return kind === 'decimal' ? `decimal(${precision ?? 38},${scale})` : kind;
}

export function shown(value: unknown): string {
  if (value === undefined || value === null) return 'none';
  const text = typeof value === 'string' && /^[\w.-]+$/.test(value) ? value : json(value);
  return text.length > 100 ? `${text.slice(0, 99)}…` : text;
}

export const goesFrom = (what: string, old: unknown, fresh: unknown): string =>
  `${what} changes from ${shown(old)} to ${shown(fresh)}`;

/** A part of a layout with names in place of indexes, so that it is equal wherever its meaning is. */
export function meaningOf(layout: Layout, part: unknown): string {
  return JSON.stringify(part ?? null, (key, value) => {
    if (typeof value === 'bigint') return String(value);
    if (key === 'record' || key === 'owner') return layout.records[value]?.name ?? value;
    if (value?.of === 'aggregate') return layout.aggregates[value.index];
    // The width of a field that it reads is told of where that field is.
    if (key === 'type' && typeof value === 'object') return [value.kind, value.scale];
    return key === 'groups' || key === 'cell' ? undefined : value;
  });
}
