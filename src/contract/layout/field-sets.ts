// `include` is undone before a layout is merged with one that extends it, so that an included field can be changed by name.

import { isMap } from '../extend.ts';
import { copyEntry } from '../places.ts';

type Data = Record<string, unknown>;

/** An `include` that names no set, or one that is still open, stays where it is and is reported with the other fields. */
function splice(items: readonly unknown[], sets: Data, open: readonly string[]): unknown[] {
  const spliced: unknown[] = [];
  for (const [i, item] of items.entries()) {
    const name = isMap(item) && Object.keys(item).length === 1 ? String(item.include) : '';
    const set = Object.hasOwn(sets, name) && !open.includes(name) ? sets[name] : undefined;
    if (Array.isArray(set)) {
      const members = splice(set, sets, [...open, name]);
      for (const member of members.keys()) copyEntry(members, member, spliced, spliced.length);
    } else copyEntry(items, i, spliced, spliced.length, withFields(item, sets, open));
  }
  return spliced;
}

function changed(map: Data, change: (value: unknown, key: string) => unknown): Data {
  const copy: Data = {};
  for (const [key, value] of Object.entries(map)) copyEntry(map, key, copy, key, change(value, key));
  return copy;
}

function withFields(holder: unknown, sets: Data, open: readonly string[]): unknown {
  if (!isMap(holder) || !Array.isArray(holder.fields)) return holder;
  return changed(holder, (value, key) => (key === 'fields' ? splice(value as unknown[], sets, open) : value));
}

/** A layout's data, with each `{ include: NAME }` replaced by the fields of that set. */
export function includeFieldSets(layout: unknown, sets: unknown): unknown {
  if (!isMap(layout) || !isMap(sets)) return layout;
  const record = (value: unknown): unknown =>
    Array.isArray(value) ? splice(value, sets, []) : withFields(value, sets, []);
  return changed(layout, (value, key) => (key === 'records' && isMap(value) ? changed(value, record) : value));
}
