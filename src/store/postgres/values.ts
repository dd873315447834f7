import pg from 'pg';
import { plainFloat, plainNumber, plainTimestamp } from '../plain.ts';
import type { Plain } from '../store.ts';

const { builtins } = pg.types;
const float = (text: string): Plain => plainFloat(Number(text));

const PARSERS = new Map<number, (text: string) => Plain>([
  [builtins.BOOL, (text) => text === 't'],
  [builtins.INT2, Number],
  [builtins.INT4, Number],
  [builtins.OID, Number],
  [builtins.INT8, plainNumber],
  [builtins.NUMERIC, plainNumber],
  [builtins.FLOAT4, float],
  [builtins.FLOAT8, float],
  [builtins.TIMESTAMP, plainTimestamp],
  [builtins.TIMESTAMPTZ, plainTimestamp],
]);

/** Any other type stays as the server spells it. */
export const plainTypes: pg.CustomTypesConfig = {
  getTypeParser: (oid: number) => PARSERS.get(oid) ?? String,
};
