// A TCP proxy that cuts and stalls connections. It follows plain FTP's passive replies, so data passes through it too.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server as Listener, type Socket } from 'node:net';
import type { Server } from './server.ts';

/** `up` is towards the server. `end` closes that one connection politely, as if it were done. */
type Watcher = (bytes: Buffer, direction: 'up' | 'down') => 'cut' | 'stall' | 'end' | undefined;

export interface TcpProxy {
  readonly port: number;
  /** The server's settings, with the proxy's port. */
  readonly settings: Readonly<Record<string, string>>;
  /** Breaks every open connection. New ones still work. */
  cut(): void;
  /** Open connections go silent for good. With `all`, so do new ones, until `mend`. */
  stall(all?: boolean): void;
  /** Is shown each piece before it passes, and may stop it. */
  watch(watcher: Watcher): void;
  mend(): void;
  close(): Promise<void>;
}

export async function startProxy(server: Pick<Server, 'port' | 'settings'>): Promise<TcpProxy> {
  const sockets = new Set<Socket>();
  const silent = new WeakSet<Socket>();
  const listeners = new Set<Listener>();
  let watcher: Watcher | undefined;
  let isStalled = false;
  const cut = (): void => {
    for (const socket of sockets) socket.destroy();
  };
  const stall = (all = false): void => {
    isStalled = all;
    for (const socket of sockets) silent.add(socket);
  };

  async function throughProxy(bytes: Buffer): Promise<Buffer | string> {
    const [reply, port] = /^229 .*\(\|\|\|(\d+)\|\).*\r\n$/.exec(bytes.toString('latin1', 0, 200)) ?? [];
    return reply ? reply.replace(`|${port}|`, `|${await listen(Number(port), true)}|`) : bytes;
  }

  function relay(from: Socket, to: Socket, direction: 'up' | 'down'): void {
    sockets.add(from);
    if (isStalled) silent.add(from);
    from.on('error', () => silent.has(from) || to.destroy()).on('close', () => sockets.delete(from));
    from.on('end', () => silent.has(from) || to.end());
    from.on('data', async (bytes) => {
      const verdict = silent.has(from) ? undefined : watcher?.(bytes, direction);
      if (verdict === 'cut') return cut();
      if (verdict === 'stall') stall();
      if (verdict === 'end') silent.add(from) && to.end();
      if (silent.has(from)) return;
      from.pause();
      to.write(await throughProxy(bytes), () => from.resume());
    });
  }

  async function listen(target: number, forOne: boolean): Promise<number> {
    const listener = createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
      const far = connect({ port: target, host: '127.0.0.1', allowHalfOpen: true, noDelay: true });
      relay(near, far, 'up');
      relay(far, near, 'down');
      if (forOne) listeners.delete(listener.close());
    });
    listeners.add(listener);
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    return (listener.address() as AddressInfo).port;
  }

  const port = await listen(server.port, false);
  const moved = (text: string): string => text.replace(`127.0.0.1:${server.port}`, `127.0.0.1:${port}`);
  return {
    port,
    settings: Object.fromEntries(Object.entries(server.settings).map(([key, value]) => [key, moved(value)])),
    cut,
    stall,
    watch(next) {
      watcher = next;
    },
    mend() {
      watcher = undefined;
      isStalled = false;
    },
    async close() {
      cut();
      await Promise.all([...listeners].map((listener) => once(listener.close(), 'close')));
    },
  };
}
