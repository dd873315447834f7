// Who a password, a token or a session stands for. Lifetimes go by the real time, whatever --now says.

import { audit } from '../../store/ledger/acts.ts';
import { insertRows, storable, storedTime } from '../../store/ledger/rows.ts';
import type { Plain } from '../../store/store.ts';
import type { Context } from '../context.ts';
import type { Role } from '../operation.ts';
import { readLedger, writeLedger } from '../premises/store.ts';
import { fingerprint, hashPassword, isPassword, newSecret } from './secrets.ts';

export interface Holder {
  readonly name: string;
  readonly role: Role;
}

type Stored = Holder & { readonly secret: string | null };

function find(context: Context, condition: string, parameters: readonly Plain[]): Promise<Stored | undefined> {
  const query = `select a.name, a.role, a.secret from waybill.account a where ${condition}`;
  return readLedger(context, async (transaction) => (await transaction.query<Stored>(query, parameters))[0]);
}

export const userNamed = (context: Context, name: string): Promise<Stored | undefined> =>
  find(context, `a.kind = 'user' and a.name = $1`, [storable(name.toLowerCase())]);

export const holderOfToken = (context: Context, token: string): Promise<Holder | undefined> =>
  find(context, `a.kind = 'token' and a.secret = $1 and (a.expires_at is null or a.expires_at > $2)`, [
    fingerprint(token),
    storedTime(new Date()),
  ]);

export const holderOfSession = (context: Context, session: string): Promise<Holder | undefined> =>
  find(context, 'a.name = (select account from waybill.session where id = $1 and expires_at > $2)', [
    fingerprint(session),
    storedTime(new Date()),
  ]);

export async function noteAccess(context: Context, actor: string, kind: string, result: string): Promise<void> {
  await writeLedger(context, (transaction) => audit(transaction, { kind, actor, reason: null }, 'console', result));
}

/** Starts a session if this is the user's password, and gives the secret for its cookie. */
export async function startSession(
  context: Context,
  user: Stored | undefined,
  password: string,
  milliseconds: number,
): Promise<string | undefined> {
  if (!(await isPassword(password, user?.secret ?? null)) || !user) return undefined;
  return writeLedger(context, async (transaction) => {
    await transaction.lock('accounts');
    // The user may have been replaced while the password was being hashed.
    const same = await transaction.query('select 1 from waybill.account where secret = $1', [user.secret]);
    if (same.length === 0) return undefined;
    const [session, now] = [newSecret(), Date.now()];
    await transaction.run('delete from waybill.session where expires_at <= $1', [storedTime(new Date(now))]);
    await insertRows(transaction, 'session', [
      { id: fingerprint(session), account: user.name, expires_at: storedTime(new Date(now + milliseconds)) },
    ]);
    return session;
  });
}

export async function endSession(context: Context, session: string): Promise<void> {
  await writeLedger(context, async (transaction) => {
    await transaction.lock('accounts');
    await transaction.run('delete from waybill.session where id = $1', [fingerprint(session)]);
  });
}

/** Every session but `kept` ends. Gives false if the old password is wrong. */
export async function changePassword(
  context: Context,
  name: string,
  { old, next, kept }: Readonly<Record<'old' | 'next' | 'kept', string>>,
): Promise<boolean> {
  const before = (await userNamed(context, name))?.secret ?? null;
  if (!(await isPassword(old, before))) return false;
  const secret = await hashPassword(next);
  return writeLedger(context, async (transaction) => {
    await transaction.lock('accounts');
    await transaction.run('delete from waybill.session where account = $1 and id <> $2', [name, fingerprint(kept)]);
    return (await transaction.run('update waybill.account set secret = $1 where secret = $2', [secret, before])) > 0;
  });
}
