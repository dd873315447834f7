// Reads an endpoint's `url`. No error here quotes it, since a malformed one may hold a password anywhere.
import { posix, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Failure } from '../finding/failure.ts';

export interface ServerAddress {
  readonly scheme: 'ftp' | 'ftps' | 'sftp' | 's3';
  /** For S3, the bucket. */
  readonly host: string;
  readonly port?: number;
  /** What follows the slash after the host, with no slash at its end. */
  readonly path: string;
  readonly user?: string;
  readonly password?: string;
}

export type Address = ServerAddress | { readonly scheme: 'file'; readonly path: string };

const SHAPE = 'write a folder, or a URL such as sftp://user@host:22/folder (or ftp://, ftps://, s3://, file://)';
const malformed = (why: string): Failure => new Failure('usage', `\`url\` ${why}`);

/** A `%` that starts no escape stands for itself, as it does in a password that was pasted in. */
function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function serverAddress(scheme: ServerAddress['scheme'], rest: string): ServerAddress {
  const at = rest.lastIndexOf('@');
  const login = rest.slice(0, Math.max(at, 0));
  // The last `@` might then be in the folder, and a wrong guess would send the password to another host.
  if (/^[^:]*(:\d+)?\/|@.*\//.test(login)) {
    throw malformed('can be read in two ways: write @ as %40 and / as %2F in a password, and @ as %40 in a folder');
  }
  const parts = /^(?:([\w.-]+)|\[([\da-f:.]+)\])(?::(\d{1,5}))?(?:\/([^?#]*))?$/i.exec(rest.slice(at + 1));
  const [, name, ipv6, port, path = ''] = parts ?? [];
  if (!parts || Number(port) < 1 || Number(port) > 65535) throw malformed(`cannot be read: ${SHAPE}`);
  const [, user, password] = /^([^:]+)?(?::(.*))?$/s.exec(login)!;
  const folder = unescaped(path);
  if (/\p{Cc}/u.test(folder)) throw malformed('has a control character in its folder');
  return {
    scheme,
    host: (name ?? ipv6)!,
    port: port === undefined ? undefined : Number(port),
    path: folder.replace(/(?<=.)\/+$/, ''),
    user: user && unescaped(user),
    password: password && unescaped(password),
  };
}

function folderOfUrl(url: string): string {
  try {
    return resolve(fileURLToPath(url));
  } catch {
    throw malformed('cannot be read: a file URL names a folder of this machine, as in file:///srv/exchange');
  }
}

export function addressOf(url: string, workspace: string): Address {
  const text = url.trim();
  const [, scheme, rest] = /^(ftps?|sftp|s3):\/\/(.*)$/is.exec(text) ?? [];
  if (scheme) return serverAddress(scheme.toLowerCase() as ServerAddress['scheme'], rest!);
  if (/^file:/i.test(text)) return { scheme: 'file', path: folderOfUrl(text) };
  if (text === '') throw malformed(`is empty: ${SHAPE}`);
  if (/^[\w+.-]{2,}:|:\/\/|:.*@|@.*:/s.test(text)) throw malformed(`cannot be read: ${SHAPE}`);
  return { scheme: 'file', path: resolve(workspace, text) };
}

export function addressUnder(address: Address, folder: string): Address {
  const { scheme, path } = address;
  if (scheme === 'file') return { scheme, path: resolve(path, folder) };
  if (scheme === 's3') return { ...address, path: posix.resolve('/', path, folder).slice(1) };
  return { ...address, path: `${path || (scheme === 'sftp' ? '~' : '.')}/${folder}` };
}

/** Fit to be shown. */
export function placeOf({ scheme, host, port, path }: ServerAddress): string {
  return `${scheme}://${host.includes(':') ? `[${host}]` : host}${port ? `:${port}` : ''}/${path}`;
}
