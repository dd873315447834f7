import { Failure } from '../finding/failure.ts';

/** With no schema, it is looked for where an unqualified name in SQL would be. */
export interface TableName {
  readonly schema?: string;
  readonly name: string;
}

export const LEDGER_SCHEMA = 'waybill';
/** graphile-worker's. It holds nothing that a service does not make afresh. */
export const QUEUE_SCHEMA = 'waybill_jobs';

/** PostgreSQL silently cuts a longer name, so that two could become one. */
const NAME_BYTES = 63;

/** Reads `table` or `schema.table`. A part that holds a dot goes in double quotes. */
export function parseTableName(text: string): TableName {
  const [, first, second] = /^("(?:[^"]|"")+"|[^."]+)(?:\.("(?:[^"]|"")+"|[^."]+))?$/.exec(text) ?? [];
  if (first === undefined) throw new Failure('usage', `"${text}" is not a table's name: write TABLE or SCHEMA.TABLE`);
  const bare = (part: string): string => (part.startsWith('"') ? part.slice(1, -1).replaceAll('""', '"') : part);
  return second === undefined ? { name: bare(first) } : { schema: bare(first), name: bare(second) };
}

/** A table's name for a message. */
export function tableText(table: TableName): string {
  return table.schema === undefined ? table.name : `${table.schema}.${table.name}`;
}

export function quoteName(name: string): string {
  if (name === '' || name.includes('\0') || Buffer.byteLength(name) > NAME_BYTES) {
    const reason = `a name has 1 to ${NAME_BYTES} bytes, none of them zero`;
    throw new Failure('usage', `${JSON.stringify(name)} cannot name a table or column: ${reason}`);
  }
  return `"${name.replaceAll('"', '""')}"`;
}

export function quoteTable(table: TableName): string {
  return table.schema === undefined ? quoteName(table.name) : `${quoteName(table.schema)}.${quoteName(table.name)}`;
}

/** Every PostgreSQL session sets `standard_conforming_strings`, so a backslash is itself on both stores. */
export function quoteText(text: string): string {
  if (text.includes('\0')) throw new Failure('usage', `SQL cannot hold the zero byte in ${JSON.stringify(text)}`);
  return `'${text.replaceAll("'", "''")}'`;
}
