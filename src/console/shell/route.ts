// The page is named after the `#`, so the console works under any base path and the server needs no fallback.
import { useMemo, useSyncExternalStore } from 'react';

export type Query = Readonly<Record<string, string | number | boolean | null | undefined>>;

export interface Route {
  readonly path: readonly string[];
  readonly query: Readonly<Record<string, string | undefined>>;
}

function queryText(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== '');
  return given.length === 0 ? '' : `?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

export const to = (path: readonly (string | number)[], query: Query = {}): string =>
  `#/${path.map(encodeURIComponent).join('/')}${queryText(query)}`;

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function parse(hash: string): Route {
  const [path = '', ...query] = hash.slice(1).split('?');
  return {
    path: path.split('/').filter(Boolean).map(decoded),
    query: Object.fromEntries(new URLSearchParams(query.join('?'))),
  };
}

function subscribe(changed: () => void): () => void {
  addEventListener('hashchange', changed);
  return () => removeEventListener('hashchange', changed);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => parse(hash), [hash]);
}

/** This page, with some of its query changed. */
export function amended(changes: Query): string {
  const { path, query } = parse(location.hash);
  return to(path, { ...query, ...changes });
}

/** Changes a filter without adding to the browser's history. The event is sent at once, or a field would lose keys. */
export function amend(changes: Query): void {
  history.replaceState(null, '', amended(changes));
  dispatchEvent(new HashChangeEvent('hashchange'));
}
