// Decrypts and verifies. The library gives all of a damaged or forged file before it fails, so nothing may use
// these bytes until they have come to a clean end.
import { createReadStream, type ReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import * as pgp from 'openpgp';
import type { Unwrap } from '../contract/wrapping.ts';
import { BadWrapping, blame } from './fault.ts';
import { paceInflating } from './inflate.ts';
import { privateKeys, publicKeys, type Secret } from './keys.ts';
import { drain, piecesOf, webStream } from './streams.ts';

type Signatures = pgp.VerifyMessageResult['signatures'];

export interface Keyring {
  readonly unwrap: Unwrap;
  readonly secret: Secret;
}

/** What the layers that have been opened have shown. */
export interface Proof {
  encrypted: boolean;
  signed: boolean;
}

/** The signer's clock may be this far ahead of ours. */
const CLOCK_LEAD = 24 * 3_600_000;
const ARMOUR = /^\s*-----BEGIN PGP (SIGNED )?/;
const ARMOUR_END = '-----END PGP MESSAGE';
const config = { allowUnauthenticatedStream: true };
/** The library has one date for both ends of a signature's life, so it is given none and `checkTimes` judges them. */
const VERIFYING = { format: 'binary', date: null as unknown as Date, config } as const;

const idsOf = (ids: readonly pgp.KeyID[]): string => ids.map((id) => id.toHex().toUpperCase()).join(', ');
const signersOf = ({ unwrap, secret }: Keyring): Promise<pgp.Key[]> =>
  publicKeys(unwrap.signed_by ?? [], secret, 'unwrap.signed_by');

function checkTimes({ packets: [packet] }: pgp.Signature): void {
  if (Number(packet!.created) > Date.now() + CLOCK_LEAD) throw new Error('it is dated in the future');
  if (Number(packet!.getExpirationTime()) <= Date.now()) throw new Error('it has expired');
}

/** Whether there were any. Every signature by one of the keys must hold, and there must be one such. */
async function judgeSignatures(name: string, signatures: Signatures, keys: readonly pgp.Key[]): Promise<boolean> {
  if (signatures.length === 0 || keys.length === 0) return false;
  const known = signatures.filter(({ keyID }) => keys.some((key) => key.getKeys(keyID).length > 0));
  if (known.length === 0) {
    const signers = idsOf(signatures.map(({ keyID }) => keyID));
    throw new BadWrapping('signature', `${name} is signed by the key ${signers}, which is not in \`unwrap.signed_by\``);
  }
  for (const { verified, signature } of known) {
    await verified
      .then(() => signature)
      .then(checkTimes)
      .catch((error: unknown) => {
        throw blame(error, 'signature', `The signature of ${name} does not hold`);
      });
  }
  return true;
}

/** Undefined where the file does not start as an OpenPGP message does. */
export async function formOf(path: string): Promise<'binary' | 'armoured' | 'clear' | undefined> {
  const head = await buffer(createReadStream(path, { end: 127 }));
  const armour = ARMOUR.exec(head.toString('latin1'));
  if (armour) return armour[1] ? 'clear' : 'armoured';
  const tag = head[0]! & 0x40 ? head[0]! & 0x3f : (head[0]! >> 2) & 0x0f;
  return head[0]! & 0x80 && [1, 2, 3, 4, 8, 10].includes(tag) ? 'binary' : undefined;
}

/** The library drops whatever follows the first message, without a word. */
async function* oneMessage(input: ReadStream): AsyncGenerator<string> {
  let tail = '';
  for await (const piece of input.setEncoding('latin1')) {
    const text = tail + piece;
    const end = text.indexOf(ARMOUR_END);
    if (end >= 0 && text.includes('-----BEGIN PGP', end)) throw new Error('another message follows its end');
    tail = (end < 0 ? '' : ARMOUR_END) + text.slice(-ARMOUR_END.length);
    yield piece;
  }
}

async function messageIn(name: string, input: ReadStream) {
  const form = await formOf(String(input.path));
  if (form === undefined) throw new BadWrapping('wrapping', `${name} is not an OpenPGP message`);
  if (form === 'clear') {
    const advice = 'which leaves blanks and line ends unsigned; ask for `gpg --sign` or `--detach-sign`';
    throw new BadWrapping('signature', `${name} is clear-signed, ${advice}`);
  }
  return form === 'armoured'
    ? pgp.readMessage({ armoredMessage: webStream(oneMessage(input)), config })
    : pgp.readMessage({ binaryMessage: webStream<Uint8Array>(input), config });
}

async function decryptionKeysFor(name: string, ids: readonly pgp.KeyID[], { unwrap, secret }: Keyring) {
  const rings = (unwrap.decrypt ?? []).map((source) => privateKeys(source, secret, 'unwrap.decrypt'));
  const keys = (await Promise.all(rings)).flat();
  const isHidden = (id: pgp.KeyID): boolean => /^0+$/.test(id.toHex());
  if (keys.some((key) => ids.some((id) => isHidden(id) || key.getKeys(id).length > 0))) return keys;
  const to = ids.length > 0 ? `to the key ${idsOf(ids)}` : 'with a password';
  throw new BadWrapping('encryption', `${name} is encrypted ${to}, and \`unwrap.decrypt\` has no key for it`);
}

export async function* openMessage(name: string, input: ReadStream, keyring: Keyring, proof: Proof) {
  const verificationKeys = await signersOf(keyring);
  paceInflating();
  try {
    const message: pgp.Message<pgp.Stream<Uint8Array | string>> = await messageIn(name, input);
    const ids = message.getEncryptionKeyIDs();
    const encrypted = ids.length + message.packets.filterByTag(pgp.enums.packet.symEncryptedSessionKey).length > 0;
    const options = { message, verificationKeys, ...VERIFYING };
    const { data, signatures } = encrypted
      ? await pgp.decrypt({ ...options, decryptionKeys: await decryptionKeysFor(name, ids, keyring) })
      : await pgp.verify(options);
    yield* piecesOf(data);
    proof.encrypted ||= encrypted;
    if (await judgeSignatures(name, signatures, verificationKeys)) proof.signed = true;
  } catch (error) {
    throw blame(error, 'wrapping', `${name} is a damaged OpenPGP message`);
  }
}

export async function verifyDetached(name: string, path: string, bytes: Buffer, keyring: Keyring): Promise<boolean> {
  const verificationKeys = await signersOf(keyring);
  try {
    const text = bytes.toString('latin1');
    const signature = await (ARMOUR.test(text)
      ? pgp.readSignature({ armoredSignature: text })
      : pgp.readSignature({ binarySignature: bytes }));
    const signatures: Signatures = [];
    // Each signature uses up a stream of the file.
    for (const packet of signature.packets) {
      const one = new pgp.Signature(new pgp.PacketList<pgp.SignaturePacket>());
      one.packets.push(packet);
      const message = await pgp.createMessage({ binary: webStream<Uint8Array>(createReadStream(path)) });
      const result = await pgp.verify({ message, signature: one, verificationKeys, ...VERIFYING });
      await drain(result.data);
      signatures.push(...result.signatures);
    }
    return await judgeSignatures(name, signatures, verificationKeys);
  } catch (error) {
    throw blame(error, 'signature', `The signature beside ${name} cannot be read`);
  }
}
