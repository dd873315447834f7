import { buffer } from 'node:stream/consumers';
import * as pgp from 'openpgp';
import type { Wrap } from '../contract/wrapping.ts';
import { Failure } from '../finding/failure.ts';
import { privateKey, publicKeys, type Secret } from './keys.ts';
import { piecesOf, webStream } from './streams.ts';

type Pieces = AsyncIterable<Uint8Array>;

/** As when a key has expired or was revoked. */
function cannot(error: Error): never {
  throw error instanceof Failure ? error : new Failure('usage', `\`send.wrap\`: ${error.message}`, { cause: error });
}

/** Encrypts, signs, or both. A detached signature is left to `signatureOf`. */
export async function* sealed(name: string, pieces: Pieces, wrap: Wrap, secret: Secret): AsyncGenerator<Uint8Array> {
  const signingKeys = wrap.sign && !wrap.signature ? [await privateKey(wrap.sign, secret, 'send.wrap.sign')] : [];
  const encryptionKeys = await publicKeys(wrap.encrypt_to ?? [], secret, 'send.wrap.encrypt_to');
  const message = await pgp.createMessage({ binary: webStream(pieces), filename: name });
  // The library has an overload for each format, and none for either.
  const options = { message, signingKeys, format: (wrap.armour ? 'armored' : 'binary') as 'binary' };
  const sealing = encryptionKeys.length > 0 ? pgp.encrypt({ ...options, encryptionKeys }) : pgp.sign(options);
  yield* piecesOf(await sealing.catch(cannot));
}

export async function signatureOf(pieces: Pieces, wrap: Wrap, secret: Secret): Promise<Buffer> {
  const signingKeys = await privateKey(wrap.sign!, secret, 'send.wrap.sign');
  const format = (wrap.armour || /\.asc$/i.test(wrap.signature!) ? 'armored' : 'binary') as 'binary';
  const message = await pgp.createMessage({ binary: webStream(pieces) });
  return buffer(piecesOf(await pgp.sign({ message, signingKeys, detached: true, format }).catch(cannot)));
}
