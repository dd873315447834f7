import { typeOf, type ValueType } from '../../expression/value.ts';
import type { Layout } from '../model.ts';

const TEXT = typeOf('text');
const INTEGER = typeOf('integer');
const DATE = typeOf('date');

/** What is known of a file before any of it is read. */
export const arrivalFacts: Readonly<Record<string, ValueType>> = {
  'file.name': TEXT,
  'file.size': INTEGER,
  'file.hash': TEXT,
  'file.id': INTEGER,
  'file.known_as': TEXT,
  'batch.id': INTEGER,
  'last.name': TEXT,
  'last.business_date': DATE,
  'last.sequence': INTEGER,
};

/** The types of a kind's facts. A field of the layout's name template takes the place of one of ours. */
export function factTypes(layout: Layout): Map<string, ValueType> {
  const facts = new Map(Object.entries({ ...arrivalFacts, 'file.stem': TEXT, 'file.extension': TEXT }));
  for (const part of layout.fileName?.parts ?? []) {
    if (typeof part === 'object' && 'item' in part && part.name) facts.set(`file.${part.name}`, part.type);
  }
  return facts;
}

export const countFact = (record: string): string => `count(${record})`;
