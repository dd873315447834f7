import { INTEGER, TEXT, typeOf, type ValueType } from '../../expression/value.ts';
import type { Layout } from '../model.ts';
import { nameParts } from '../uses.ts';

const DATE = typeOf('date');

/** What is known of a file before any of it is read. */
const arrivalFacts: Readonly<Record<string, ValueType>> = {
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

/** The fields of the layout's name template. */
export function nameFacts(layout: Layout): Map<string, ValueType> {
  return new Map(nameParts(layout).map(({ field }) => [`file.${field.name}`, field.type]));
}

/** The types of a kind's facts. A field of the name takes the place of one of ours. */
export function factTypes(layout: Layout): Map<string, ValueType> {
  return new Map([
    ...Object.entries({ ...arrivalFacts, 'file.stem': TEXT, 'file.extension': TEXT }),
    ...nameFacts(layout),
  ]);
}

export const countFact = (record: string): string => `count(${record})`;
