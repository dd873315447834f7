// Any value as text, and back, with nothing lost. Bytes and plain lists are spelt so that the other store can read them too.
import type { Dialect } from '../store.ts';

/** So that no server's or role's own settings change a spelling, and no row is hidden. */
export const exactSettings = ({ name }: Dialect): string =>
  name === 'postgres'
    ? `set local extra_float_digits = 3; set local intervalstyle = postgres; set local bytea_output = hex;
       set local row_security = off; set local check_function_bodies = off; set local statement_timeout = 0`
    : '';

/** One of DuckDB's lists, of values that both stores spell alike. */
export const isPlainList = (type: string): boolean =>
  /^[A-Z ]+(\(\d+, ?\d+\))?\[\]$/.test(type) && !/^(BLOB|JSON)/.test(type);

export function asText(value: string, type: string): string {
  if (type === 'BLOB') return `'\\x' || hex(${value})`;
  return isPlainList(type) ? `cast(to_json(cast(${value} as text[])) as text)` : `cast(${value} as text)`;
}

/** `from` is the type that it had, and `to` the type that it is to have in this dialect. */
export function fromText(dialect: Dialect, text: string, from: string, to: string): string {
  if (to === 'BLOB' && /^(BLOB|bytea)$/.test(from)) return `unhex(substr(${text}, 3))`;
  // A cast would cut a long text in silence, where an assignment refuses it.
  if (/^character( varying)?(\(\d+\))?$/.test(to)) return text;
  if (!isPlainList(from) || !to.endsWith('[]')) return `cast(${text} as ${to})`;
  if (dialect.name === 'duckdb') return `cast(cast(cast(${text} as json) as text[]) as ${to})`;
  return `case when ${text} is not null then cast(array(select json_array_elements_text(cast(${text} as json))) as ${to}) end`;
}
