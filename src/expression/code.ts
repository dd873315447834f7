/** The functions and objects that some code names. It nests as the code does, so that splicing copies nothing. */
type Uses = readonly (Uses | Binding)[];

interface Binding {
  readonly name: string;
  readonly value: object;
}

/** JavaScript source. Only `js` makes one, so nothing from a contract reaches a program unquoted. */
export class Code {
  readonly text: string;
  readonly uses?: Uses;

  constructor(text: string, uses?: Uses) {
    this.text = text;
    this.uses = uses;
  }
}

const bindings = new WeakMap<object, Binding>();
let serial = 0;

function bindingOf(value: object): Binding {
  const label = typeof value === 'function' ? value.name.replace(/\W/g, '') : '';
  const binding = bindings.get(value) ?? { name: `${label}$${serial++}`, value };
  bindings.set(value, binding);
  return binding;
}

function codeOf(value: unknown): Code {
  if (value instanceof Code) return value;
  if (typeof value === 'number') return new Code(value < 0 ? `(${value})` : String(value));
  if (typeof value === 'string') return new Code(JSON.stringify(value));
  if (typeof value === 'bigint') return new Code(`(${value}n)`);
  if (value === null || value === undefined || typeof value === 'boolean') return new Code(String(value));
  if (Array.isArray(value) && value.every((item) => item instanceof Code)) return join(value, NEW_LINE);
  const binding = bindingOf(value as object);
  return new Code(binding.name, [binding]);
}

const both = (first?: Uses, second?: Uses): Uses | undefined => (first && second ? [first, second] : (first ?? second));

/**
 * Builds source. Code and lists of code are spliced, plain values become literals,
 * and a function or an object is handed to the program as itself.
 */
export function js(source: TemplateStringsArray, ...values: unknown[]): Code {
  let text = source[0]!;
  let uses: Uses | undefined;
  for (let i = 0; i < values.length; i++) {
    const code = codeOf(values[i]);
    text += code.text + source[i + 1];
    if (code.uses) uses = both(uses, code.uses);
  }
  return new Code(text, uses);
}

export const nothing = js``;
const NEW_LINE = js`\n`;

export function join(codes: readonly Code[], separator: Code): Code {
  let text = '';
  let uses = separator.uses;
  for (let i = 0; i < codes.length; i++) {
    text += i > 0 ? separator.text + codes[i]!.text : codes[i]!.text;
    if (codes[i]!.uses) uses = both(uses, codes[i]!.uses);
  }
  return new Code(text, uses);
}

export const all = (tests: readonly Code[]): Code => (tests.length ? js`(${join(tests, js` && `)})` : js`true`);
export const any = (tests: readonly Code[]): Code => (tests.length ? js`(${join(tests, js` || `)})` : js`false`);

/** A variable of a numbered family: `variable(js`field`, 2, 5)` is `field_2_5`. */
export const variable = (family: Code, ...numbers: number[]): Code => new Code([family.text, ...numbers].join('_'));

/** Runs the source as a function's body, and gives what it returns. */
export function run<T>({ text, uses = [] }: Code): T {
  const met = new Set<Uses | Binding>([uses]);
  const named = new Map<string, object>();
  for (const use of met) {
    if ('name' in use) named.set(use.name, use.value);
    else for (const inner of use) met.add(inner);
  }
  return new Function(...named.keys(), `'use strict';\n${text}`)(...named.values());
}
