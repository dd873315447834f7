// YAML as plain data that remembers where each of its keys and values was written.
import { isAlias, isMap, isNode, isScalar, isSeq, type LineCounter, type Document as YamlDocument } from 'yaml';
import type { Problem } from '../finding/failure.ts';

/** Where a key or a value is written. */
export interface Place {
  readonly file: string;
  readonly text: string;
  readonly lines: LineCounter;
  readonly key: number;
  readonly value: number;
  /** Where a scalar's own text starts, if offsets into it are offsets into the file. */
  readonly verbatim?: number;
}

/** Kept beside the data and not by path, so that places survive when one layout extends another. */
const places = new WeakMap<object, Map<PropertyKey, Place>>();

export const placeIn = (data: object, key: PropertyKey): Place | undefined => places.get(data)?.get(key);

/** Copies an entry from one map or list of a document to another, with its place. */
export function copyEntry(
  from: object,
  key: PropertyKey,
  to: object,
  toKey = key,
  value = Reflect.get(from, key),
): void {
  Object.defineProperty(to, toKey, { value, enumerable: true, writable: true, configurable: true });
  const place = placeIn(from, key);
  if (place) places.set(to, (places.get(to) ?? new Map()).set(toKey, place));
}

const MAX_NODES = 1_000_000;

export function plainData(yaml: YamlDocument, top: Place, fail: (place: Place, message: string) => never): unknown {
  let nodes = 0;
  // The library's own look-up walks the whole document for each alias.
  const anchors = new Map<string, unknown>();
  const anchored = new Set<unknown>();
  const startOf = (node: unknown, otherwise: number): number =>
    (node as { range?: number[] } | null)?.range?.[0] ?? otherwise;

  function plain(node: unknown, depth: number): unknown {
    if (++nodes > MAX_NODES || depth > 100) fail(top, 'the aliases in this file expand without end');
    if (isAlias(node)) {
      const target =
        anchors.get(node.source) ??
        fail(
          { ...top, value: startOf(node, 0) },
          `no anchor is named \`${node.source}\`; quote text that starts with *`,
        );
      return plain(target, depth + 1);
    }
    if (isNode(node) && node.anchor && !anchored.has(node)) {
      anchors.set(node.anchor, node);
      anchored.add(node);
    }
    // YAML reads 007 as 7 and 1.10 as 1.1. A scalar that would not print as it was written stays text.
    if (isScalar(node))
      return node.value === null || String(node.value) === node.source ? node.value : (node.source ?? node.value);
    if (!isMap(node) && !isSeq(node)) return null;
    const data = isMap(node) ? {} : [];
    const entries: [PropertyKey, unknown, unknown][] = isMap(node)
      ? node.items.map(({ key, value }) => [String(plain(key, depth + 1)), key, value])
      : node.items.map((item, i) => [i, item, item]);
    places.set(data, new Map());
    for (const [name, key, value] of entries) {
      const at = startOf(value, startOf(key, 0));
      const source = isScalar(value) ? value.source : undefined;
      const verbatim = [at, at + 1].find((start) => source !== undefined && top.text.startsWith(source, start));
      copyEntry({}, name, data, name, plain(value, depth + 1));
      places.get(data)!.set(name, { ...top, key: startOf(key, at), value: at, verbatim });
    }
    return data;
  }
  return plain(yaml.contents, 0);
}

export function problemAt({ file, text, lines }: Place, offset: number, message: string): Problem {
  const { line, col } = lines.linePos(offset);
  return { file, line, column: col, message, source: text.split(/\r?\n/)[line - 1] ?? '' };
}
