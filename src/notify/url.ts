import { unescape as decode } from 'node:querystring';
import { Failure } from '../finding/failure.ts';

export interface Target {
  /** Without its login. */
  readonly url: URL;
  readonly user: string;
  readonly password: string;
}

/** The error does not quote the text: a webhook's whole URL is its secret. */
export function targetOf(text: string, protocols: readonly string[]): Target {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !protocols.includes(url.protocol))
    throw new Failure('usage', `its URL cannot be read; it must start with ${protocols.join('// or ')}//`);
  const [user, password] = [decode(url.username), decode(url.password)];
  url.username = '';
  url.password = '';
  return { url, user, password };
}
