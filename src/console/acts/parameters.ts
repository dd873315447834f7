import type { ComponentProps } from 'react';
import type { ParameterResult } from '../../operations/results/parameter.ts';
import type { Field } from '../ui/field.tsx';

type Control = Partial<ComponentProps<typeof Field>>;

const FLAGS = [
  { value: 'true', label: 'Yes' },
  { value: 'false', label: 'No' },
];

/** How a value of some type is asked for. Numbers are typed as text, which no browser rounds. */
export function controlFor(asked: Pick<ParameterResult, 'type'> & Partial<ParameterResult>, blank?: string): Control {
  if (asked.list) return { placeholder: 'With commas between' };
  const choices = asked.choices ?? (asked.type === 'flag' ? FLAGS : undefined);
  if (choices) return { choices: blank === undefined ? choices : [{ value: '', label: blank }, ...choices] };
  if (asked.type === 'date') return { type: 'date' };
  if (asked.type === 'time') return { placeholder: 'hh:mm:ss' };
  return asked.type === 'timestamp' ? { placeholder: 'yyyy-mm-dd hh:mm:ss' } : {};
}

export type Draft = Readonly<Record<string, string>>;

export const pairsOf = (draft: Readonly<Record<string, string | undefined>>): string[] =>
  Object.entries(draft).map(([name, value]) => `${name}=${value}`);

export const filled = (draft: Draft): Draft => Object.fromEntries(Object.entries(draft).filter(([, value]) => value));
