import type * as z from 'zod';
import { either, nearest, suggestion } from '../finding/nearest.ts';

type Path = readonly PropertyKey[];
type Issue = z.core.$ZodIssue;

interface Explained {
  readonly path: Path;
  readonly message: string;
  readonly at?: 'key';
}

const SHAPES: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys and values',
  record: 'keys and values',
};

/** The keys that the schema allows at a path. */
function keysAt(schema: z.core.$ZodType, path: Path): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const [step, ...rest] = path;
  if ('innerType' in def) return keysAt(def.innerType, path);
  switch (def.type) {
    case 'lazy':
      return keysAt(def.getter(), path);
    case 'pipe':
      return [...keysAt(def.in, path), ...keysAt(def.out, path)];
    case 'union':
      return def.options.flatMap((option) => keysAt(option, path));
    case 'array':
      return typeof step === 'number' ? keysAt(def.element, rest) : [];
    case 'record':
      return typeof step === 'string' ? keysAt(def.valueType, rest) : [];
    case 'object': {
      if (step === undefined) return Object.keys(def.shape);
      return Object.hasOwn(def.shape, step) ? keysAt(def.shape[String(step)]!, rest) : [];
    }
    default:
      return [];
  }
}

/** What an issue wanted, if it is only about the value's shape. */
function wanted(issue: Issue): string[] | undefined {
  if (issue.path.length) return undefined;
  if (issue.code === 'invalid_type') return [SHAPES[issue.expected] ?? issue.expected];
  if (issue.code === 'invalid_value') return issue.values.map(String);
  if (issue.code !== 'invalid_union') return undefined;
  const options = issue.errors.map(([first]) => first && wanted(first));
  return options.length && options.every(Boolean) ? (options.flat() as string[]) : undefined;
}

/** Zod's issues in the contract's own words. */
export function explainIssues(
  issues: readonly Issue[],
  schema: z.ZodType,
  data: unknown,
  base: Path = [],
): Explained[] {
  const valueAt = (path: Path): unknown =>
    path.reduce((value, key) => (value as Record<PropertyKey, unknown> | null)?.[key], data);

  return issues.flatMap((issue): Explained[] => {
    const path = [...base, ...issue.path];
    const value = valueAt(path);
    if (issue.code === 'unrecognized_keys') {
      const known = [...new Set(keysAt(schema, path))];
      return issue.keys.map((key) => {
        const split = valueAt([...path, key]) === null && !nearest(key, known);
        const hint = split ? '; inside { }, a value that holds a comma needs quotes' : suggestion(key, known);
        return { path: [...path, key], message: `unknown key \`${key}\`${hint}`, at: 'key' };
      });
    }
    if (issue.code === 'invalid_key') return [{ path, message: issue.issues[0]!.message, at: 'key' }];
    if (value === undefined && path.length)
      return [{ path, message: `\`${String(path.at(-1))}\` is missing`, at: 'key' }];
    if (issue.code === 'invalid_value' && typeof value === 'string') {
      return [{ path, message: `unknown value \`${value}\`${suggestion(value, issue.values.map(String))}` }];
    }
    const shapes = wanted({ ...issue, path: [] });
    if (shapes) return [{ path, message: `expected ${either([...new Set(shapes)])}` }];
    if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [{ path, message: issue.message }];
    const [closest] = issue.errors.filter(([first]) => !wanted(first!)).toSorted((a, b) => a.length - b.length);
    return explainIssues(closest!, schema, data, path);
  });
}
