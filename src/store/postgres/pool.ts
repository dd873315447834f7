import pg from 'pg';
import { type Ask, watchSilence } from './silence.ts';

export const CONNECT_MILLISECONDS = 15_000;
const SILENCE_MILLISECONDS = 20_000;

/** `pg` leaves the socket open when it gives up on a login itself, as for want of a password, and that holds the process. */
class Client extends pg.Client {
  override connect(): Promise<pg.Client>;
  override connect(done: (error: Error) => void): void;
  override connect(done?: (error: Error) => void): Promise<pg.Client> | undefined {
    if (!done) return super.connect();
    super.connect((error: Error) => {
      if (error) this.connection.stream.destroy();
      done(error);
    });
    return undefined;
  }
}

type Connected = Parameters<pg.Pool['connect']>[0];

/**
 * graphile-worker 0.17 releases its listening connection twice if that breaks as the workers stop. `pg` throws at the
 * second time, where nothing can catch it.
 */
class Pool extends pg.Pool {
  override connect(): Promise<pg.PoolClient>;
  override connect(done: Connected): void;
  override connect(done?: Connected): Promise<pg.PoolClient> | undefined {
    if (!done) return super.connect();
    super.connect((error, client, release) => {
      const once = [release];
      done(error, client, (broken) => once.pop()?.(broken));
    });
    return undefined;
  }
}

/** The pool may have no connection to spare, or only ones that are as dead as the one in question. */
export const askingAfresh =
  (config: pg.ClientConfig): Ask =>
  async (sql, values) => {
    const client = new pg.Client({ ...config, query_timeout: config.connectionTimeoutMillis }).on('error', () => {});
    try {
      await client.connect();
      return await client.query(sql, values);
    } finally {
      client.end().catch(() => {});
      client.connection.stream.destroy();
    }
  };

/** The server lists each connection under the name `session`, whatever the URL says, so that nodes can find each other's. */
export function openPool(url: string, session: string, more: pg.PoolConfig = {}): pg.Pool {
  const server = {
    connectionString: url.replace(/(?<=[?&])application_name=[^&]*/, ''),
    application_name: session,
    connectionTimeoutMillis: CONNECT_MILLISECONDS,
  };
  const pool = new Pool({
    Client,
    ...server,
    // Each running job holds one connection for its lock, and works on another.
    max: 50,
    keepAlive: true,
    keepAliveInitialDelayMillis: 60_000,
    allowExitOnIdle: true,
    ...more,
  });
  // A broken connection fails the statement that uses it. Unheard, its event would also end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => {
    client.on('error', () => {});
    watchSilence(client, askingAfresh(server), SILENCE_MILLISECONDS);
  });
  return pool;
}
