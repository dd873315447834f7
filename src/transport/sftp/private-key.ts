import { createPrivateKey } from 'node:crypto';
import ssh2 from 'ssh2';
import { Failure } from '../../finding/failure.ts';
import type { Site } from '../site.ts';

const OTHER_KIND =
  "`private_key` cannot be read: it needs OpenSSH's format, or PEM for RSA and ECDSA. PuTTYgen can export the first";

function unusable(isLocked: boolean, passphrase?: string): Failure {
  const locked = passphrase ? '`passphrase` does not open `private_key`' : '`private_key` needs its `passphrase`';
  return new Failure('usage', isLocked ? locked : OTHER_KIND);
}

/** ssh2 reads only the older kind of PEM, and OpenSSL writes PKCS #8. */
function olderPem(key: string, passphrase?: string): string {
  if (!/-----BEGIN (ENCRYPTED )?PRIVATE KEY/.test(key)) return key;
  let isLocked = key.includes('BEGIN ENCRYPTED');
  try {
    const opened = createPrivateKey({ key, passphrase: passphrase ?? '' });
    isLocked = false;
    return String(opened.export({ format: 'pem', type: opened.asymmetricKeyType === 'ec' ? 'sec1' : 'pkcs1' }));
  } catch {
    throw unusable(isLocked, passphrase);
  }
}

/** As ssh2 takes it, once it is known to open. */
export function privateKeyOf(site: Site): { privateKey: string; passphrase?: string } | undefined {
  const [text, passphrase] = [site.pem('private_key'), site.text('passphrase')];
  if (!text) return undefined;
  const privateKey = olderPem(text, passphrase);
  const parsed = ssh2.utils.parseKey(privateKey, passphrase);
  if (parsed instanceof Error) throw unusable(/passphrase|encrypted/i.test(parsed.message), passphrase);
  if (parsed.isPrivateKey()) return { privateKey, passphrase };
  throw new Failure('usage', '`private_key` is a public key: give the file whose name has no .pub');
}
