import { connect, type Socket } from 'node:net';
import ssh2, { type AuthenticationType, type ServerHostKeyAlgorithm, type SFTPWrapper } from 'ssh2';
import { Failure } from '../../finding/failure.ts';
import type { ServerAddress } from '../address.ts';
import { codeOf, Fault, faultOf, lostConnection, RefusedLogin, within } from '../fault.ts';
import { loginOf, type Site } from '../site.ts';
import { fingerprintOf, statedFingerprints, type Trust, trustOf, typeOf } from './host-keys.ts';
import { privateKeyOf } from './private-key.ts';

export interface Link {
  readonly socket: Socket;
  readonly sftp: SFTPWrapper;
}

const ALGORITHMS: readonly ServerHostKeyAlgorithm[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
  'ssh-rsa',
];
const keyTypeOf = (algorithm: string): string => (algorithm.startsWith('rsa-') ? 'ssh-rsa' : algorithm);

class Stranger extends Error {
  readonly key: Buffer;

  constructor(key: Buffer) {
    super();
    this.key = key;
  }
}

export function checkSettings(site: Site<ServerAddress>): void {
  const { user, password } = loginOf(site);
  const key = privateKeyOf(site);
  if (!user) throw new Failure('usage', 'SFTP needs a user: write sftp://user@host/folder, or set `user`');
  if (!key && !password) throw new Failure('usage', 'SFTP needs `password` or `private_key`');
  statedFingerprints(site.hostKeys);
}

function refusedLogin(why = ''): RefusedLogin {
  const advice = "Check the user and the password, or that the server has the key's public half.";
  return new RefusedLogin(`the login was refused${why && `: ${why}`}`, { advice });
}

function loginFault(error: Error & { level?: string }): Fault {
  if (error.level === 'client-authentication') return refusedLogin();
  return !codeOf(error) && /connection lost|no response/i.test(error.message) ? lostConnection() : faultOf(error);
}

/**
 * A server that wants both a key and a password offers them in its own order. Each is tried once, so a wrong password
 * is not tried again for each way of offering it.
 */
function nextMethod(hasKey: boolean, hasPassword: boolean) {
  let untried: AuthenticationType[][] = [];
  if (hasKey) untried.push(['publickey']);
  if (hasPassword) untried.push(['password', 'keyboard-interactive']);
  return (offered: readonly AuthenticationType[] | null): AuthenticationType | false => {
    if (!offered) return 'none';
    const method = untried.flat().find((way) => offered.includes(way));
    untried = untried.filter((ways) => !ways.includes(method!));
    return method ?? false;
  };
}

async function attempt(
  site: Site<ServerAddress>,
  trust: Trust,
  algorithms: ServerHostKeyAlgorithm[],
  signal: AbortSignal,
): Promise<Link> {
  const { user, password } = loginOf(site);
  const key = privateKeyOf(site);
  const socket = connect({
    host: site.address.host,
    port: site.address.port ?? 22,
    noDelay: true,
    keepAlive: true,
    signal,
  });
  const client = new ssh2.Client();
  const opened = new Promise<SFTPWrapper>((resolve, reject) => {
    let hasAnswered = false;
    client.on('error', (error) => {
      reject(loginFault(error));
      socket.destroy();
    });
    client.on('close', () => reject(lostConnection()));
    client.on('ready', () => client.sftp((error, sftp) => (error ? reject(loginFault(error)) : resolve(sftp))));
    client.on('change password', () => reject(refusedLogin('the password has expired')));
    // A later prompt is for another try, a new password or a one-time code, and the password answers none of them.
    client.on('keyboard-interactive', (_name, _text, _language, prompts, answer) => {
      if (hasAnswered) return reject(refusedLogin(`after the password it asked "${prompts[0]!.prompt.trim()}"`));
      hasAnswered = true;
      answer(prompts.map(() => password!));
    });
    client.connect({
      sock: socket,
      username: user,
      password,
      ...key,
      tryKeyboard: Boolean(password),
      readyTimeout: 0,
      algorithms: { serverHostKey: algorithms },
      authHandler: nextMethod(Boolean(key), Boolean(password)),
      // ssh2 accepts any key unless this answers at once.
      hostVerifier(presented: Buffer) {
        if (trust.fingerprints.includes(fingerprintOf(presented))) return true;
        reject(new Stranger(presented));
        return false;
      },
    });
  });
  try {
    return { socket, sftp: await within(site.timeout, opened) };
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** A server has several keys, and shows one. A fingerprint does not say which to ask for, so each is tried in turn. */
export async function logIn(site: Site<ServerAddress>, signal: AbortSignal): Promise<Link> {
  const trust = trustOf(site);
  const isKnown = (algorithm: string): number => Number(trust.types?.includes(keyTypeOf(algorithm)) ?? false);
  let algorithms = [...ALGORITHMS].sort((a, b) => isKnown(b) - isKnown(a));
  let first: Buffer | undefined;
  for (;;) {
    try {
      return await attempt(site, trust, algorithms, signal);
    } catch (error) {
      const hasNoOther = first && error instanceof Fault && /no matching host key/.test(error.message);
      if (!(error instanceof Stranger)) throw hasNoOther ? trust.refusal(first!) : error;
      first ??= error.key;
      const others = algorithms.filter((algorithm) => keyTypeOf(algorithm) !== typeOf(error.key));
      if (trust.types || others.length === 0 || others.length === algorithms.length) throw trust.refusal(first);
      algorithms = others;
    }
  }
}
