import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import files from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { addressOf } from '../../src/transport/address.ts';
import { entryOf } from '../../src/transport/ftp/listing.ts';
import { freshFolder } from '../support/stores.ts';
import { bytesOf, draftOf, failureOf, namesIn, textOf, transportTo } from './support.ts';

// No real kill can be aimed between two system calls, and no disk here lacks links.
function replace(call: 'link' | 'unlink' | 'rename', standIn: () => Promise<never>) {
  const spy = vi.spyOn(files, call).mockImplementation(standIn);
  syncBuiltinESMExports();
  return spy;
}

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

const withoutLinks = () => replace('link', () => Promise.reject(Object.assign(new Error(), { code: 'EPERM' })));

/** Starts the work, and never lets it past that call. */
const dying = (call, work: () => Promise<unknown>) =>
  new Promise<void>((died, failed) => {
    const spy = replace(call, () => {
      spy.mockRestore();
      syncBuiltinESMExports();
      died();
      return new Promise(() => {});
    });
    work().then(() => failed(new Error(`It never came to ${call}.`)), failed);
  });

async function setUp() {
  const folder = freshFolder();
  return { folder, transport: await transportTo({ url: folder }) };
}

describe('a folder', () => {
  test.each([true, false])('lets one of many rivals take a name (links: %s)', async (hasLinks) => {
    if (!hasLinks) withoutLinks();
    const { folder, transport } = await setUp();
    const drafts = await Promise.all(
      [...'abcdefgh'].map((text) => transport.upload('day', `${text}.tmp`, bytesOf(text))),
    );
    const won = await Promise.all(drafts.map((draft) => transport.publish(draft)));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect([await textOf(transport, 'day'), readdirSync(folder).length]).toEqual(['abcdefgh'[won.indexOf(true)], 8]);
  });

  test('a crash after the link leaves no draft to send again, even once the partner has taken the file', async () => {
    const { folder, transport } = await setUp();
    const draft = await draftOf(transport, 'day', 'text');
    await dying('unlink', () => transport.publish(draft));
    expect(readFileSync(join(folder, 'day.tmp'), 'utf8')).toBe('text');
    rmSync(join(folder, 'day'));
    expect([await transport.survives(draft), readdirSync(folder)]).toEqual([false, []]);
  });

  test.each(['link', 'rename'])('a crash before the %s leaves a draft that can be published', async (step) => {
    if (step === 'rename') withoutLinks();
    const { folder, transport } = await setUp();
    const draft = await draftOf(transport, 'day', 'text');
    await dying(step, () => transport.publish(draft));
    expect([await transport.survives(draft), await transport.publish(draft)]).toEqual([true, true]);
    expect([await textOf(transport, 'day'), readdirSync(folder)]).toEqual(['text', ['day']]);
  });

  test('a move that a crash interrupted is finished by the next', async () => {
    const { folder, transport } = await setUp();
    writeFileSync(join(folder, 'day'), 'text');
    const move = () => transport.move('day', { folder: 'done', name: 'day' });
    await dying('unlink', move);
    expect([await move(), readdirSync(folder, { recursive: true }).sort()]).toEqual([true, ['done', 'done/day']]);
  });

  test('links, pipes and folders are not files, and nothing is read or written through them', async () => {
    const { folder, transport } = await setUp();
    const secret = join(freshFolder(), 'secret');
    writeFileSync(secret, 'private');
    for (const name of ['link', 'day.tmp']) symlinkSync(secret, join(folder, name));
    mkdirSync(join(folder, 'folder'));
    execFileSync('mkfifo', [join(folder, 'pipe')]);
    writeFileSync(Buffer.from(`${folder}/caf\xe9`, 'latin1'), '');
    expect(await namesIn(transport)).toEqual(['caf\ufffd']);
    for (const name of ['link', 'pipe', 'folder']) {
      expect(await transport.stat(name)).toBeNull();
      expect(await failureOf(textOf(transport, name))).toMatch(/^outside: Cannot read/);
    }
    expect(await transport.publish({ ...(await draftOf(transport, 'day', 'ours')), name: 'link' })).toBe(false);
    expect(readFileSync(secret, 'utf8')).toBe('private');
  });

  test('is made inside the workspace, and never outside it', async () => {
    const workspace = join(freshFolder(), 'workspace');
    expect(await (await transportTo({ url: 'exchange/in' }, workspace)).list()).toEqual([]);
    const share = await transportTo({ url: '../workspace-share' }, workspace);
    const calls = [share.list(), share.stat('a'), draftOf(share, 'a', ''), share.survives({ name: 'a', handle: 'b' })];
    for (const failure of await Promise.all(calls.map(failureOf)))
      expect(failure).toMatch(/^outside: Cannot .*workspace-share: there is no such folder\nMake it, or mount/);
    expect([existsSync(join(workspace, 'exchange/in')), existsSync(`${workspace}-share`)]).toEqual([true, false]);
  });
});

describe('a URL', () => {
  test.each([
    ['ftp://u:s3cr@t@h:2121/in/', { host: 'h', port: 2121, path: 'in', user: 'u', password: 's3cr@t' }],
    ['FTPS://u:s3/c#r?t%@h//srv/a%20b', { scheme: 'ftps', host: 'h', path: '/srv/a b', password: 's3/c#r?t%' }],
    ['sftp://me@corp:s3%2F%40@[::1]:22', { host: '::1', path: '', user: 'me@corp', password: 's3/@' }],
    ['file:///srv/a%20b/', { scheme: 'file', path: '/srv/a b' }],
    ['in box', { scheme: 'file', path: '/work/in box' }],
  ])('%s is read', (url, address) => expect(addressOf(url, '/work')).toMatchObject(address));

  test.each([
    'ftp:/u:s3cret@h',
    'u:s3cret@h/in',
    'fpt://u:s3cret@h',
    'ftp://u:s3cret/in',
    'ftp://u:s3cret@h:99999',
    'ftp://u:s3cret@h/in@other',
    'ftp://h/in?password=s3cret',
    'ftp://u:s3cret@h/a%0D%0ADELE%20b',
    'file://u:s3cret@h/in',
  ])('%s is refused, and not repeated', async (url) => {
    const failure = await failureOf(transportTo({ url }));
    expect(failure).toMatch(/^usage: `url` /);
    expect(failure).not.toContain('s3cret');
  });
});

test.each([
  ['-rw-r--r--    1 0        ftp          2027 Jan 02 12:00 a 5 Feb 03 2020 b', ['a 5 Feb 03 2020 b', 2027]],
  ['-rw-r--r--.   1 owner         12 Dec  9  2025  led by a space', [' led by a space', 12]],
  ['-rw-r--r-- 1 owner group 7 Okt 12 09:30 bericht', ['bericht', 7]],
  ['01-02-27  03:15PM            1,204 day one.txt', ['day one.txt', 1204]],
  ['2027-01-02 15:15       <DIR>          done', null],
  ['Type=File;Size=5;Modify=20270102120000.123; a; b', ['a; b', 5]],
  ['type=OS.unix=slink:/etc;size=4; link', null],
])('the listing line %j is read', (line, expected) => {
  const entry = entryOf(line);
  expect(entry && [entry.name, entry.size]).toEqual(expected);
});
