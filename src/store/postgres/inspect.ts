import { notAQuery } from '../failures.ts';
import type { Page, Parameters } from '../store.ts';
import type { PostgresTransaction } from './transaction.ts';

// A superuser may call functions that write the server's files, which a read-only transaction does not stop.
// With row security off, a table that would hide rows from the lesser role gives an error instead.
const LOWER_RIGHTS = `
  select set_config('row_security', 'off', true), set_config('role', 'pg_read_all_data', true)
  where current_setting('is_superuser') = 'on' and to_regrole('pg_read_all_data') is not null`;

export const QUERY = /^(?:\s|\(|--.*\n|\/\*[\s\S]*?\*\/)*(select|with|values|table|explain|show)\b/i;

/** The server keeps the promise: a cursor takes one query and no write. The first word only chooses the message. */
export async function* inspect(
  begin: () => Promise<PostgresTransaction>,
  sql: string,
  parameters: Parameters,
): AsyncGenerator<Page> {
  const word = QUERY.exec(sql)?.[1]?.toLowerCase();
  if (word === undefined) throw notAQuery();
  const transaction = await begin();
  // A query can leave things in its session, such as an advisory lock.
  transaction.reusable = false;
  try {
    await transaction.run(LOWER_RIGHTS);
    if (word === 'explain' || word === 'show') {
      const { columns, rows } = await transaction.page(sql, parameters);
      yield { columns, rows };
    } else yield* transaction.stream(sql, parameters);
  } finally {
    await transaction.end();
  }
}
