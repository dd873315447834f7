// Lets commands use a DuckDB store while this process holds its file.
import { once } from 'node:events';
import { mkdir, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import type { Parameters, Store, Transaction, TransactionOptions } from '../store.ts';
import { serviceFolder, withAddress } from './address.ts';
import { type Call, onMessage, post, ROOT, thrownOf } from './wire.ts';

type Target = Record<string, (...parameters: unknown[]) => unknown>;

export interface Host {
  /** Takes no more commands, and gives those that it has `grace` milliseconds to finish. */
  close(grace: number): Promise<void>;
}

/** A transaction that stays open until `finish`. Unless that says to keep its work, it rolls back. */
function begin(store: Store, options: TransactionOptions): Promise<Transaction & { finish(keep: boolean): unknown }> {
  return new Promise((opened, failed) => {
    const ended: Promise<void> = store.transaction(
      (transaction) =>
        new Promise<void>((commit, rollBack) => {
          const finish = (keep: boolean): Promise<void> => {
            if (keep) commit();
            else rollBack(new Error('The command gave up its transaction'));
            return keep ? ended : ended.catch(() => {});
          };
          opened(Object.assign(transaction, { finish }));
        }),
      options,
    );
    ended.catch(failed);
  });
}

/** Whatever a command leaves open when it ends or dies is given up. */
const abandon = (target: Target): Promise<unknown> =>
  Promise.resolve(target.finish && 'lock' in target ? target.finish(false) : target.return?.()).catch(() => {});

function attend(socket: Socket, store: () => Promise<Store>, version: string): void {
  const root = {
    version: () => version,
    begin: async (options: TransactionOptions) => begin(await store(), options),
    inspect: async (sql: string, parameters: Parameters) => (await store()).inspect(sql, parameters),
  };
  const targets = new Map<number, Target>([[ROOT, root as Target]]);
  const answer = async ({ id, target, method, parameters, after }: Call): Promise<unknown> => {
    const object = targets.get(target)!;
    if (after === 'forget') targets.delete(target);
    const value = await object[method]!(...parameters);
    if (after !== 'keep') return value;
    if (socket.destroyed) await abandon(value as Target);
    else targets.set(id, value as Target);
  };
  onMessage<Call>(socket, (call) =>
    answer(call).then(
      (value) => post(socket, { id: call.id, value }),
      (error: unknown) => post(socket, { id: call.id, error: thrownOf(error) }),
    ),
  );
  socket.on('error', () => {});
  socket.on('close', () => [...targets.values()].map(abandon));
}

/** Call it only while holding the store at `path`, since it clears away any earlier service's socket. */
export async function hostStore(path: string, store: () => Promise<Store>, version: string): Promise<Host> {
  await rm(serviceFolder(path), { recursive: true, force: true });
  await mkdir(serviceFolder(path), { mode: 0o700 });
  const guests = new Set<Socket>();
  const server = createServer((socket) => {
    guests.add(socket.on('close', () => guests.delete(socket)));
    attend(socket, store, version);
  });
  await withAddress(path, (address) => once(server.listen(address), 'listening'));
  return {
    async close(grace) {
      const timer = setTimeout(() => [...guests].map((guest) => guest.destroy()), grace);
      await new Promise((closed) => server.close(closed));
      clearTimeout(timer);
      await rm(serviceFolder(path), { recursive: true, force: true });
    },
  };
}
