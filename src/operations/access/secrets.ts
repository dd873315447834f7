import { createHash, randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

/** One of OWASP's settings for scrypt, chosen for its 16 MiB of memory. */
const COST = { N: 2 ** 14, r: 8, p: 5 };

export const newSecret = (bytes = 32): string => randomBytes(bytes).toString('base64url');

/** For tokens and sessions, which are too long to guess and so need no slow hash. */
export const fingerprint = (secret: string): string => createHash('sha256').update(secret).digest('hex');

export const isSameSecret = (one: string, other: string): boolean =>
  timingSafeEqual(Buffer.from(fingerprint(one)), Buffer.from(fingerprint(other)));

function derive(password: string, salt: string, cost: typeof COST): Promise<string> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize('NFKC'), salt, 32, cost, (error, key) =>
      error ? reject(error) : resolve(key.toString('base64url')),
    ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = newSecret(16);
  return ['scrypt', COST.N, COST.r, COST.p, salt, await derive(password, salt, COST)].join('$');
}

/** It takes as long where there is no hash, so that the time does not tell which names exist. */
export async function isPassword(password: string, hash: string | null): Promise<boolean> {
  const [, N = COST.N, r = COST.r, p = COST.p, salt = '', key = ''] = hash?.split('$') ?? [];
  return isSameSecret(await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) }), key);
}
