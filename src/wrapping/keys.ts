// OpenPGP keys from a contract's references. A fault here is the workspace's, and never quotes a key.
import { decryptKey, type Key, type PrivateKey, readKeys, readPrivateKey } from 'openpgp';
import type { PrivateKeySource } from '../contract/wrapping.ts';
import { Failure } from '../finding/failure.ts';

export type Secret = (reference: string) => string;

const BLOCK = /-----BEGIN PGP (?:PUBLIC|PRIVATE) KEY BLOCK-----.*?-----END PGP \w+ KEY BLOCK-----/gs;

function unusable(setting: string, advice: string): (error: Error) => never {
  return (error) => {
    throw new Failure('usage', `\`${setting}\`: ${advice}`, { cause: error });
  };
}

export async function publicKeys(references: readonly string[], secret: Secret, setting: string): Promise<Key[]> {
  const fail = unusable(setting, 'expected an armoured public key, as `gpg --armor --export` writes it');
  const blocks = references.flatMap((reference) => secret(reference).match(BLOCK) ?? ['']);
  return (await Promise.all(blocks.map((armoredKeys) => readKeys({ armoredKeys }).catch(fail)))).flat();
}

/** Unlocking a key is slow by design, and a batch may have thousands of files. */
const unlocked = new WeakMap<PrivateKeySource, { readonly text: string; readonly key: PrivateKey }>();

export async function privateKey(source: PrivateKeySource, secret: Secret, setting: string): Promise<PrivateKey> {
  const text = secret(source.key);
  if (unlocked.get(source)?.text === text) return unlocked.get(source)!.key;
  let key = await readPrivateKey({ armoredKey: text }).catch(
    unusable(`${setting}.key`, 'expected an armoured private key, as `gpg --armor --export-secret-keys` writes it'),
  );
  if (!key.isDecrypted()) {
    if (source.passphrase === undefined) throw new Failure('usage', `\`${setting}\`: the key needs a \`passphrase\``);
    key = await decryptKey({ privateKey: key, passphrase: secret(source.passphrase) }).catch(
      unusable(`${setting}.passphrase`, 'it does not unlock the key'),
    );
  }
  unlocked.set(source, { text, key });
  return key;
}
