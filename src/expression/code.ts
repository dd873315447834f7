type Part = string | { readonly bound: unknown };

/** JavaScript source. Only `js` makes one, so nothing from a contract reaches a program unquoted. */
export class Code {
  readonly parts: readonly Part[];

  constructor(parts: readonly Part[]) {
    this.parts = parts;
  }
}

/** Joins text to the text before it. Code nests deeply, so long lists of parts were a quarter of a small check's work. */
function append(parts: Part[], part: Part): void {
  const last = parts.length - 1;
  if (typeof part === 'string' && typeof parts[last] === 'string') parts[last] += part;
  else parts.push(part);
}

function splice(parts: Part[], { parts: more }: Code): void {
  for (let i = 0; i < more.length; i++) append(parts, more[i]!);
}

function partOf(value: unknown): Part {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `(${value}n)`;
  if (typeof value === 'number') return value < 0 ? `(${value})` : String(value);
  return value === null || value === undefined || typeof value === 'boolean' ? String(value) : { bound: value };
}

/**
 * Builds source. Code and lists of code are spliced, plain values become literals,
 * and a function or an object is handed to the program as itself.
 */
export function js(source: TemplateStringsArray, ...values: unknown[]): Code {
  const parts: Part[] = [source[0]!];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value instanceof Code) splice(parts, value);
    else if (Array.isArray(value) && value.every((item) => item instanceof Code)) splice(parts, join(value, NEW_LINE));
    else append(parts, partOf(value));
    append(parts, source[i + 1]!);
  }
  return new Code(parts);
}

export const nothing = js``;
const NEW_LINE = js`\n`;

export function join(codes: readonly Code[], separator: Code): Code {
  const parts: Part[] = [];
  for (let i = 0; i < codes.length; i++) {
    if (i > 0) splice(parts, separator);
    splice(parts, codes[i]!);
  }
  return new Code(parts);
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
