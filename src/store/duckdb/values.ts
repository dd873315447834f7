import {
  DuckDBBlobValue,
  type DuckDBPreparedStatement,
  DuckDBTimestampTZValue,
  DuckDBTimestampValue,
  DuckDBTypeId,
  type DuckDBValue,
} from '@duckdb/node-api';
import { plainFloat, plainNumber, plainTimestamp } from '../plain.ts';
import type { Parameters, Plain } from '../store.ts';

export function bind(statement: DuckDBPreparedStatement, parameters: Parameters): void {
  for (const [place, value] of parameters.entries()) {
    if (value === null) statement.bindNull(place + 1);
    else if (typeof value === 'boolean') statement.bindBoolean(place + 1, value);
    // `date + $1` exists for a 32-bit integer alone.
    else if (typeof value === 'number' && (value | 0) === value) statement.bindInteger(place + 1, value);
    else if (typeof value === 'bigint' || Number.isSafeInteger(value)) bindWhole(statement, place + 1, BigInt(value));
    // Even a fraction goes as text, so that no decimal passes through a float.
    else statement.bindVarchar(place + 1, String(value));
  }
}

function bindWhole(statement: DuckDBPreparedStatement, place: number, value: bigint): void {
  if (BigInt.asIntN(64, value) === value) statement.bindBigInt(place, value);
  else statement.bindHugeInt(place, value);
}

export function plain(value: DuckDBValue, type: DuckDBTypeId): Plain {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') return plainFloat(value);
  if (typeof value === 'bigint' || type === DuckDBTypeId.DECIMAL) return plainNumber(String(value));
  if (value instanceof DuckDBTimestampValue) return plainTimestamp(String(value));
  // Its own `toString` would use the machine's zone.
  if (value instanceof DuckDBTimestampTZValue) {
    return plainTimestamp(`${new DuckDBTimestampValue(value.micros)}${value.isFinite ? '+00' : ''}`);
  }
  if (value instanceof DuckDBBlobValue) return `\\x${Buffer.from(value.bytes).toString('hex')}`;
  return String(value);
}

export function plainRows(rows: DuckDBValue[][], types: readonly { readonly typeId: DuckDBTypeId }[]): Plain[][] {
  return rows.map((row) => row.map((value, place) => plain(value, types[place]!.typeId)));
}
