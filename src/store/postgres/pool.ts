import pg from 'pg';

const CONNECT_MILLISECONDS = 15_000;

/** The server lists each connection under the name `session`, whatever the URL says, so that nodes can find each other's. */
export function openPool(url: string, session: string, more: pg.PoolConfig = {}): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url.replace(/(?<=[?&])application_name=[^&]*/, ''),
    application_name: session,
    // Each running job holds one connection for its lock, and works on another.
    max: 50,
    connectionTimeoutMillis: CONNECT_MILLISECONDS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 60_000,
    allowExitOnIdle: true,
    ...more,
  });
  // A broken connection fails the statement that uses it. Unheard, its event would also end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  return pool;
}
