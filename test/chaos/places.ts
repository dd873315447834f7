// The partner's side of the endpoints, on each transport. It reaches the files directly, and Waybill through a proxy.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DeleteObjectCommand, GetObjectCommand, ListObjectsV2Command, PutObjectCommand } from '@aws-sdk/client-s3';
import { startFtp, startVsftpd } from '../support/servers/ftp.ts';
import { BUCKET, startMinio } from '../support/servers/minio.ts';
import { startProxy, type TcpProxy } from '../support/servers/proxy.ts';
import { startSshd } from '../support/servers/sshd.ts';

export const TRANSPORTS = ['folder', 'ftp', 'ftps', 'sftp', 's3'] as const;

/** `order` rises with the time at which the file appeared. */
type Taker = (file: { name: string; bytes: Buffer; order: number }) => void;

export interface Places {
  readonly proxy?: TcpProxy;
  /** Makes the place, and gives its entry for waybill.yaml. */
  endpoint(place: string): Record<string, string>;
  /** A bucket gives a file its own time, whatever `modified` is. */
  put(place: string, name: string, bytes: string, modified?: Date): Promise<void>;
  list(place: string): Promise<string[]>;
  /** From now on, removes each such file as soon as it appears. */
  take(place: string, names: RegExp, taker: Taker): void;
  /** Resolves once what has appeared so far is taken. */
  catchUp(): Promise<void>;
  close(): Promise<void>;
}

function inFolder(folder: string): Omit<Places, 'endpoint'> & { make(place: string): void } {
  const watchers: fs.FSWatcher[] = [];
  const aside = (): string => join(folder, randomUUID());
  let order = 0;
  return {
    make(place) {
      fs.mkdirSync(join(folder, place));
      fs.chmodSync(join(folder, place), 0o777);
    },
    async put(place, name, bytes, modified) {
      const path = aside();
      fs.writeFileSync(path, bytes);
      fs.chmodSync(path, 0o666);
      if (modified) fs.utimesSync(path, modified, modified);
      fs.renameSync(path, join(folder, place, name));
    },
    list: async (place) => fs.readdirSync(join(folder, place)),
    take(place, names, taker) {
      // The kernel reports names in the order that they appeared.
      const watcher = fs.watch(join(folder, place), (_, name) => {
        const [path, mine] = [join(folder, place, name!), aside()];
        if (!names.test(name!) || !fs.existsSync(path)) return;
        fs.renameSync(path, mine);
        taker({ name: name!, bytes: fs.readFileSync(mine), order: order++ });
        fs.rmSync(mine);
      });
      watchers.push(watcher);
    },
    catchUp: () => nextTurn().then(() => nextTurn()),
    async close() {
      for (const watcher of watchers) watcher.close();
    },
  };
}

const under = (settings, place: string) => ({ ...settings, url: `${settings.url.replace(/\/$/, '')}/${place}` });

async function onServer(server): Promise<Places> {
  const [proxy, files] = [await startProxy(server), inFolder(server.folder)];
  return {
    ...files,
    proxy,
    endpoint(place) {
      files.make(place);
      return under(proxy.settings, place);
    },
    close: () => files.close().then(proxy.close).then(server.close),
  };
}

async function inBucket(): Promise<Places> {
  const server = await startMinio();
  const proxy = await startProxy(server);
  const send = (Command, input) => server.client.send(new Command({ Bucket: BUCKET, ...input }));
  const objects = async (place: string) =>
    ((await send(ListObjectsV2Command, { Prefix: `${place}/`, Delimiter: '/' })).Contents ?? []).map((object) => ({
      ...object,
      name: object.Key.slice(place.length + 1),
    }));
  const watched: [string, RegExp, Taker][] = [];
  async function sweep(): Promise<void> {
    for (const [place, names, taker] of watched)
      for (const { Key, name, LastModified } of await objects(place)) {
        if (!names.test(name)) continue;
        const bytes = Buffer.from(await (await send(GetObjectCommand, { Key })).Body.transformToByteArray());
        await send(DeleteObjectCommand, { Key });
        taker({ name, bytes, order: LastModified.getTime() });
      }
  }
  let sweeping = Promise.resolve();
  const catchUp = (): Promise<void> => (sweeping = sweeping.then(sweep));
  // A bucket tells nobody of a new object, so it is swept at every breakpoint and every so often.
  let timer = setTimeout(async function again() {
    await catchUp();
    timer &&= setTimeout(again, 300);
  });
  return {
    proxy,
    endpoint: (place) => under(proxy.settings, place),
    put: (place, name, Body) => send(PutObjectCommand, { Key: `${place}/${name}`, Body }),
    list: async (place) => (await objects(place)).map(({ name }) => name),
    take: (...watch) => void watched.push(watch),
    catchUp,
    async close() {
      clearTimeout(timer);
      timer = undefined;
      await sweeping.finally(proxy.close).finally(server.close);
    },
  };
}

/** `folder` is for the folder transport, as Waybill sees it, and `reached` as this process does. */
export async function openPlaces(transport: string, folder: string, reached: string): Promise<Places> {
  if (transport === 's3') return inBucket();
  const start = { ftp: () => startFtp(), ftps: () => startVsftpd('explicit'), sftp: startSshd }[transport];
  if (start) return onServer(await start());
  const files = inFolder(reached);
  return {
    ...files,
    endpoint(place) {
      files.make(place);
      return { url: join(folder, place) };
    },
  };
}
