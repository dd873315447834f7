import type { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import type { Column } from '../table.ts';
import { widthOf } from './plain.ts';

export type Metadata = Parameters<typeof writeMetadata>[1];
export type Element = Metadata['schema'][number];

function typeOf({ type }: Column): Omit<Element, 'name'> {
  const { kind, scale, precision } = type;
  if (kind === 'flag') return { type: 'BOOLEAN' };
  if (kind === 'text') return { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } };
  if (kind === 'date') return { type: 'INT32', converted_type: 'DATE', logical_type: { type: 'DATE' } };
  // The format asks for the older annotation on local times too, for readers that know no other.
  const local = { isAdjustedToUTC: false, unit: 'MICROS' } as const;
  if (kind === 'time')
    return { type: 'INT64', converted_type: 'TIME_MICROS', logical_type: { type: 'TIME', ...local } };
  if (kind === 'timestamp')
    return { type: 'INT64', converted_type: 'TIMESTAMP_MICROS', logical_type: { type: 'TIMESTAMP', ...local } };
  const width = widthOf(type);
  const stored: Omit<Element, 'name'> =
    width === 16 ? { type: 'FIXED_LEN_BYTE_ARRAY', type_length: width } : { type: width === 4 ? 'INT32' : 'INT64' };
  if (kind === 'integer' && width < 16) return stored;
  const digits = { scale, precision: Math.max(precision, 1) };
  return { ...stored, ...digits, converted_type: 'DECIMAL', logical_type: { type: 'DECIMAL', ...digits } };
}

export const elementOf = (column: Column): Element => ({
  name: column.name,
  repetition_type: 'OPTIONAL',
  ...typeOf(column),
});
