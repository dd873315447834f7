// Trust, logins, and the habits of particular servers.
import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeCertificate, startFtp, startVsftpd } from '../support/servers/ftp.ts';
import { startOddSftp } from '../support/servers/odd-sftp.ts';
import { startProxy } from '../support/servers/proxy.ts';
import { PASSWORD, USER } from '../support/servers/server.ts';
import { fingerprintIn, PASSPHRASE, startSshd } from '../support/servers/sshd.ts';
import { freshFolder } from '../support/stores.ts';
import { bytesOf, closing, draftOf, failureOf, namesIn, noise, textOf, transportTo, whole } from './support.ts';

const listing = async (settings: object) => namesIn(await transportTo(settings));

describe('FTP', () => {
  test('a listing in an unknown style is an error, and never "no files"', async () => {
    const server = await closing(startFtp('unknown-style'));
    writeFileSync(join(server.folder, 'DAY.DAT'), 'text');
    expect(await failureOf(listing(server.settings))).toMatch(/^outside: Cannot list .*unknown style: DAY.DAT;1 /);
  });

  test('a server with no MLSD that answers `LIST -a` with nothing shows its files, and no odd ones', async () => {
    const server = await closing(startFtp('empty-list-a'));
    const transport = await transportTo(server.settings);
    expect(await transport.list()).toEqual([]);
    for (const name of ['day.dat', 'a\nb', '..\\up']) writeFileSync(join(server.folder, name), 'text');
    symlinkSync('day.dat', join(server.folder, 'link'));
    expect(await transport.list()).toEqual([
      { name: 'day.dat', size: 4, modified: expect.any(String), precise: false },
    ]);
  });

  test('a refused login is tried once, and a password that the server repeats is not shown', async () => {
    const server = await closing(startFtp('echo'));
    const transport = await transportTo({ url: `ftp://${USER}:${PASSWORD}@127.0.0.1:${server.port}` });
    for (const call of [transport.list(), transport.stat('a')])
      expect(await failureOf(call)).toMatch(
        /^outside: .*login was refused: .*"530 The password \*\*\* is wrong."\nCheck/,
      );
    expect(server.commands().filter((line) => line.startsWith('PASS'))).toEqual([`PASS ${PASSWORD}`]);
  });

  test('a publication whose reply is lost is not repeated, and a listing is', async () => {
    const server = await closing(startFtp());
    const proxy = await closing(startProxy(server));
    const transport = await transportTo({ ...proxy.settings, retries: 3 });
    const draft = await draftOf(transport, 'a', 'text');
    proxy.watch((bytes) => (bytes.includes('250 Renaming ok') ? 'cut' : undefined));
    expect(await failureOf(transport.publish(draft))).toMatch(/^outside: Cannot publish a .*connection was lost/);
    expect([await transport.survives(draft), await namesIn(transport)]).toEqual([false, ['a']]);
    expect(server.commands().filter((line) => line.startsWith('RNFR'))).toEqual(['RNFR a.tmp']);
    await transport.close();
    let tries = 0;
    proxy.watch((bytes) => (bytes.includes('MLSD\r\n') && ++tries ? 'cut' : undefined));
    // The second waits its turn, and is spared the same fate.
    await Promise.all([transport.list(), transport.list()].map(failureOf));
    expect(tries).toBe(4);
  });

  test('an upload that the server takes for whole when it was cut is an error, as is one that stalls', async () => {
    const proxy = await closing(startProxy(await closing(startFtp())));
    const settings = { ...proxy.settings, retries: 0 };
    proxy.watch((bytes) => (bytes.includes('payload') ? 'end' : undefined));
    expect(await failureOf(draftOf(await transportTo(settings), 'a', 'payload'))).toMatch(
      /holds 0 of the 7 bytes sent/,
    );
    proxy.watch((bytes) => (bytes.includes('payload') ? 'stall' : undefined));
    const hasty = await transportTo({ ...settings, timeout: '300 milliseconds' });
    expect(await failureOf(draftOf(hasty, 'a', 'payload'))).toMatch(/Cannot upload a .*timed out/);
  });

  test('a drop box that forbids renaming keeps its file, and the error says what to set', async () => {
    const transport = await transportTo((await closing(startFtp('no-rename'))).settings);
    await transport.write('old', bytesOf('theirs'));
    expect(await failureOf(transport.publish(await draftOf(transport, 'a', 'ours')))).toContain('`publish: direct`');
    await failureOf(transport.publish(await draftOf(transport, 'old', 'ours'), { replace: true }));
    expect(await textOf(transport, 'old')).toBe('theirs');
  });

  test('a folder that is missing, unreadable or made again is never taken for an empty one', async () => {
    const server = await closing(startVsftpd());
    const folder = join(server.folder, 'in');
    const transport = await transportTo({ url: `${server.url}in` });
    expect(await failureOf(transport.list())).toMatch(/folder cannot be entered.*\nCheck the folder in `url`/);
    mkdirSync(folder);
    expect(await transport.list()).toEqual([]);
    rmSync(folder, { recursive: true });
    mkdirSync(folder);
    writeFileSync(join(folder, 'a'), '');
    expect(await namesIn(transport)).toEqual(['a']);
    chmodSync(folder, 0o111);
    expect(await failureOf(transport.list())).toContain('failed to open directory');
    chmodSync(folder, 0o755);
  });
});

test.each([undefined, 'explicit', 'implicit'] as const)(
  "the system probes FTP's quiet control connection within 30 seconds (TLS: %s)",
  async (tls) => {
    const { settings, port } = await closing(startVsftpd(tls));
    await listing(settings);
    // Linux gives each connection's far end, its state (1 is open), and its timer (2 is keep-alive) in hundredths.
    const far = port.toString(16).padStart(4, '0');
    const row = new RegExp(`:\\w{4} 0100007F:${far} 01 \\S+ 02:(\\w+)`, 'i');
    const hundredths = () => Number.parseInt(row.exec(readFileSync('/proc/net/tcp', 'utf8'))?.[1] ?? '', 16);
    await expect.poll(hundredths).toBeLessThanOrEqual(3000);
  },
);

describe('FTPS', () => {
  test('an unknown certificate is refused, and the advice makes it trusted', async () => {
    const { url, settings, port } = await closing(startVsftpd('explicit', 'DNS:files.example'));
    const folder = freshFolder();
    const refusal = await failureOf(listing({ url }));
    expect(refusal).toMatch(/^outside: .*certificate is not trusted: self-signed.*`ca: server.pem`/s);
    execFileSync('bash', ['-c', /openssl s_client.*/.exec(refusal)![0]], { cwd: folder, stdio: 'pipe' });
    const ca = join(folder, 'server.pem');
    expect(await failureOf(listing({ url, ca }))).toMatch(/not trusted.*`server_name`/s);
    expect(await listing({ url, ca, server_name: 'files.example' })).toEqual([]);
    makeCertificate(join(folder, 'key'), ca, 'DNS:files.example');
    const other = { url, ca: readFileSync(ca, 'utf8'), server_name: 'files.example' };
    expect(await failureOf(listing(other))).toContain('not trusted');
    expect(await failureOf(listing({ ...settings, tls: 'implicit' }))).toContain('`tls: explicit`');
    expect(await failureOf(listing({ url: `ftp://127.0.0.1:${port}` }))).toContain('write ftps://');
  });

  test('a server that would not encrypt files is asked for none', async () => {
    const { settings } = await closing(
      startVsftpd('explicit', undefined, 'cmds_denied=PROT', 'force_anon_data_ssl=NO'),
    );
    expect(await failureOf(listing(settings))).toContain('offers no encryption');
  });

  test('a server with no TLS is not sent the password', async () => {
    const server = await closing(startFtp());
    expect(await failureOf(listing({ url: server.url.replace('ftp', 'ftps') }))).toContain('offers no encryption');
    expect(server.commands().join()).not.toContain('PASS');
  });
});

describe('SFTP', () => {
  test('a host key is trusted by fingerprint or known_hosts, and by nothing else', async () => {
    const { url, port, hostKeys, privateKey } = await closing(startSshd());
    const [first, second] = hostKeys.map(fingerprintIn);
    const known_hosts = join(freshFolder(), 'known_hosts');
    expect(await failureOf(listing({ url, known_hosts }))).toMatch(/^outside: .*host key is not known/);
    const changed = await failureOf(listing({ url, host_key: fingerprintIn(privateKey) }));
    expect(changed).toMatch(/^outside: .*host key is not the one in `host_key`/);
    expect(changed.split('\n').at(-1)).toBe(`  host_key: ${first}`);
    expect(await listing({ url, host_key: [fingerprintIn(privateKey), second] })).toEqual([]);

    const key = readFileSync(hostKeys[1]!, 'utf8');
    const withHosts = (text: string) => {
      writeFileSync(known_hosts, text);
      return listing({ url, known_hosts });
    };
    expect(await failureOf(withHosts(`127.0.0.1 ${key}`))).toContain('not known');
    expect(await failureOf(withHosts(`*,![127.0.0.1]:${port} ${key}`))).toContain('not known');
    expect(await failureOf(withHosts(`* ${key}@revoked * ${key}`))).toContain('not known');
    expect(await withHosts(`other,[127.0.0.?]:${port} ${key}`)).toEqual([]);
    writeFileSync(known_hosts, `[127.0.0.1]:${port} ${key}`);
    execFileSync('ssh-keygen', ['-H', '-f', known_hosts], { stdio: 'pipe' });
    expect(await listing({ url, known_hosts })).toEqual([]);
  });

  test('a key logs in with its passphrase, and each wrong setting is named', async () => {
    const { settings, port, privateKey, folder } = await closing(startSshd());
    writeFileSync(join(folder, 'a'), '');
    const bare = { ...settings, url: `sftp://${USER}@127.0.0.1:${port}/~/` };
    const keyed = { ...bare, private_key: privateKey, passphrase: PASSPHRASE };
    expect(await listing(keyed)).toEqual(['a']);
    expect(await listing({ ...keyed, private_key: readFileSync(privateKey, 'utf8') })).toEqual(['a']);
    const wrong = [
      [bare, 'usage: SFTP needs `password` or `private_key`'],
      [{ ...keyed, passphrase: 'wrong' }, 'usage: `passphrase` does not open'],
      [{ ...keyed, passphrase: undefined }, 'usage: `private_key` needs its `passphrase`'],
      [{ ...keyed, private_key: `${privateKey}.pub` }, 'usage: `private_key` is a public key'],
      [{ ...keyed, host_key: 'yes' }, 'usage: `host_key` is SHA256:'],
      [{ ...bare, password: 'not it' }, 'the login was refused\nCheck'],
      [{ ...keyed, url: `${bare.url}nowhere` }, 'there is no such folder\nCheck'],
    ] as const;
    for (const [given, said] of wrong) expect(await failureOf(listing(given))).toContain(said);
    expect([existsSync(join(folder, 'nowhere')), readdirSync(folder)]).toEqual([false, ['a']]);
  });

  test('a connection that is lost while another host key is tried is not blamed on the key', async () => {
    const sshd = await closing(startSshd());
    const proxy = await closing(startProxy(sshd));
    let greetings = 0;
    proxy.watch((bytes) => (bytes.includes('SSH-2.0-OpenSSH') && ++greetings === 2 ? 'cut' : undefined));
    expect(await listing({ ...proxy.settings, host_key: fingerprintIn(sshd.hostKeys[1]!) })).toEqual([]);
    expect(greetings).toBe(4);
  });

  test('a server that wants the password and then a key gets both, and the key may be PKCS #8', async () => {
    const { settings, privateKey } = await closing(startSshd('AuthenticationMethods password,publickey'));
    expect(await listing({ ...settings, private_key: privateKey, passphrase: PASSPHRASE })).toEqual([]);
    const pairs = [
      generateKeyPairSync('ec', { namedCurve: 'P-256' }),
      generateKeyPairSync('rsa', { modulusLength: 2048 }),
    ];
    for (const pair of pairs) {
      const private_key = join(freshFolder(), 'key');
      const pem = pair.privateKey.export({
        type: 'pkcs8',
        format: 'pem',
        cipher: 'aes-128-cbc',
        passphrase: PASSPHRASE,
      });
      writeFileSync(private_key, pem, { mode: 0o600 });
      appendFileSync(`${privateKey}.pub`, execFileSync('ssh-keygen', ['-y', '-P', PASSPHRASE, '-f', private_key]));
      expect(await listing({ ...settings, private_key, passphrase: PASSPHRASE })).toEqual([]);
      expect(await failureOf(listing({ ...settings, private_key }))).toContain('needs its `passphrase`');
    }
  });

  test.each([
    ['prompt', 'after the password it asked "New password:"'],
    ['request', 'the password has expired'],
  ] as const)('a %s for a new password is a refused login', async (expired, said) => {
    const { settings } = await closing(startOddSftp({ expired }));
    expect(await failureOf(listing({ ...settings, timeout: '5 seconds', retries: 0 }))).toContain(`refused: ${said}`);
  });

  test('a server that never answers a listing times out', async () => {
    const { settings } = await closing(startOddSftp({ neverLists: true }));
    const failure = await failureOf(listing({ ...settings, timeout: '500 milliseconds', retries: 0 }));
    expect(failure).toMatch(/^outside: Cannot list sftp:.*timed out after 0.5 seconds/);
  });

  test.each(['overwrites', 'refuses'] as const)('nothing is lost where a rename %s', async (rename) => {
    const { settings, files } = await closing(startOddSftp({ rename }));
    for (const name of ['../../escape', '/etc/escape', 'a\r\nb', 'a']) files.set(name, Buffer.from('theirs'));
    const transport = await transportTo(settings);
    const draft = await draftOf(transport, 'a', 'ours');
    expect([await transport.publish(draft), await transport.move('a.tmp', { name: 'a' })]).toEqual([false, false]);
    expect(await textOf(transport, 'a')).toBe('theirs');
    expect(await transport.publish(draft, { replace: true })).toBe(true);
    expect([await textOf(transport, 'a'), await namesIn(transport), files.size]).toEqual(['ours', ['a'], 4]);
  });

  test('a download goes on past a size that is too small, and fails short of one that is too large', async () => {
    const bytes = noise(100_000);
    const read = async (states: number) => {
      const { settings, files } = await closing(startOddSftp({ states }));
      files.set('a', bytes);
      return whole((await transportTo(settings)).read('a'));
    };
    for (const states of [0, 31_000, 99_999]) expect((await read(states)).equals(bytes)).toBe(true);
    expect(await failureOf(read(100_001))).toContain('stopped after 100000 of 100001 bytes');
  });

  test('a write that is answered with "end of file" has failed', async () => {
    const transport = await transportTo((await closing(startOddSftp({ losesWrites: true }))).settings);
    expect(await failureOf(draftOf(transport, 'a', 'text'))).toMatch(/Cannot upload a .*answered "End of file"/);
  });

  test('a transfer keeps many blocks under way, and a wrong password is offered once', async () => {
    const { settings, logins } = await closing(startOddSftp({ gathers: 32 }));
    const transport = await transportTo({ ...settings, timeout: '5 seconds', retries: 0 });
    const bytes = noise(32 * 31_000);
    await transport.write('a', bytesOf(bytes));
    expect((await whole(transport.read('a'))).equals(bytes)).toBe(true);
    await failureOf(listing({ ...settings, password: 'not it' }));
    expect(logins).toEqual([PASSWORD, 'not it']);
  });
});
