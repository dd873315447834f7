// The archive's places and `doctor`, through a workspace.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer as createHttpServer, request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { ListObjectsV2Command, PutObjectCommand } from '@aws-sdk/client-s3';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { archiveOf } from '../../src/operations/premises/archive.ts';
import { openEndpoint } from '../../src/operations/premises/endpoints.ts';
import { freePort } from '../support/postgres.ts';
import { makeCertificate, startFtp } from '../support/servers/ftp.ts';
import { BUCKET, startMinio } from '../support/servers/minio.ts';
import { startProxy } from '../support/servers/proxy.ts';
import { PASSWORD } from '../support/servers/server.ts';
import { startSshd } from '../support/servers/sshd.ts';
import { freshFolder } from '../support/stores.ts';
import { folderWith, root, waybill } from '../support/waybill.ts';
import { bareWorkspace, workspaceWith } from '../support/workspace.ts';
import { bytesOf, closing, draftOf, failureOf, namesIn, noise, textOf, transportTo, whole } from './support.ts';

let minio: Awaited<ReturnType<typeof startMinio>>;
beforeAll(async () => {
  minio = await startMinio();
});
afterAll(() => minio.close());

const inBucket = (prefix: string, settings = minio.settings) => ({ ...settings, url: minio.url + prefix });
const keysUnder = async (Prefix: string) =>
  (await minio.client.send(new ListObjectsV2Command({ Bucket: BUCKET, Prefix }))).Contents?.map(({ Key }) => Key) ?? [];

const layout = 'format: delimited\nheader: true\nrecords:\n  row:\n    - { name: code }\n';
const collecting = (receive: object) =>
  JSON.stringify({ layout: 'codes', receive: { match: '*.csv', ...receive }, load: [{ from: 'row', into: 'code' }] });

describe('S3', () => {
  test('a listing is read past its first page', async () => {
    const names = Array.from({ length: 1001 }, (_, at) => `${1000 + at}`);
    const put = (name) => minio.client.send(new PutObjectCommand({ Bucket: BUCKET, Key: `many/${name}`, Body: 'x' }));
    for (let at = 0; at < names.length; at += 50) await Promise.all(names.slice(at, at + 50).map(put));
    expect(await namesIn(await transportTo(inBucket('many')))).toEqual(names);
  });

  test('the server itself settles a race for a name', async () => {
    const transport = await transportTo(inBucket('race'));
    const drafts = await Promise.all([...'abcd'].map((text) => draftOf(transport, 'day', text)));
    const won = await Promise.all(drafts.map((draft) => transport.publish(draft)));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await textOf(transport, 'day')).toBe('abcd'[won.indexOf(true)]);
  });

  test('a completion that meets a conflict, or fails under status 200, publishes nothing and loses no source', async () => {
    let failing: [status: number, code: string] | undefined;
    const front = createHttpServer((asked, answer) => {
      const { method, url: path, headers } = asked;
      if (failing && method === 'POST' && headers['if-none-match'] === '*') {
        asked.resume();
        return answer.writeHead(failing[0]).end(`<Error><Code>${failing[1]}</Code><Message>Not now</Message></Error>`);
      }
      const onward = request({ host: '127.0.0.1', port: minio.port, method, path, headers }, (reply) =>
        reply.pipe(answer.writeHead(reply.statusCode!, reply.headers)),
      );
      asked.pipe(onward);
    });
    await once(front.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void front.close());
    const transport = await transportTo({
      ...inBucket('conflict'),
      server: `http://127.0.0.1:${front.address().port}`,
    });
    await transport.write('source', bytesOf('text'));
    failing = [409, 'ConditionalRequestConflict'];
    expect(await transport.publish(await draftOf(transport, 'day', 'ours'))).toBe(false);
    expect(await transport.move('source', { name: 'moved' })).toBe(false);
    failing = [200, 'InternalError'];
    expect(await failureOf(transport.publish(await draftOf(transport, 'day', 'ours')))).toContain('Not now');
    expect(await namesIn(transport)).toEqual(['source']);
    failing = undefined;
    expect(await transport.publish(await draftOf(transport, 'day', 'ours'))).toBe(true);
  });

  test('a move that was cut after its copy is finished by the next, even of an empty file', async () => {
    const proxy = await closing(startProxy(minio));
    const transport = await transportTo(inBucket('cut', proxy.settings));
    await transport.write('a é+', bytesOf(''));
    proxy.watch((bytes) => (bytes.includes('DELETE /') ? 'cut' : undefined));
    await failureOf(transport.move('a é+', { name: 'b' }));
    proxy.mend();
    expect(await namesIn(transport)).toEqual(['a é+', 'b']);
    expect([await transport.move('a é+', { name: 'b' }), await namesIn(transport)]).toEqual([true, ['b']]);
  });

  test('a server with its own certificate is refused until `ca` names it', async () => {
    const [key, ca] = ['key', 'ca'].map((name) => join(freshFolder(), name));
    makeCertificate(key!, ca!);
    const front = createServer({ key: readFileSync(key!), cert: readFileSync(ca!) }, (socket) =>
      pipeline(socket, connect(minio.port, '127.0.0.1'), socket, () => {}),
    );
    await once(front.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void front.close());
    const settings = { ...inBucket('tls'), server: `https://127.0.0.1:${front.address().port}` };
    expect(await failureOf((await transportTo(settings)).list())).toMatch(/not trusted.*`ca: server.pem`/s);
    expect(await (await transportTo({ ...settings, ca })).list()).toEqual([]);
  });

  test('a wrong key or bucket is named', async () => {
    const refused = await transportTo({ ...minio.settings, secret_key: 'not the secret' });
    expect(await failureOf(refused.list())).toMatch(/^outside: .*login was refused.*\nCheck `access_key`/);
    const absent = await transportTo({ ...minio.settings, url: 's3://absent' });
    for (const call of [() => absent.list(), () => absent.stat('a'), () => absent.survives({ name: 'a', handle: 'b' })])
      expect(await failureOf(call())).toContain('there is no such bucket');
  });
});

describe('the archive', () => {
  test('in a bucket, fetches only what a range needs, and keeps bundles', async () => {
    const proxy = await closing(startProxy(minio));
    const { inContext, directory } = await bareWorkspace('duckdb', {
      'waybill.yaml': JSON.stringify({ archive: inBucket('kept', proxy.settings) }),
    });
    const open = () => inContext({}, async ({ workspace }) => archiveOf(workspace));
    const [archive, bytes] = [await open(), noise(12_000_000)];
    const { hash } = await archive.put({ name: 'day', open: bytesOf(bytes) });
    expect(await keysUnder('kept/')).toEqual([`kept/${hash.slice(0, 2)}/${hash}.wba`]);
    expect(readdirSync(join(directory, '.waybill'), { recursive: true })).toEqual(['staging']);
    let [fetched, requests] = [0, 0];
    proxy.watch((piece, direction) => {
      if (direction === 'down') fetched += piece.length;
      else if (piece.includes('GET /')) requests++;
    });
    expect(await whole(archive.read(hash, { start: 7_000_000, end: 7_000_100 }))).toEqual(
      bytes.subarray(7e6, 7_000_100),
    );
    expect([requests, fetched < 1_500_000]).toEqual([3, true]);
    expect((await whole(archive.read(hash))).equals(bytes)).toBe(true);
    expect(requests - 3).toBeLessThan(8);

    const small = await archive.putMany(Array.from({ length: 20 }, (_, at) => Buffer.from(`file ${at}`)));
    const afresh = await open();
    expect((await whole(afresh.read(small[7]!.hash))).toString()).toBe('file 7');
    expect([await afresh.has(hash), await afresh.has('0'.repeat(64))]).toEqual([true, false]);
  });

  test('on a share that is not mounted stops a load, and takes the file once it is', async () => {
    const share = join(freshFolder(), 'share');
    const { loadOne, statuses } = await workspaceWith('duckdb', {
      'waybill.yaml': JSON.stringify({ archive: share, endpoints: { inbox: 'inbox' } }),
      'layouts/codes.yaml': layout,
      'interfaces/codes.yaml': collecting({ from: 'inbox' }),
    });
    expect(await failureOf(loadOne('codes', 'a.csv', 'code\nA\n'))).toMatch(
      /^outside: Cannot use the archive .*mount/s,
    );
    mkdirSync(share);
    await loadOne('codes', 'a.csv', 'code\nA\n');
    expect(await statuses()).toEqual(['accepted']);
    expect(readdirSync(share, { recursive: true }).filter((name) => name.endsWith('.wba'))).toHaveLength(1);
  });
});

describe('doctor', () => {
  test('tries all that the interfaces need, goes on past faults, leaves nothing behind, and shows no password', async () => {
    const [ftp, box, sshd] = await Promise.all([startFtp(), startFtp('no-rename'), startSshd()].map(closing));
    const endpoints = {
      ftp: '${FTP_URL}',
      box: box.settings,
      sftp: sshd.settings,
      bucket: inBucket('doctor/in'),
      down: { url: ftp.url.replace(`:${ftp.port}`, `:${await freePort()}`), retries: 0 },
      unset: '${NO_SUCH_URL}',
    };
    const moving = (from) => [`interfaces/${from}.yaml`, collecting({ from, accepted: { move: 'done' } })];
    const cwd = folderWith({
      'waybill.yaml': JSON.stringify({ archive: inBucket('doctor/archive'), endpoints }),
      'layouts/codes.yaml': layout,
      'interfaces/broken.yaml': 'layout: absent\n',
      ...Object.fromEntries(['ftp', 'box', 'sftp', 'bucket', 'misspelt'].map(moving)),
    });
    const { status, stdout, stderr, json } = waybill(['doctor', '--json'], { cwd, env: { FTP_URL: ftp.url } });
    const found = json().checks.map(({ name, passed, problems }) => [name, problems[0]?.message ?? passed.join(', ')]);
    const all = 'connect, list (0 files), write, move to done, remove';
    expect(Object.fromEntries(found)).toEqual({
      store: 'connect, read, write',
      archive: 'write, read, remove',
      ftp: all,
      sftp: all,
      bucket: all,
      box: expect.stringMatching(/^Cannot move .*550.*\n.*`leave`/),
      down: expect.stringContaining('the connection was refused'),
      unset: 'waybill.yaml: endpoints.unset: the environment variable NO_SUCH_URL is not set',
      misspelt: expect.stringContaining('no endpoint named `misspelt`'),
      broken: expect.stringContaining('broken.yaml:1'),
    });
    expect([status, stderr]).toEqual([3, '']);
    expect(stdout).not.toContain(PASSWORD.slice(0, 9));
    const left = [ftp, box, sshd].flatMap(({ folder }) => readdirSync(folder, { recursive: true }));
    expect([left.filter((name) => name !== 'done'), await keysUnder('doctor/')]).toEqual([[], []]);
  });

  test('tries a delivery as the endpoint makes one, on either store', async () => {
    const box = await closing(startFtp('no-rename'));
    const acknowledge = { layout: 'ack', to: 'box', records: { row: { set: { status: 'file.status' } } } };
    const { run, write } = await workspaceWith('postgres', {
      'layouts/codes.yaml': layout,
      'layouts/ack.yaml': 'format: delimited\nname: "{answered}.ack"\nrecords:\n  row:\n    - { name: status }\n',
      'interfaces/codes.yaml': JSON.stringify({ ...JSON.parse(collecting({ from: 'box' })), acknowledge }),
    });
    const doctor = (publish) => {
      write('waybill.yaml', JSON.stringify({ endpoints: { box: { ...box.settings, publish } } }));
      return run('doctor');
    };
    const refused = await doctor('rename');
    expect([refused.outcome, refused.checks[2].problems[0].message]).toEqual([
      'outside',
      expect.stringContaining('`publish: direct`'),
    ]);
    const direct = await doctor('direct');
    expect([direct.outcome, direct.checks[2].passed.slice(2), readdirSync(box.folder)]).toEqual([
      'well',
      ['write', 'remove'],
      [],
    ]);
  });

  test('a mistake beside a password in waybill.yaml does not show it', async () => {
    const { inContext, write } = await workspaceWith('duckdb');
    for (const entry of [
      '{ url: x, password: s3cret, retries: many }',
      '{ url: x, pasword: s3cret }',
      '{ url: x, secret_key: 53033 }',
    ]) {
      write('waybill.yaml', `endpoints:\n  a: ${entry}\n`);
      const error = await inContext({}, ({ workspace }) => openEndpoint(workspace, 'a')).catch((thrown) => thrown);
      expect(error.problems).toHaveLength(1);
      expect(JSON.stringify(error.problems)).not.toMatch(/s3cret|53033/);
    }
  });
});

test('an idle connection keeps no process alive', async () => {
  const servers = [minio, ...(await Promise.all([startFtp(), startSshd()].map(closing)))];
  const source = `import { endpointSchema } from './src/contract/endpoint.ts';
    import { openTransport } from './src/transport/open.ts';
    for (const settings of JSON.parse(process.env.ENDPOINTS)) {
      openTransport(endpointSchema.parse(settings), { directory: '.', secret: (text) => text })
        .then(async (transport) => console.log(await transport.stat('a'), await transport.stat('b')));
    }`;
  const { buildSync } = await import('esbuild');
  const options = { bundle: true, write: false, platform: 'node', packages: 'external' } as const;
  const input = buildSync({
    ...options,
    stdin: { contents: source, resolveDir: root },
    supported: { 'dynamic-import': false },
  }).outputFiles[0]!.text;
  const env = { ...process.env, ENDPOINTS: JSON.stringify(servers.map(({ settings }) => settings)) };
  // The limit is under the time after which an idle connection is closed anyway.
  const { status, stdout } = spawnSync(process.execPath, ['-'], {
    cwd: root,
    env,
    input,
    encoding: 'utf8',
    timeout: 19_000,
  });
  expect([status, stdout]).toEqual([0, 'null null\n'.repeat(3)]);
});
