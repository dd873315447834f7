// A place's settings with their secrets filled in, checked against the kind of place that `url` names.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { millisecondsOf } from '../contract/duration.ts';
import type { PlaceSettings } from '../contract/endpoint.ts';
import { Failure } from '../finding/failure.ts';
import { type Address, addressOf, type ServerAddress } from './address.ts';
import { faultOf, LONGEST_WAIT } from './fault.ts';
import type { Patience } from './line.ts';

export interface Surroundings {
  readonly directory: string;
  /** Fills in a setting's `${…}`. */
  secret(text: string): string;
}

/** It holds secrets: never show or keep it. */
export interface Site<A extends Address = Address> extends Patience {
  readonly address: A;
  readonly workspace: string;
  /** In milliseconds. */
  readonly timeout: number;
  readonly tls?: 'explicit' | 'implicit';
  readonly hostKeys: readonly string[];
  /** A setting that is empty is not set. */
  text(key: TextKey): string | undefined;
  /** The text of a setting that holds a path or the PEM text itself. */
  pem(key: 'ca' | 'private_key'): string | undefined;
}

type TextKey = Exclude<
  { [K in keyof PlaceSettings]-?: string extends PlaceSettings[K] ? K : never }[keyof PlaceSettings],
  'host_key'
>;

export const pathFrom = (workspace: string, path: string): string =>
  resolve(workspace, path.replace(/^~(?=\/)/, homedir));

function readPem(key: string, value: string, workspace: string): string {
  if (/-----BEGIN |^PuTTY-User-Key-File/.test(value)) return value;
  try {
    return readFileSync(pathFrom(workspace, value), 'utf8');
  } catch (error) {
    // The value is not shown, since it may be a key that has lost its first line.
    throw new Failure('usage', `the file that \`${key}\` names cannot be read: ${faultOf(error).message}`);
  }
}

/** A key wins over the URL. */
export function loginOf({ address, text }: Site<ServerAddress>): { user?: string; password?: string } {
  return { user: text('user') ?? address.user, password: text('password') ?? address.password };
}

/** Each in every spelling that a server might repeat. */
export const spellings = (...secrets: (string | undefined)[]): string[] =>
  secrets.flatMap((secret) => (secret ? [encodeURIComponent(secret), secret] : []));

/** A setting for another kind of place is ignored, so that a variable can switch kinds, unless it asks for safety. */
function refuseFalseSafety({ address, tls, hostKeys, text }: Site): void {
  if (address.scheme !== 'ftp') return;
  if (!tls && !text('ca') && !text('private_key') && hostKeys.length === 0) return;
  const advice = '`tls` and `ca` need ftps://, and `host_key` and `private_key` need sftp://';
  throw new Failure('usage', `ftp:// is not encrypted: ${advice}`);
}

export function siteOf(settings: PlaceSettings, surroundings: Surroundings): Site {
  const workspace = surroundings.directory;
  const text: Site['text'] = (key) => surroundings.secret(settings[key] ?? '') || undefined;
  const address = addressOf(text('url') ?? '', workspace);
  const hostKeys = address.scheme === 'file' ? [] : [settings.host_key ?? []].flat();
  const site: Site = {
    address,
    workspace,
    timeout: Math.min(millisecondsOf(settings.timeout), LONGEST_WAIT),
    retries: settings.retries,
    backoff: millisecondsOf(settings.backoff),
    tls: settings.tls,
    hostKeys: hostKeys.map((key) => surroundings.secret(key).trim()).filter(Boolean),
    text,
    pem(key) {
      const value = text(key);
      return value && readPem(key, value, workspace);
    },
  };
  refuseFalseSafety(site);
  return site;
}
