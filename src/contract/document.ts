import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Document as YamlDocument,
} from 'yaml';
import type * as z from 'zod';
import { ExpressionError } from '../expression/tree.ts';
import { ContractFailure, type Problem } from '../finding/failure.ts';
import { explainIssues } from './issues.ts';

export type Path = readonly PropertyKey[];

/** Where a key or a value is written. */
interface Place {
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

/** Copies an entry from one map or list of a document to another, with its place. */
export function copyEntry(
  from: object,
  key: PropertyKey,
  to: object,
  toKey = key,
  value = Reflect.get(from, key),
): void {
  Object.defineProperty(to, toKey, { value, enumerable: true, writable: true, configurable: true });
  const place = places.get(from)?.get(key);
  if (place) places.set(to, (places.get(to) ?? new Map()).set(toKey, place));
}

const MAX_NODES = 1_000_000;

function plainData(yaml: YamlDocument, top: Place, fail: (place: Place, message: string) => never): unknown {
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

function problemAt({ file, text, lines }: Place, offset: number, message: string): Problem {
  const { line, col } = lines.linePos(offset);
  return { file, line, column: col, message, source: text.split(/\r?\n/)[line - 1] ?? '' };
}

/** A YAML contract as plain data. It gathers problems, each with its file, line and column. */
export class Document {
  readonly file: string;
  data: unknown;
  private readonly top: Place;
  private readonly problems: Problem[] = [];

  /** Throws a `ContractFailure` if the text is not YAML. */
  constructor(file: string, source: string) {
    const text = source.replace(/^\uFEFF/, '');
    const lines = new LineCounter();
    const yaml = parseDocument(text, { lineCounter: lines, prettyErrors: false });
    this.file = file;
    this.top = { file, text, lines, key: 0, value: 0 };
    const [error] = yaml.errors;
    if (error) throw new ContractFailure([problemAt(this.top, error.pos[0], error.message)]);
    this.data = plainData(yaml, this.top, (place, message) => {
      throw new ContractFailure([problemAt(place, place.value, message)]);
    });
  }

  /** Notes a problem at the value at `path`, at an offset into its text, or at its key. */
  report(path: Path, message: string, at?: number | 'key'): void {
    const problem = this.problem(path, message, at);
    const same = (other: Problem): boolean => other.line === problem.line && other.message === problem.message;
    if (!this.problems.some(same)) this.problems.push(problem);
  }

  /** For a problem that shows only once the contract is in use. */
  failureAt(path: Path, message: string): ContractFailure {
    return new ContractFailure([this.problem(path, message)]);
  }

  /** The place of `path`, or of as much of it as the document has. */
  private find(path: Path): Place {
    let place = this.top;
    let data = this.data;
    for (const key of path) {
      if (typeof data !== 'object' || data === null) break;
      place = places.get(data)?.get(key) ?? place;
      data = Reflect.get(data, key);
    }
    return place;
  }

  /** Where the key at `path` is written. */
  placeOf(path: Path): Pick<Problem, 'file' | 'line'> {
    const { file, lines, key } = this.find(path);
    return { file, line: lines.linePos(key).line };
  }

  /** Adds a remark to each problem that `work` is the first to meet. */
  noting<T>(remark: string, work: () => T): T {
    const known = this.problems.length;
    const result = work();
    const fresh = this.problems.splice(known);
    this.problems.push(...fresh.map((problem) => ({ ...problem, message: `${problem.message} (${remark})` })));
    return result;
  }

  private problem(path: Path, message: string, at?: number | 'key'): Problem {
    const place = this.find(path);
    const inText = typeof at === 'number' && place.verbatim !== undefined ? place.verbatim + at : place.value;
    return problemAt(place, at === 'key' ? place.key : inText, message);
  }

  /** Runs `compile` on the text at `path`, and notes its `ExpressionError` at the right column. */
  attempt<T>(path: Path, compile: () => T): T | undefined {
    try {
      return compile();
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      this.report(path, error.message, error.at);
      return undefined;
    }
  }

  /** The data as the schema gives it. Throws a `ContractFailure` if it does not fit. */
  parse<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
    const result = schema.safeParse(this.data ?? {}, { jitless: true });
    if (result.success) return result.data;
    for (const { path, message, at } of explainIssues(result.error.issues, schema, this.data))
      this.report(path, message, at);
    throw this.failure();
  }

  /** Throws a `ContractFailure` with every problem noted so far, if there is one. */
  finish(): void {
    if (this.problems.length) throw this.failure();
  }

  private failure(): ContractFailure {
    return new ContractFailure(
      this.problems.toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column),
    );
  }
}

export function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const inner of Object.values(Object.freeze(value))) deepFreeze(inner);
  return value;
}
