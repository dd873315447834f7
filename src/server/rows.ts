import type { Download } from '../operations/download.ts';
import { distinctKeys, type Page } from '../operations/sql.ts';

/** A query's result as one JSON array of objects, a page at a time. */
export function rowsAsJson(pages: AsyncIterable<Page> | Iterable<Page>): Download {
  async function* pieces(): AsyncGenerator<string> {
    let before = '[';
    for await (const { columns, rows } of pages) {
      if (rows.length === 0) continue;
      const keys = distinctKeys(columns);
      const objects = rows.map((row) => Object.fromEntries(keys.map((key, at) => [key, row[at]])));
      yield before + JSON.stringify(objects).slice(1, -1);
      before = ',';
    }
    yield before === '[' ? '[]' : ']';
  }
  return { name: 'rows.json', pieces: pieces() };
}
