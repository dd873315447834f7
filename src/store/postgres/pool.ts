import pg from 'pg';

const CONNECT_MILLISECONDS = 15_000;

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

/** The server lists each connection under the name `session`, whatever the URL says, so that nodes can find each other's. */
export function openPool(url: string, session: string, more: pg.PoolConfig = {}): pg.Pool {
  const pool = new pg.Pool({
    Client,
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
