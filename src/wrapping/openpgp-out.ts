import { buffer } from 'node:stream/consumers';
import * as pgp from 'openpgp';
import type { Wrap } from '../contract/wrapping.ts';
import { Failure } from '../finding/failure.ts';
import { privateKeys, publicKeys, type Secret } from './keys.ts';
import { drain, piecesOf, webStream } from './streams.ts';

type Pieces = AsyncIterable<Uint8Array>;

/** As when a key has expired or was revoked. */
function cannot(error: Error): never {
  throw error instanceof Failure ? error : new Failure('usage', `\`send.wrap\`: ${error.message}`, { cause: error });
}

const signerOf = async ({ sign }: Wrap, secret: Secret): Promise<pgp.PrivateKey> =>
  (await privateKeys(sign!, secret, 'send.wrap.sign'))[0]!;

/** Encrypts, signs, or both. A detached signature is left to `signatureOf`. */
export async function* sealed(name: string, pieces: Pieces, wrap: Wrap, secret: Secret): AsyncGenerator<Uint8Array> {
  const signingKeys = wrap.sign && !wrap.signature ? [await signerOf(wrap, secret)] : [];
  const encryptionKeys = await publicKeys(wrap.encrypt_to ?? [], secret, 'send.wrap.encrypt_to');
  const message = await pgp.createMessage({ binary: webStream(pieces), filename: name });
  // The library has an overload for each format, and none for either.
  const options = { message, signingKeys, format: (wrap.armour ? 'armored' : 'binary') as 'binary' };
  const sealing = encryptionKeys.length > 0 ? pgp.encrypt({ ...options, encryptionKeys }) : pgp.sign(options);
  yield* piecesOf(await sealing.catch(cannot));
}

/** Asked for bytes or text, the library gathers the whole file in memory. Asked for an object, it leaves the reading to us. */
export async function signatureOf(pieces: Pieces, wrap: Wrap, secret: Secret): Promise<Buffer> {
  const signingKeys = await signerOf(wrap, secret);
  const message = await pgp.createMessage({ binary: webStream(pieces) });
  const signature = await pgp.sign({ message, signingKeys, detached: true, format: 'object' }).catch(cannot);
  const written = wrap.armour || /\.asc$/i.test(wrap.signature!) ? signature.armor() : signature.write();
  const [bytes] = await Promise.all([buffer(piecesOf(written)), drain(message.getLiteralData())]);
  return bytes;
}
