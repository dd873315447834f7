type Part = string | { readonly bound: unknown };

/** JavaScript source. Only `js` makes one, so nothing from a contract reaches a program unquoted. */
export class Code {
  readonly parts: readonly Part[];

  constructor(parts: readonly Part[]) {
    this.parts = parts;
  }
}

function partsOf(value: unknown): readonly Part[] {
  if (value instanceof Code) return value.parts;
  if (Array.isArray(value) && value.every((item) => item instanceof Code)) return join(value, js`\n`).parts;
  if (typeof value === 'string') return [JSON.stringify(value)];
  if (typeof value === 'bigint') return [`(${value}n)`];
  if (typeof value === 'number') return [value < 0 ? `(${value})` : String(value)];
  if (value === null || value === undefined || typeof value === 'boolean') return [String(value)];
  return [{ bound: value }];
}

/**
 * Builds source. Code and lists of code are spliced, plain values become literals,
 * and a function or an object is handed to the program as itself.
 */
export function js(source: TemplateStringsArray, ...values: unknown[]): Code {
  return new Code(source.flatMap((text, i) => (i < values.length ? [text, ...partsOf(values[i])] : [text])));
}

export const nothing = js``;

export function join(codes: readonly Code[], separator: Code): Code {
  return new Code(codes.flatMap((code, i) => (i === 0 ? code.parts : [...separator.parts, ...code.parts])));
}

export const all = (tests: readonly Code[]): Code => (tests.length ? js`(${join(tests, js` && `)})` : js`true`);
export const any = (tests: readonly Code[]): Code => (tests.length ? js`(${join(tests, js` || `)})` : js`false`);

/** A variable of a numbered family: `variable(js`field`, 2, 5)` is `field_2_5`. */
export function variable(family: Code, ...numbers: number[]): Code {
  return join([family, ...numbers.map((n) => js`${n}`)], js`_`);
}

function link(code: Code): { source: string; bindings: Map<unknown, string> } {
  const bindings = new Map<unknown, string>();
  const text = code.parts.map((part) => {
    if (typeof part === 'string') return part;
    const label = typeof part.bound === 'function' ? part.bound.name.replace(/\W/g, '') : '';
    if (!bindings.has(part.bound)) bindings.set(part.bound, `${label}$${bindings.size}`);
    return bindings.get(part.bound);
  });
  return { source: text.join(''), bindings };
}

export const print = (code: Code): string => link(code).source;

/** Runs the source as a function's body, and gives what it returns. */
export function run<T>(body: Code): T {
  const { source, bindings } = link(body);
  return new Function(...bindings.values(), `'use strict';\n${source}`)(...bindings.keys());
}
