// The keys for files that travel compressed, encrypted or signed: an interface's `unwrap`, and its `send.wrap`.
import * as z from 'zod';
import { companionName } from './companion.ts';
import { bytes, oneOrMore, positive } from './scalars.ts';

const secret = z
  .string()
  .regex(/^\$\{[^}]+\}$/, 'a secret is not written in a contract; expected ${NAME} or ${file:PATH}');
const publicKeys = oneOrMore(z.string().min(1));

const privateKey = z.strictObject({
  key: secret.describe('An armoured OpenPGP private key, as ${NAME} or ${file:PATH}.'),
  passphrase: secret.optional().describe("The key's passphrase, as ${NAME} or ${file:PATH}."),
});

const sidecars = {
  signature: companionName
    .optional()
    .describe('The name of a detached signature, such as `{name}.sig`. Otherwise the signature is inside the file.'),
  checksum: companionName.optional().describe('The name of a file that holds the SHA-256, such as `{name}.sha256`.'),
};

export const unwrapSchema = z
  .strictObject({
    decrypt: oneOrMore(privateKey).optional().describe('Our keys. Every file must be encrypted to one of them.'),
    signed_by: publicKeys.optional().describe("The sender's armoured public keys. Every file must be signed by one."),
    ...sidecars,
    ignore: oneOrMore(z.string().min(1)).optional().describe('Names inside a zip to pass over, besides dot files.'),
    max_size: bytes.default(4 * 2 ** 30).describe('The most that one file may unpack to. 4 GiB unless set.'),
    max_ratio: positive
      .default(500)
      .describe('How many times its own size a file may unpack to, past 32 MiB. 500 unless set.'),
    max_layers: z.int().min(1).max(100).default(5).describe('How many times over a file may be wrapped.'),
    max_files: z.int().min(1).default(10_000).describe('The most entries that one zip may have.'),
  })
  .refine(({ signature, signed_by }) => !signature || signed_by, {
    path: ['signature'],
    error: 'a signature is checked against the keys of `signed_by`, which is missing',
  })
  .describe('What an inbound file must be wrapped in. Files named .gz and .zip are unpacked without this.');

export const wrapSchema = z
  .strictObject({
    compress: z.enum(['gzip', 'zip']).optional().describe('Adds .gz or .zip to the name.'),
    encrypt_to: publicKeys.optional().describe("The receivers' armoured public keys. Adds .pgp to the name."),
    sign: privateKey
      .optional()
      .describe('Our key. The signature is inside the file, under .pgp, unless `signature` is set.'),
    armour: z.boolean().optional().describe('Writes OpenPGP as text, under .asc in place of .pgp.'),
    ...sidecars,
  })
  .refine(({ signature, sign }) => !signature || sign, {
    path: ['signature'],
    error: 'a signature is made with the key of `sign`, which is missing',
  })
  .describe('How each file is compressed, encrypted and signed.');

export type PrivateKeySource = z.output<typeof privateKey>;
export type Unwrap = z.output<typeof unwrapSchema>;
export type Wrap = z.output<typeof wrapSchema>;
export const sidecarKinds = ['signature', 'checksum'] as const;
export type SidecarKind = (typeof sidecarKinds)[number];

export const usualUnwrap = (): Unwrap => unwrapSchema.parse({});
