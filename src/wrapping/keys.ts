// OpenPGP keys from a contract's references. A fault here is the workspace's, and never quotes a key.
import { decryptKey, type Key, type PrivateKey, readKeys, readPrivateKeys } from 'openpgp';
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

async function unlock(key: PrivateKey, { passphrase }: PrivateKeySource, secret: Secret, setting: string) {
  if (key.isDecrypted()) return key;
  if (passphrase === undefined) throw new Failure('usage', `\`${setting}\`: the key needs a \`passphrase\``);
  return decryptKey({ privateKey: key, passphrase: secret(passphrase) }).catch(
    unusable(`${setting}.passphrase`, 'it does not unlock the key'),
  );
}

/** Unlocking a key is slow by design, and a batch may have thousands of files. */
const unlocked = new WeakMap<PrivateKeySource, { readonly text: string; readonly keys: PrivateKey[] }>();

/** gpg exports every key that fits a name, so an old one and its successor may share a file. */
export async function privateKeys(source: PrivateKeySource, secret: Secret, setting: string): Promise<PrivateKey[]> {
  const text = secret(source.key);
  if (unlocked.get(source)?.text === text) return unlocked.get(source)!.keys;
  const advice = 'expected an armoured private key, as `gpg --armor --export-secret-keys` writes it';
  const blocks = text.match(BLOCK)?.filter((block) => block.includes('PRIVATE KEY')) ?? [];
  const read = (armoredKeys: string) => readPrivateKeys({ armoredKeys }).catch(unusable(`${setting}.key`, advice));
  const locked = (await Promise.all((blocks.length > 0 ? blocks : ['']).map(read))).flat();
  const keys = await Promise.all(locked.map((key) => unlock(key, source, secret, setting)));
  unlocked.set(source, { text, keys });
  return keys;
}
