import { connect, type Socket } from 'node:net';
import ssh2, { type ServerHostKeyAlgorithm, type SFTPWrapper } from 'ssh2';
import { Failure } from '../../finding/failure.ts';
import type { ServerAddress } from '../address.ts';
import { codeOf, type Fault, faultOf, lostConnection, RefusedLogin, within } from '../fault.ts';
import { loginOf, type Site } from '../site.ts';
import { fingerprintOf, statedFingerprints, type Trust, trustOf, typeOf } from './host-keys.ts';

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

function checkKey(key: string, passphrase?: string): void {
  const parsed = ssh2.utils.parseKey(key, passphrase);
  if (!(parsed instanceof Error)) {
    if (parsed.isPrivateKey()) return;
    throw new Failure('usage', '`private_key` is a public key: give the file whose name has no .pub');
  }
  if (!/passphrase|encrypted/i.test(parsed.message)) {
    throw new Failure('usage', '`private_key` cannot be read: it needs an OpenSSH, PEM or PuTTY private key');
  }
  throw new Failure(
    'usage',
    passphrase ? '`passphrase` does not open `private_key`' : '`private_key` needs its `passphrase`',
  );
}

export function checkSettings(site: Site<ServerAddress>): void {
  const { user, password } = loginOf(site);
  const key = site.pem('private_key');
  if (!user) throw new Failure('usage', 'SFTP needs a user: write sftp://user@host/folder, or set `user`');
  if (!key && !password) throw new Failure('usage', 'SFTP needs `password` or `private_key`');
  if (key) checkKey(key, site.text('passphrase'));
  statedFingerprints(site.hostKeys);
}

function loginFault(error: Error & { level?: string }): Fault {
  if (error.level === 'client-authentication') {
    const advice = "Check the user and the password, or that the server has the key's public half.";
    return new RefusedLogin('the login was refused', { advice });
  }
  return !codeOf(error) && /connection lost|no response/i.test(error.message) ? lostConnection() : faultOf(error);
}

async function attempt(
  site: Site<ServerAddress>,
  trust: Trust,
  algorithms: ServerHostKeyAlgorithm[],
  signal: AbortSignal,
): Promise<Link> {
  const { user, password } = loginOf(site);
  const key = { privateKey: site.pem('private_key'), passphrase: site.text('passphrase') };
  const socket = connect({
    host: site.address.host,
    port: site.address.port ?? 22,
    noDelay: true,
    keepAlive: true,
    signal,
  });
  const client = new ssh2.Client();
  const opened = new Promise<SFTPWrapper>((resolve, reject) => {
    let passwordTried = false;
    client.on('error', (error) => {
      reject(loginFault(error));
      socket.destroy();
    });
    client.on('close', () => reject(lostConnection()));
    client.on('ready', () => client.sftp((error, sftp) => (error ? reject(loginFault(error)) : resolve(sftp))));
    client.on('keyboard-interactive', (_name, _text, _language, prompts, answer) =>
      answer(prompts.map(() => password!)),
    );
    const methods = key.privateKey ? (['none', 'publickey'] as const) : (['none'] as const);
    const untried = [...methods];
    client.connect({
      sock: socket,
      username: user,
      password,
      ...key,
      tryKeyboard: Boolean(password),
      readyTimeout: 0,
      algorithms: { serverHostKey: algorithms },
      // A wrong password is offered once, and not once for each way of offering it.
      authHandler(offered) {
        if (untried.length > 0) return untried.shift();
        if (!password || passwordTried) return false;
        passwordTried = true;
        return offered?.includes('password') ? 'password' : 'keyboard-interactive';
      },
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
      const hasNoOther = first && !(error instanceof RefusedLogin);
      if (!(error instanceof Stranger)) throw hasNoOther ? trust.refusal(first!) : error;
      first ??= error.key;
      const others = algorithms.filter((algorithm) => keyTypeOf(algorithm) !== typeOf(error.key));
      if (trust.types || others.length === 0 || others.length === algorithms.length) throw trust.refusal(first);
      algorithms = others;
    }
  }
}
