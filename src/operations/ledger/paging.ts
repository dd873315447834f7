// Filters and pages for the ledger's lists.
import * as z from 'zod';
import { storable } from '../../store/ledger/rows.ts';
import type { Plain } from '../../store/store.ts';

export const paging = {
  last: z.int().min(1).optional().describe('only the newest so many').meta({ placeholder: 'count' }),
  before: z.int().min(1).optional().describe('only those older than this id').meta({ placeholder: 'id' }),
};

/** Joins the tests, each with one `?`, whose values were given. */
export function conditionOf<Key extends string>(
  tests: Readonly<Record<Key, string>>,
  values: Readonly<Partial<Record<NoInfer<Key>, string | number>>>,
): [condition: string, parameters: Plain[]] {
  const given = (Object.keys(tests) as Key[]).filter((key) => values[key] !== undefined);
  return [
    given.map((key, at) => tests[key].replace('?', () => `$${at + 1}`)).join(' and ') || 'true',
    given.map((key) => values[key]!).map((value) => (typeof value === 'string' ? storable(value) : value)),
  ];
}

/** Asks for one row more than a page, which shows whether another follows. */
export const newestFirst = (id: string, last?: number): string =>
  `order by ${id} desc ${last === undefined ? '' : `limit ${last + 1}`}`;

/** Such rows as a page, oldest first, with the `before` of the older page. */
export function pageOf<Row extends { readonly id: number }>(rows: Row[], last?: number): [Row[], next: number | null] {
  const page = rows.slice(0, last).reverse();
  return [page, page.length < rows.length ? page[0]!.id : null];
}
