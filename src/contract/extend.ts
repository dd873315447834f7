// `extends`: a layout, an action or a report gives only what differs from another.
import type { Document } from './document.ts';
import { copyEntry } from './places.ts';

type Data = Record<string, unknown>;

/** The contract that `from` names. Undefined if there is none. */
export type FindBase = (name: string, from: Document) => Document | undefined;

const MAX_EXTENDS = 16;
/** These lists are added to. Any other takes the place of the base's. */
const GROWING = ['fields', 'rules', 'steps', 'parts'];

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
  return GROWING.includes(key) && Array.isArray(base) && Array.isArray(over) ? mergeLists(base, over) : over;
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

export function extendData(base: unknown, over: unknown): unknown {
  if (!isMap(base) || !isMap(over)) return over;
  return mergeMaps(base, over, (key, from, to) => {
    if (key === 'records' && isMap(from) && isMap(to)) return mergeMaps(from, to, mergeRecord);
    return GROWING.includes(key) ? mergePart(key, from, to) : mergeDeep(key, from, to);
  });
}

/** What a document extends, if anything. `sought` says what was looked for, and `depth` how many extend this one. */
export function baseOf(document: Document, find: FindBase, sought: string, depth: number): Document | undefined {
  const name = Object(document.data).extends;
  if (typeof name !== 'string') return undefined;
  if (depth >= MAX_EXTENDS) throw document.failureAt(['extends'], 'this contract extends itself');
  const base = find(name, document);
  if (!base) throw document.failureAt(['extends'], `no ${sought} is named \`${name}\``);
  return base;
}

/** Merges into an action or a report whatever it extends. */
export function inherit(document: Document, find: FindBase, depth = 0): Document {
  const base = baseOf(document, find, 'file beside this one', depth);
  if (base) document.data = extendData(inherit(base, find, depth + 1).data, document.data);
  return document;
}
