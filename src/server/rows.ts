import type { Download } from '../operations/download.ts';
import { objectsOf, type Page } from '../operations/tables/sql.ts';

/** A query's result as one JSON array of objects, a page at a time. */
export function rowsAsJson(pages: AsyncIterable<Page> | Iterable<Page>): Download {
  async function* pieces(): AsyncGenerator<string> {
    let before = '[';
    for await (const page of pages) {
      if (page.rows.length === 0) continue;
      yield before + JSON.stringify(objectsOf(page)).slice(1, -1);
      before = ',';
    }
    yield before === '[' ? '[]' : ']';
  }
  return { name: 'rows.json', pieces: pieces() };
}
