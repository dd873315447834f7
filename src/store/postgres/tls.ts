// `pg` encrypts only when told to, where libpq does whenever the server can. This follows libpq.
import pg from 'pg';
import { askingAfresh, CONNECT_MILLISECONDS } from './pool.ts';

const THIS_MACHINE = /^(?:\/.*|localhost|127\.0\.0\.1|\[?::1\]?)$/;
/** No line of pg_hba.conf fits, as where the role has only `hostnossl`. */
const NO_ENTRY = '28000';

const declinesTls = (error: Error): boolean =>
  error.message === 'The server does not support SSL connections' ||
  (error instanceof pg.DatabaseError && error.code === NO_ENTRY);

/** The URL to connect by. One that says anything about TLS is left as it is. */
export async function preferringTls(url: string): Promise<string> {
  const isSettled = /[?&](?:ssl\w*|uselibpqcompat)=/.test(url) || process.env.PGSSLMODE;
  if (isSettled || THIS_MACHINE.test(new pg.Client(url).host)) return url;
  const connectionString = `${url}${url.includes('?') ? '&' : '?'}sslmode=no-verify`;
  try {
    await askingAfresh({ connectionString, connectionTimeoutMillis: CONNECT_MILLISECONDS })('select 1', []);
    return connectionString;
  } catch (error) {
    if (declinesTls(error as Error)) return url;
    throw error;
  }
}
