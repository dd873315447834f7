import * as z from 'zod';
import { duration } from './duration.ts';
import { bytes, oneOrMore } from './scalars.ts';

export const roles = ['viewer', 'operator', 'admin'] as const;

const header = z.string().regex(/^[\w-]+$/, "expected a header's name, such as X-Forwarded-User");
const secret = z.string().regex(/^\$\{.+\}$/, 'a secret is written ${NAME} or ${file:PATH}');
const network = z.union(
  [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()],
  'expected an address, or a range such as 10.0.0.0/8',
);

const proxy = z
  .strictObject({
    user_header: header.default('X-Forwarded-User').describe('Holds the name of whoever has signed on.'),
    groups_header: header.default('X-Forwarded-Groups').describe('Holds their groups, with commas between.'),
    secret: secret
      .optional()
      .describe(
        'What the proxy sends in `X-Waybill-Proxy-Secret`: at least 16 characters, as `${NAME}` or `${file:PATH}`.',
      ),
    from: oneOrMore(network).optional().describe('The addresses or ranges from which the proxy connects.'),
    groups: z
      .record(z.string(), z.enum(roles))
      .default({})
      .describe('The role that each group gives. The highest counts.'),
    role: z.enum(roles).optional().describe('For someone who is no named user and in no such group. None unless set.'),
  })
  .refine(({ secret, from }) => secret || from, 'give `secret`, `from` or both, or anyone could claim to be anyone');

export const serverSchema = z
  .strictObject({
    address: z.string().min(1).default('127.0.0.1').describe('The address to listen on. `--address` overrides it.'),
    port: z.int().min(0).max(65_535).default(8470).describe('The port. `--port` overrides it.'),
    url: z
      .url({ protocol: /^https?$/ })
      .optional()
      .describe(
        'The address at which people reach it, where that has a name or a proxy of its own. It may have a path, if the proxy strips that.',
      ),
    tls: z
      .strictObject({
        certificate: z.string().min(1).describe('The path of the certificate chain, in PEM.'),
        key: z.string().min(1).describe('The path of its private key.'),
        passphrase: secret.optional().describe("The key's, as `${NAME}` or `${file:PATH}`."),
      })
      .optional()
      .describe('Serves HTTPS. Without it, plain HTTP.'),
    proxy: proxy.optional().describe('A sign-on proxy, whose word is taken for who is asking.'),
    link_token: z
      .union([secret, z.literal(false)])
      .optional()
      .describe(
        "Fixes the token of the printed link, which is an admin's and is then not printed. New at each start unless set; `false` turns the link off.",
      ),
    session: duration.default('12 hours').describe('How long a sign-in lasts.'),
    max_upload: bytes
      .default(4 * 2 ** 30)
      .describe('The most that one request may upload, past which the answer is 413. 4 GiB unless set.'),
    max_upload_files: z.int().min(1).default(1000).describe('The most files that one request may upload.'),
  })
  .describe('The API and the console of `waybill serve`.');

export type ServerSettings = z.output<typeof serverSchema>;
export type ProxySettings = z.output<typeof proxy>;
