// Turns `key=value` pairs into typed values, with their defaults and choices.
import type { BoundSql } from '../../contract/bound-sql.ts';
import { itemsOf, type Parameter, RELATIVE_DAYS, readValue } from '../../contract/parameter.ts';
import { type Value, valueText } from '../../expression/value.ts';
import { Failure } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import type { Argument, Arguments } from '../../load/bound-sql.ts';
import { MASK } from '../../load/formula.ts';
import type { Plain } from '../../store/store.ts';
import { addDays } from '../calendar/dates.ts';

export interface Choice {
  readonly value: string;
  readonly label: string;
}

/** A parameter with what its queries gave, and its value. */
export interface Settled extends Argument {
  readonly parameter: Parameter;
  readonly default: string | null;
  readonly choices: readonly Choice[] | null;
}

export interface Asking {
  /** The local date. */
  readonly today: string;
  /** A query's rows, or undefined if the caller may not see them. */
  query(sql: BoundSql, given: Arguments): Promise<readonly (readonly Plain[])[] | undefined>;
}

/** Each key's values, as written. */
export function pairsOf(texts: readonly string[]): Map<string, string[]> {
  const pairs = new Map<string, string[]>();
  for (const text of texts) {
    const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (key === undefined) throw new Failure('usage', `expected KEY=VALUE, and found \`${text}\``);
    pairs.set(key, [...(pairs.get(key) ?? []), value]);
  }
  return pairs;
}

/** A value as it would be written, or null if there is none. */
export function argumentText({ parameter, values, type }: Settled): string | null {
  const texts = values.map((value) => valueText(value, type));
  return parameter.list && texts.length > 0
    ? texts.map((text) => text.replaceAll(',', '\\,')).join(',')
    : (texts[0] ?? null);
}

/** For the audit trail. */
export function argumentsText(settled: readonly Settled[]): string[] {
  return settled.flatMap((each) => {
    const text = argumentText(each);
    if (text === null) return [];
    return `${each.parameter.name}=${each.parameter.sensitive ? MASK : /^[^\s"]+$/.test(text) ? text : JSON.stringify(text)}`;
  });
}

export const argumentsOf = (settled: readonly Settled[]): Arguments =>
  new Map(settled.map((each) => [each.parameter.name, each]));

/** With no value yet. */
export async function describeParameter(parameter: Parameter, earlier: Arguments, asking: Asking): Promise<Settled> {
  const { type, choices, default: usual } = parameter;
  const plain = (text: string): string => {
    const found = readValue({ type }, text);
    return 'value' in found ? valueText(found.value, type) : text;
  };
  const rows =
    choices && ('sql' in choices ? await asking.query(choices.sql, earlier) : choices.values.map((value) => [value]));
  const days = typeof usual === 'string' && type.kind === 'date' ? RELATIVE_DAYS.get(usual) : undefined;
  const first = typeof usual === 'object' ? (await asking.query(usual, earlier))?.[0]?.[0] : usual;
  return {
    parameter,
    type,
    values: [],
    default: days === undefined ? (first?.toString() ?? null) : addDays(asking.today, days),
    choices:
      rows?.flatMap(([value = null, label]) =>
        value === null ? [] : { value: plain(String(value)), label: String(label ?? value) },
      ) ?? null,
  };
}

/** Empty text is a value, so that it can clear a column. Where it is required, or is no text, it counts as left out. */
function textsOf({ parameter, default: usual }: Settled, given: readonly string[] = []): string[] {
  const mayBeEmpty = parameter.optional && parameter.type.kind === 'text' && !parameter.list && !parameter.choices;
  const written = given.filter((text) => text !== '' || mayBeEmpty);
  const texts = written.length > 0 || usual === null ? written : [usual];
  return parameter.list ? texts.flatMap(itemsOf) : texts;
}

function valuesOf(settled: Settled, given: readonly string[] | undefined, faults: string[]): NonNullable<Value>[] {
  const { parameter, type, choices } = settled;
  const { name, list, optional, sensitive } = parameter;
  const texts = textsOf(settled, given);
  if (texts.length === 0 && !optional && parameter.default === undefined) faults.push(`${name} is missing`);
  if (texts.length > 1 && !list) faults.push(`${name} is given more than once`);
  if (list && texts.includes('')) faults.push(`${name} has an empty item`);
  return texts.flatMap((text) => {
    const shown = sensitive ? MASK : `\`${text}\``;
    const found = readValue(parameter, text);
    if ('expected' in found) faults.push(`${name}: expected ${found.expected}, and found ${shown}`);
    else if (!choices || choices.some(({ value }) => value === valueText(found.value, type)) || !given)
      return found.value;
    else
      faults.push(
        `${name}: ${shown} is not a choice${suggestion(text, sensitive ? [] : choices.map(({ value }) => value))}`,
      );
    return [];
  });
}

/** Throws a usage `Failure` that lists every value which is unknown, missing or wrong. */
export async function settleArguments(
  parameters: readonly Parameter[],
  pairs: ReadonlyMap<string, readonly string[]>,
  asking: Asking,
): Promise<Settled[]> {
  const names = parameters.map(({ name }) => name);
  const faults = [...pairs.keys()]
    .filter((key) => !names.includes(key))
    .map((key) => `there is no parameter \`${key}\`${suggestion(key, names)}`);
  const settled: Settled[] = [];
  for (const parameter of parameters) {
    const described = await describeParameter(parameter, argumentsOf(settled), asking);
    settled.push({ ...described, values: valuesOf(described, pairs.get(parameter.name), faults) });
  }
  if (faults.length > 0) throw new Failure('usage', faults.join('\n'));
  return settled;
}
