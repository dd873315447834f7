// Named users and scripts' tokens. They share one list of names, so that the audit trail's are never in doubt.

import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { duration, millisecondsOf } from '../../contract/duration.ts';
import { roles } from '../../contract/server.ts';
import { Failure, NotFound } from '../../finding/failure.ts';
import { audit } from '../../store/ledger/acts.ts';
import { insertRows, storedTime, zonedTime } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import { reason } from '../arguments.ts';
import type { Context } from '../context.ts';
import { operation, type Role } from '../operation.ts';
import { readLedger, writeLedger } from '../premises/store.ts';
import { fingerprint, hashPassword, newSecret } from './secrets.ts';

/** Whoever holds the printed link. */
export const OWNER = 'owner';

export const newPassword = z.string().min(10, 'a password has at least 10 characters').max(1000);

const name = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.@+-]{0,99}$/u, 'expected letters, digits and _ . @ + -')
  .transform((text) => text.toLowerCase())
  .refine((text) => text !== OWNER, `\`${OWNER}\` stands for whoever holds the printed link`)
  .describe('as the audit trail gives it');
const role = z.enum(roles).describe('what it may do');
const replace = z.boolean().default(false).describe('take the place of one of this name, and end its sessions');

export interface Account {
  readonly name: string;
  readonly kind: 'user' | 'token';
  readonly role: Role;
  readonly made_at: string;
  readonly expires_at: string | null;
}

async function remove(transaction: Transaction, name: string, kind: Account['kind']): Promise<boolean> {
  const removed = await transaction.run('delete from waybill.account where name = $1 and kind = $2', [name, kind]);
  if (removed > 0) await transaction.run('delete from waybill.session where account = $1', [name]);
  return removed > 0;
}

async function change(
  context: Context,
  kind: string,
  asked: { readonly name: string; readonly reason?: string },
  work: (transaction: Transaction) => Promise<string>,
): Promise<void> {
  await writeLedger(context, async (transaction) => {
    await transaction.lock('accounts');
    const intent = context.intent(kind, asked.reason);
    await audit(transaction, intent, `account ${asked.name}`, await work(transaction));
  });
}

function add(
  context: Context,
  asked: { readonly name: string; readonly role: Role; readonly replace: boolean; readonly reason?: string },
  own: Pick<Account, 'kind' | 'expires_at'> & { readonly secret: string | null },
): Promise<void> {
  const { name, role } = asked;
  return change(context, `add-${own.kind}`, asked, async (transaction) => {
    if (asked.replace) await remove(transaction, name, own.kind);
    const [taken] = await transaction.query('select kind from waybill.account where name = $1', [name]);
    const advice = taken?.kind === own.kind ? 'add --replace to change it' : 'choose another name';
    if (taken) throw new Failure('refused', `there is already a ${taken.kind} named ${name}; ${advice}`);
    await insertRows(transaction, 'account', [{ name, role, ...own, made_at: storedTime(new Date()) }]);
    return role;
  });
}

function passwordIn(path: string): string {
  const parsed = newPassword.safeParse(readFileSync(path, 'utf8').replace(/\r?\n$/, ''));
  if (parsed.success) return parsed.data;
  throw new Failure('usage', `--password-file: ${parsed.error.issues[0]!.message}`);
}

export const addUser = operation({
  summary: 'Add a person who may sign in to the console. Their password is made up and shown once, unless given.',
  role: 'admin',
  input: z.strictObject({
    name,
    role,
    passwordFile: z.string().optional().describe('read the password from here').meta({ placeholder: 'path' }),
    signOn: z.boolean().default(false).describe('with no password: they come through the sign-on proxy'),
    replace,
    reason,
  }),

  async run({ passwordFile, signOn, ...asked }, context) {
    if (signOn && passwordFile !== undefined) throw new Failure('usage', '--sign-on goes with no password');
    const made = signOn || passwordFile !== undefined ? null : newSecret(15);
    const password = passwordFile === undefined ? made : passwordIn(passwordFile);
    await add(context, asked, { kind: 'user', secret: password && (await hashPassword(password)), expires_at: null });
    return { name: asked.name, role: asked.role, password: made };
  },
});

export const addToken = operation({
  summary: 'Make a token with which a script may call the API. It is shown once.',
  role: 'admin',
  input: z.strictObject({
    name,
    role,
    expires: duration.optional().describe('how long it lasts, such as "90 days"').meta({ placeholder: 'time' }),
    replace,
    reason,
  }),

  async run({ expires, ...asked }, context) {
    const token = `wb_${newSecret()}`;
    const end = expires === undefined ? null : storedTime(new Date(Date.now() + millisecondsOf(expires)));
    await add(context, asked, { kind: 'token', secret: fingerprint(token), expires_at: end });
    return { name: asked.name, role: asked.role, token, expires_at: end && zonedTime(end) };
  },
});

const removal = (kind: Account['kind'], summary: string) =>
  operation({
    summary,
    role: 'admin',
    input: z.strictObject({ name, reason }),

    async run(asked, context) {
      await change(context, `remove-${kind}`, asked, async (transaction) => {
        if (await remove(transaction, asked.name, kind)) return 'removed';
        throw new NotFound(`there is no ${kind} named ${asked.name}; \`waybill users\` lists them`);
      });
      return { name: asked.name };
    },
  });

export const removeUser = removal('user', 'Remove a user, and end their sessions.');
export const removeToken = removal('token', 'Remove a token.');

export const users = operation({
  summary: 'List the users and tokens that may reach the console and the API.',
  role: 'admin',
  input: z.strictObject({}),
  run: (_, context) =>
    readLedger(context, async (transaction) => {
      const rows = await transaction.query<Account>(
        'select name, kind, role, made_at, expires_at from waybill.account order by made_at, name',
      );
      const zoned = (row: Account): Account => ({
        ...row,
        made_at: zonedTime(row.made_at),
        expires_at: row.expires_at && zonedTime(row.expires_at),
      });
      return { accounts: rows.map(zoned) };
    }),
});
