// The API by the names of its routes. Every address is relative to the page.
import type { InputOf, ResultOf } from '../../server/routes.ts';
import { addresses, type Name } from './addresses.ts';

export type { InputOf, Name, ResultOf };

/** The server answered, and said no. */
export class Refused extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export async function request<Result>(
  address: string,
  { json, ...init }: RequestInit & { json?: unknown } = {},
): Promise<Result> {
  const content = json !== undefined && { body: JSON.stringify(json), headers: { 'Content-Type': 'application/json' } };
  const response = await fetch(address, { ...init, ...content }).catch(() => {
    throw new Error('Waybill cannot be reached.');
  });
  const body = await response.json().catch(() => undefined);
  if (response.ok && body !== undefined) return body;
  const message: string = body?.error?.message ?? `the server gave an answer that cannot be read (${response.status})`;
  throw new Refused(response.status, message);
}

/** Puts an input's keys into the route's path, and gives those that are left. */
function place(name: Name, input: object): [path: string, rest: Record<string, unknown>] {
  const rest: Record<string, unknown> = { ...input };
  const path = addresses[name][1].slice(1).replace(/:(\w+)/g, (_, key: string) => {
    const value = String(rest[key]);
    delete rest[key];
    return encodeURIComponent(value);
  });
  return [path, rest];
}

export function addressOf<N extends Name>(name: N, input: InputOf<N>): string {
  const [path, rest] = place(name, input);
  const pairs = Object.entries(rest).flatMap(([key, given]) =>
    [given].flat().flatMap((value) => (value === undefined ? [] : [[key, String(value)]])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** `base` is the address of another workspace on this server. */
export function ask<N extends Name>(
  name: N,
  input: InputOf<N>,
  { base = '', signal }: { base?: string; signal?: AbortSignal } = {},
): Promise<ResultOf<N>> {
  if (addresses[name][0] === 'GET') return request(base + addressOf(name, input), { signal });
  const [path, json] = place(name, input);
  return request(base + path, { method: 'POST', json, signal });
}

export function upload<N extends Name>(
  name: N,
  input: Partial<InputOf<N>>,
  files: readonly File[],
): Promise<ResultOf<N>> {
  const body = new FormData();
  for (const file of files) body.append('file', file);
  return request(addressOf(name, input as InputOf<N>), { method: 'POST', body });
}
