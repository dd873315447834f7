// A statement may honestly take hours, and says nothing meanwhile. Nor does a connection that a firewall or a frozen
// server has swallowed, though it may answer TCP's keep-alive. Only the server can tell one from the other.
import type { Socket } from 'node:net';
import pg from 'pg';

/** So that one moment's overload, or the instant between two of a statement's messages, ends nothing. */
const STRIKES = 2;

/** Behind a pooler the process's id is made up, and then any of the session's processes may be the one. */
const IS_WORKING = `
  select coalesce(bool_or(busy) filter (where pid = $1), bool_or(busy), false) as working
  from (select pid, wait_event_type is distinct from 'Client' as busy from pg_stat_activity
    where application_name = current_setting('application_name') and pid <> pg_backend_pid()) own`;

/** It would otherwise keep its locks from the next attempt. */
const END = `select pg_terminate_backend(pid) from pg_stat_activity
  where pid = $1 and application_name = current_setting('application_name')`;

/** What `pg` keeps on a client, and its types leave out. */
type Watched = pg.Client & { readonly processID: number; readonly readyForQuery: boolean };

/** Runs a statement on a connection of its own, which fails if the server does not answer in time. */
export type Ask = (sql: string, values: unknown[]) => Promise<pg.QueryResult>;

/** Breaks a connection, which fails its statement, if that has been silent for so long and the server is not at work on it. */
export function watchSilence(watched: pg.Client, ask: Ask, milliseconds: number): void {
  const client = watched as Watched;
  const socket = client.connection.stream as Socket;
  const traffic = (): number => socket.bytesRead + socket.bytesWritten - socket.writableLength;
  // A server that refuses the question, as for want of connections, is at least there.
  const isWorking = (): Promise<boolean> =>
    ask(IS_WORKING, [client.processID]).then(
      ({ rows }) => rows[0].working,
      (error: unknown) => error instanceof pg.DatabaseError,
    );
  let [strikes, seen] = [0, 0];

  async function onSilence(): Promise<void> {
    if (client.readyForQuery) return;
    if (traffic() !== seen) [strikes, seen] = [0, traffic()];
    // With bytes unread, as behind a stalled disk, it is the server that waits for us.
    const isOurTurn = socket.readableLength > 0;
    strikes = isOurTurn || (await isWorking()) || traffic() !== seen ? 0 : strikes + 1;
    if (strikes < STRIKES) return void socket.setTimeout(milliseconds);
    await ask(END, [client.processID]).catch(() => {});
    socket.destroy(new Error('it went silent, and the server does not say that it is at work'));
  }
  socket.setTimeout(milliseconds).on('timeout', onSilence);
}
