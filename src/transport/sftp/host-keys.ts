// Which keys a server may prove itself with: those of `host_key`, or else its lines in a known_hosts file.
import { createHash, createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { globs } from '../../contract/glob.ts';
import { Failure } from '../../finding/failure.ts';
import type { ServerAddress } from '../address.ts';
import { codeOf, Fault, faultOf } from '../fault.ts';
import { pathFrom, type Site } from '../site.ts';

export const fingerprintOf = (key: Buffer): string =>
  `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;

export const typeOf = (key: Buffer): string => key.toString('latin1', 4, 4 + key.readUInt32BE(0));

export interface Trust {
  readonly fingerprints: readonly string[];
  /** The types of the trusted keys, where they are known. */
  readonly types?: readonly string[];
  refusal(key: Buffer): Fault;
}

/** Each is a fingerprint, or a public key as a .pub file or ssh-keyscan gives it. */
export function statedFingerprints(keys: readonly string[]): string[] {
  return keys.map((text) => {
    const [fingerprint] = /SHA256:[\w+/]{43}(?![\w+/])/.exec(text) ?? [];
    const [, key] = /(?:ssh|ecdsa)-\S+ (AAAA[\w+/=]+)/.exec(text) ?? [];
    if (fingerprint || key) return fingerprint ?? fingerprintOf(Buffer.from(key!, 'base64'));
    throw new Failure('usage', '`host_key` is SHA256: and 43 more characters, as ssh-keygen -l gives, or a public key');
  });
}

function names(hosts: string, host: string): boolean {
  const [, salt, hash] = /^\|1\|(.+)\|(.+)$/.exec(hosts) ?? [];
  if (salt) return createHmac('sha1', Buffer.from(salt, 'base64')).update(host).digest('base64') === hash;
  const fitting = hosts.split(',').filter((pattern) => fits(pattern.replace(/^!/, ''), host));
  return fitting.length > 0 && !fitting.some((pattern) => pattern.startsWith('!'));
}

/** Brackets, which set a host apart from its port, mean nothing more here. */
function fits(pattern: string, host: string): boolean {
  const bare = (text: string): string => text.toLowerCase().replace(/[[\]]/g, '%');
  return globs([bare(pattern)]).test(bare(host));
}

function knownKeys(file: string, host: string): Buffer[] {
  let text = '';
  try {
    text = readFileSync(file, 'utf8');
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw new Fault(`${file} cannot be read: ${faultOf(error).message}`);
  }
  const lines = [...text.matchAll(/^[ \t]*(?:(@\S+)[ \t]+)?([^\s#]\S*)[ \t]+\S+[ \t]+(AAAA[\w+/=]{8,})/gm)].filter(
    ([, , hosts]) => names(hosts!, host),
  );
  const revoked = lines.filter(([, marker]) => marker === '@revoked').map(([, , , key]) => key);
  const trusted = lines.filter(([, marker, , key]) => !marker && !revoked.includes(key));
  return trusted.map(([, , , key]) => Buffer.from(key!, 'base64'));
}

function refusal(key: Buffer, source: string, hasChanged: boolean): Fault {
  const fingerprint = fingerprintOf(key);
  const reason = hasChanged
    ? `its host key is not the one in ${source}. It may have a new key, or this may be another machine`
    : `its host key is not known: it is not in ${source}, and the endpoint has no \`host_key\``;
  const advice = [
    `Ask the server's owner whether this ${typeOf(key)} key is theirs. If so, set this beside \`url\` in waybill.yaml:`,
    `  host_key: ${fingerprint}`,
  ];
  return new Fault(reason, { advice: advice.join('\n') });
}

export function trustOf(site: Site<ServerAddress>): Trust {
  if (site.hostKeys.length > 0) {
    return { fingerprints: statedFingerprints(site.hostKeys), refusal: (key) => refusal(key, '`host_key`', true) };
  }
  const { host, port = 22 } = site.address;
  const file = pathFrom(site.workspace, site.text('known_hosts') ?? '~/.ssh/known_hosts');
  const keys = knownKeys(file, (port === 22 ? host : `[${host}]:${port}`).toLowerCase());
  return {
    fingerprints: keys.map(fingerprintOf),
    types: keys.map(typeOf),
    refusal: (key) => refusal(key, file, keys.length > 0),
  };
}
