import { copyEntry } from '../document.ts';

type Data = Record<string, unknown>;

export const isMap = (value: unknown): value is Data =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const nameOf = (item: unknown): unknown => (isMap(item) ? (item.name ?? item.record) : undefined);

/** Keys of `over` win, and a null one removes. `inner` merges the values that both have. */
function mergeMaps(base: Data, over: Data, inner: (key: string, base: unknown, over: unknown) => unknown): Data {
  const merged: Data = {};
  for (const key of Object.keys(base)) copyEntry(base, key, merged);
  for (const [key, value] of Object.entries(over)) {
    if (value === null && key !== 'quote') delete merged[key];
    else copyEntry(over, key, merged, key, Object.hasOwn(base, key) ? inner(key, base[key], value) : value);
  }
  return merged;
}

/** An item changes the one of its name, or else goes last. */
function mergeLists(base: readonly unknown[], over: readonly unknown[]): unknown[] {
  const merged: unknown[] = [];
  for (const i of base.keys()) copyEntry(base, i, merged);
  over.forEach((item, i) => {
    const at = base.findIndex((old) => nameOf(old) !== undefined && nameOf(old) === nameOf(item));
    if (at < 0) copyEntry(over, i, merged, merged.length);
    else copyEntry(over, i, merged, at, mergeMaps(base[at] as Data, item as Data, mergePart));
  });
  return merged;
}

function mergePart(key: string, base: unknown, over: unknown): unknown {
  return (key === 'fields' || key === 'rules') && Array.isArray(base) && Array.isArray(over)
    ? mergeLists(base, over)
    : over;
}

function mergeRecord(_: string, base: unknown, over: unknown): unknown {
  const [from, to] = [base, over].map((record) => (Array.isArray(record) ? { fields: record } : record));
  return isMap(from) && isMap(to) ? mergeMaps(from, to, mergePart) : over;
}

function mergeDeep(_: string, base: unknown, over: unknown): unknown {
  return isMap(base) && isMap(over) ? mergeMaps(base, over, mergeDeep) : over;
}

/** Field sets of one name merge as a record's fields do. */
export function extendFieldSets(base: unknown, over: unknown): unknown {
  return isMap(base) && isMap(over)
    ? mergeMaps(base, over, (_, from, to) => mergePart('fields', from, to))
    : (over ?? base);
}

/** The data of a layout that extends another. */
export function extendLayout(base: unknown, over: unknown): unknown {
  if (!isMap(base) || !isMap(over)) return over;
  return mergeMaps(base, over, (key, from, to) => {
    if (key === 'records' && isMap(from) && isMap(to)) return mergeMaps(from, to, mergeRecord);
    return key === 'rules' ? mergePart(key, from, to) : mergeDeep(key, from, to);
  });
}
