import { resolve } from 'node:path';
import { Failure } from '../finding/failure.ts';

export type StoreAddress =
  { readonly kind: 'duckdb'; readonly path: string } | { readonly kind: 'postgres'; readonly url: string };

/** The text may hold a password, so no message quotes it, and a mistyped URL must not become a file's name. */
export function storeAddress(text: string, directory: string): StoreAddress {
  if (/^postgres(ql)?:\/\//i.test(text)) return { kind: 'postgres', url: text };
  if (/^[a-z][a-z\d+.-]+:|:\/\/|:.*@|\b(host|dbname|password)=/i.test(text)) {
    throw new Failure('usage', 'a store is the path of a DuckDB file, or a URL that starts with postgres://');
  }
  return { kind: 'duckdb', path: resolve(directory, text) };
}
