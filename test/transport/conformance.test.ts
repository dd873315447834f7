// What every transport promises, tried on each against a real server.
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Failure } from '../../src/finding/failure.ts';
import type { Bytes } from '../../src/transport/transport.ts';
import { startFtp, startVsftpd } from '../support/servers/ftp.ts';
import { startMinio } from '../support/servers/minio.ts';
import { startProxy } from '../support/servers/proxy.ts';
import { makeHome, PASSWORD, type Server } from '../support/servers/server.ts';
import { startSshd } from '../support/servers/sshd.ts';
import { bytesOf, closing, draftOf, failureOf, namesIn, noise, textOf, transportTo, whole } from './support.ts';

type Place = Server & { readonly folder?: string };

async function startFolder(): Promise<Place> {
  const { home, folder } = await makeHome('folder');
  const nothing = async () => {};
  const close = async () => rmSync(home, { recursive: true });
  return { folder, port: 0, url: folder, settings: { url: folder }, start: nothing, stop: nothing, close };
}

const places: Record<string, () => Promise<Place>> = {
  'a folder': startFolder,
  'FTP with MLSD': () => startFtp(),
  'FTP with DOS listings, no SIZE and a rename that refuses': () => startFtp('dos', 'bare', 'rename-refuses'),
  'FTP on vsftpd': () => startVsftpd(),
  'explicit FTPS': () => startVsftpd('explicit'),
  'implicit FTPS': () => startVsftpd('implicit'),
  SFTP: startSshd,
  S3: startMinio,
};

describe.each(Object.keys(places))('%s', (kind) => {
  const isRemote = kind !== 'a folder';
  // More than one of S3's parts, and than SFTP keeps under way.
  const large = noise(kind === 'S3' ? 9_000_001 : 3_000_001);
  let server: Place;
  let folders = 0;
  beforeAll(async () => {
    server = await places[kind]!();
  });
  afterAll(() => server.close());

  /** Settings for a new, empty folder. */
  function fresh(settings = server.settings) {
    const name = `case ${++folders}`;
    if (server.folder) mkdirSync(join(server.folder, name));
    if (server.folder) chmodSync(join(server.folder, name), 0o777);
    return { ...settings, url: `${settings.url!.replace(/\/$/, '')}/${name}` };
  }

  async function behindProxy(more: object = {}) {
    const proxy = await closing(startProxy(server));
    return { proxy, transport: await transportTo({ ...fresh(proxy.settings), ...more }) };
  }

  /** Gives most of the large file, and then calls `midway` on each of its first `times` readings. */
  function interrupted(midway: () => void, times = Number.POSITIVE_INFINITY): Bytes {
    let readings = 0;
    return async function* () {
      yield large.subarray(0, -300_000);
      if (readings++ < times) midway();
      yield large.subarray(-300_000);
    };
  }

  test('a file is unseen until it is published, and then reads back whole', async () => {
    const transport = await transportTo(fresh());
    expect(await transport.list()).toEqual([]);
    const draft = JSON.parse(JSON.stringify(await draftOf(transport, 'day.dat', large)));
    expect(await transport.stat('day.dat')).toBeNull();
    expect(await namesIn(transport)).not.toContain('day.dat');
    await transport.close();
    expect(await transport.survives(draft)).toBe(true);
    expect(await transport.publish(draft)).toBe(true);
    await transport.sync();
    expect(await transport.survives(draft)).toBe(false);
    const entry = await transport.stat('day.dat');
    expect(entry).toMatchObject({ name: 'day.dat', size: large.length, modified: expect.any(String) });
    expect(await transport.list()).toEqual([entry]);
    expect((await whole(transport.read('day.dat'))).equals(large)).toBe(true);
    expect(transport.place).not.toContain('Tr0ub4dor');
  });

  test('a name that exists is overwritten only when that is asked for', async () => {
    const transport = await transportTo(fresh());
    const draft = await draftOf(transport, 'a.txt', 'ours');
    await transport.write('a.txt', bytesOf('an earlier, longer one'));
    await transport.write('a.txt', bytesOf('theirs'));
    expect(await transport.publish(draft)).toBe(false);
    expect([await textOf(transport, 'a.txt'), await transport.survives(draft)]).toEqual(['theirs', true]);
    expect(await transport.publish(draft, { replace: true })).toBe(true);
    expect([await textOf(transport, 'a.txt'), await namesIn(transport)]).toEqual(['ours', ['a.txt']]);
  });

  test('a draft that has gone cannot be published, and harms nothing', async () => {
    const transport = await transportTo(fresh());
    const draft = await draftOf(transport, 'a.txt', 'ours');
    await transport.discard(draft);
    await transport.discard(draft);
    expect(await transport.survives(draft)).toBe(false);
    expect(await failureOf(transport.publish(draft))).toMatch(/^outside: Cannot publish a.txt in /);
    await transport.write('a.txt', bytesOf('theirs'));
    expect(await failureOf(transport.publish(draft, { replace: true }))).toMatch(/^outside: /);
    expect([await textOf(transport, 'a.txt'), await namesIn(transport)]).toEqual(['theirs', ['a.txt']]);
  });

  test('a move makes its folder, keeps the file as it was, and overwrites nothing', async () => {
    const settings = fresh();
    const transport = await transportTo(settings);
    await transport.write('a', bytesOf('first'));
    await transport.write('b', bytesOf('second'));
    const before = await transport.stat('a');
    expect(await transport.move('a', { name: 'b' })).toBe(false);
    expect(await transport.move('a', { name: 'c' })).toBe(true);
    const modified = kind === 'S3' ? expect.any(String) : before!.modified;
    expect(await transport.stat('c')).toEqual({ ...before, name: 'c', modified });
    expect(await transport.move('c', { folder: 'done/2027', name: 'x' })).toBe(true);
    expect(await transport.move('b', { folder: 'done/2027', name: 'x' })).toBe(false);
    expect(await failureOf(transport.move('gone', { name: 'y' }))).toMatch(/^outside: Cannot move gone to y in /);
    expect([await namesIn(transport), await transport.stat('done')]).toEqual([['b'], null]);
    expect(await textOf(await transportTo({ ...settings, url: `${settings.url}/done/2027` }), 'x')).toBe('first');
    await transport.remove('b');
    await transport.remove('b');
    expect(await failureOf(textOf(transport, 'b'))).toMatch(/^outside: Cannot read b from .*no such file/);
  });

  test('odd names and empty files are kept exactly, by calls made at once', async () => {
    const transport = await transportTo(fresh());
    const names = ['-la', '.hidden', '~home', 'café + 100%.txt', 'a*[1]?;b=c'];
    await Promise.all(names.map(async (name, at) => transport.publish(await draftOf(transport, name, 'x'.repeat(at)))));
    expect(await namesIn(transport)).toEqual([...names].sort());
    const seen = names.map(async (name) => [(await transport.stat(name))?.size, await textOf(transport, name)]);
    expect(await Promise.all(seen)).toEqual(names.map((_, at) => [at, 'x'.repeat(at)]));
  });

  test('a name cannot steer a path or a command', async () => {
    const transport = await transportTo(fresh());
    for (const name of ['../x', 'a\\b', '..', '', 'a\r\nDELE b']) {
      const calls = [
        transport.stat(name),
        textOf(transport, name),
        transport.write(name, bytesOf('')),
        transport.upload('a', name, bytesOf('')),
        transport.publish({ name, handle: 'a' }),
        transport.move('a', { name }),
        transport.remove(name),
      ];
      for (const failure of await Promise.all(calls.map(failureOf))) expect(failure).toMatch(/^refused: .*file's name/);
    }
  });

  test('a listing past the limit is refused, naming the setting', async () => {
    const settings = fresh();
    const transport = await transportTo({ ...settings, max_files: 3 });
    for (const name of 'abc') await transport.write(name, bytesOf(name));
    expect(await namesIn(transport)).toEqual(['a', 'b', 'c']);
    await transport.write('d', bytesOf('d'));
    expect(await failureOf(transport.list())).toMatch(/^outside: .*more entries than `max_files`, which is 3/);
    expect(await textOf(transport, 'd')).toBe('d');
  });

  test('a source that fails mid-upload publishes nothing, and a read may be left half way', async () => {
    const transport = await transportTo(fresh());
    const damaged = interrupted(() => {
      throw new Failure('outside', 'the source is damaged');
    });
    expect(await failureOf(transport.upload('a', 'a.tmp', damaged))).toBe('outside: the source is damaged');
    expect(await transport.stat('a')).toBeNull();
    await transport.publish(await draftOf(transport, 'a', large));
    for await (const _ of transport.read('a')) break;
    expect((await transport.stat('a'))?.size).toBe(large.length);
  });

  if (!isRemote) return;

  test('a connection cut mid-upload is tried again from the first byte, but never under the final name', async () => {
    const { proxy, transport } = await behindProxy({ retries: 1 });
    const draft = await transport.upload('a', 'a.tmp', interrupted(proxy.cut, 1));
    await transport.publish(draft);
    expect((await whole(transport.read('a'))).equals(large)).toBe(true);
    let readings = 0;
    const cutOnce = interrupted(() => {
      readings++;
      proxy.watch(() => 'cut');
      proxy.cut();
    });
    expect(await failureOf(transport.write('b', cutOnce))).toMatch(/^outside: Cannot write b to /);
    expect(await failureOf(draftOf(transport, 'c', large))).toMatch(/^outside: Cannot upload c to /);
    proxy.mend();
    expect([readings, await transport.stat('c')]).toEqual([1, null]);
  });

  test('a server that goes silent times out, and a lost connection is made again unnoticed', async () => {
    const { proxy, transport } = await behindProxy({ retries: 0 });
    const draft = await draftOf(transport, 'a', 'text');
    proxy.cut();
    expect(await transport.publish(draft)).toBe(true);
    proxy.cut();
    expect(await namesIn(transport)).toEqual(['a']);
    proxy.stall(true);
    const hasty = await transportTo({ ...proxy.settings, retries: 0, timeout: '100 milliseconds' });
    expect(await failureOf(hasty.list())).toMatch(/^outside: Cannot list .*timed out after 0.1 seconds.*\n.*`timeout`/);
  });

  test('a server that is down is a fault outside, until it is back', async () => {
    const transport = await transportTo(fresh());
    await transport.write('a', bytesOf('text'));
    await server.stop();
    const failure = await failureOf(transport.list());
    await server.start();
    expect(failure).toMatch(/^outside: Cannot list .*127\.0\.0\.1.*: the connection was refused\nCheck /);
    expect(failure).not.toContain(PASSWORD);
    expect(await textOf(transport, 'a')).toBe('text');
  });

  // The proxy cannot follow a data connection whose port it cannot read.
  if (/FTPS|no SIZE/.test(kind)) return;

  test('a download that is cut short is an error', async () => {
    const { proxy, transport } = await behindProxy();
    await transport.write('a', bytesOf(large));
    for (const verdict of ['cut', 'end'] as const) {
      let passed = 0;
      proxy.watch((bytes, direction) => {
        const wasUnder = passed < 1_000_000;
        if (direction === 'down') passed += bytes.length;
        return wasUnder && passed >= 1_000_000 ? verdict : undefined;
      });
      expect(await failureOf(whole(transport.read('a')))).toMatch(/^outside: Cannot read a from /);
    }
    expect((await whole(transport.read('a'))).equals(large)).toBe(true);
  });
});
