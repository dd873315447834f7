import { LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { ExpressionError } from '../expression/tree.ts';
import { ContractFailure, type Problem } from '../finding/failure.ts';
import { explainIssues } from './issues.ts';
import { type Place, placeIn, plainData, problemAt } from './places.ts';

export type Path = readonly PropertyKey[];

/** A YAML contract as plain data. It gathers problems, each with its file, line and column. */
export class Document {
  readonly file: string;
  /** As it was read. */
  readonly text: string;
  data: unknown;
  private readonly top: Place;
  private readonly problems: Problem[] = [];

  /** Throws a `ContractFailure` if the text is not YAML. */
  constructor(file: string, source: string) {
    const text = source.replace(/^\uFEFF/, '');
    const lines = new LineCounter();
    const yaml = parseDocument(text, { lineCounter: lines, prettyErrors: false });
    this.file = file;
    this.text = source;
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
      place = placeIn(data, key) ?? place;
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

  /** It takes the problems with it, since a contract is bound again once the store's tables have changed. */
  private failure(): ContractFailure {
    return new ContractFailure(
      this.problems.splice(0).sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column),
    );
  }
}

export function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const inner of Object.values(Object.freeze(value))) deepFreeze(inner);
  return value;
}
