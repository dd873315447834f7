import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openChannel } from '../../src/notify/open.ts';
import { withSecrets } from '../../src/workspace/secrets.ts';
import { feed } from '../engine/contracts.ts';
import { eventually, startService } from '../support/service.ts';
import { freshFolder, stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { daily, layout, open, REPLACING, startHttp, startSmtp } from './support.ts';

const HOSTILE = '<!channel> [a](b) $(touch pwned) &.csv';

describe.each(stores)('on %s', (kind) => {
  test('an alert and its closing go once to each channel of their routes, and its report to the partner', async () => {
    const [http, smtp] = [await startHttp(), await startSmtp()];
    const mail = `smtp: 'smtp://${smtp.host}', from: waybill@example.com`;
    const w = await workspaceWith(kind, {
      ...feed(layout, REPLACING),
      'waybill.yaml': `
channels:
  ops: { email: ops@example.com, ${mail} }
  partner: { email: partner@example.com, ${mail} }
  json: { webhook: '${http.url}/json', headers: { X-Key: sesame } }
  slack: { slack: '${http.url}/slack' }
  teams: { teams: '${http.url}/teams' }
  pager: { command: [sh, -c, 'cat >> paged; printf "%s\\n" "$WAYBILL_KIND $WAYBILL_MESSAGE" >> variables'] }
  other: { webhook: '${http.url}/other' }
alerts:
  - { to: [ops, json, pager] }
  - { to: [json, slack, teams], kinds: rejected, interfaces: feed, closing: false }
  - { to: other, kinds: missing }
  - { to: other, interfaces: another }
  - { to: partner, interfaces: feed, report: true }
heartbeat: ${http.url}/beat
environments: { test: {} }`,
    });
    await w.loadOne('feed', HOSTILE, daily('2027-03-01', 1, ['A,<b>,41111111']));
    await w.run('run', { dryRun: true });
    await w.run('run', { env: 'test' });
    expect([http.requests, smtp.mails]).toEqual([[], []]);

    const passes = await Promise.all([w.run('run'), w.run('run')]);
    expect(passes.map(({ faults }) => faults)).toEqual([[], []]);
    await w.loadOne('feed', HOSTILE, daily('2027-03-01'));
    await w.run('run');

    const told = ['raised', 'closed'].map((event) => ({ event, id: 'A1', kind: 'rejected', interface: 'feed' }));
    expect(http.bodies('/json')).toMatchObject(told);
    expect(http.requests.find(({ url }) => url === '/json').headers['x-key']).toBe('sesame');
    expect([http.bodies('/other'), http.bodies('/beat').length]).toEqual([[], 3]);
    expect(http.bodies('/slack')).toMatchObject([
      {
        mrkdwn: false,
        unfurl_media: false,
        text: expect.stringContaining('&lt;!channel&gt; [a](b) $(touch pwned) &amp;.csv'),
      },
    ]);
    expect(http.bodies('/teams').map(({ attachments }) => attachments[0].content.body[1].inlines)).toMatchObject([
      [{ type: 'TextRun', text: expect.stringContaining(HOSTILE) }],
    ]);
    const linesOf = (name) => readFileSync(join(w.directory, name), 'utf8').trimEnd().split('\n');
    expect(linesOf('paged').map((line) => JSON.parse(line))).toMatchObject(told);
    expect(linesOf('variables')[0]).toContain(`rejected File 1, ${HOSTILE}, was rejected`);
    expect(existsSync(join(w.directory, 'pwned'))).toBe(false);

    const mailsTo = (name) => smtp.mails.filter(({ to }) => to[0] === `${name}@example.com`).map(({ text }) => text);
    expect(mailsTo('ops').map((text) => /^Subject: (.*)/m.exec(text)[1])).toEqual([
      '[A1] feed rejected 2027-03-01',
      '[A1] Closed: feed rejected 2027-03-01',
    ]);
    const [report, ...more] = mailsTo('partner');
    expect(more).toEqual([]);
    expect(report).toContain('Error in line 2, column 5, detail.qty');
    expect(report).toContain('<mark>&lt;b&gt;</mark>');
    expect(report).not.toContain('41111111');
  });

  test('a channel that fails is retried with back-off and alerted, holds up no other, and gives no secret away', async () => {
    const [http, smtp] = [await startHttp(), await startSmtp()];
    const w = await workspaceWith(kind, {
      ...feed(layout, REPLACING),
      'waybill.yaml': `
channels:
  down: { webhook: '${http.url}/sesame' }
  up: { webhook: '${http.url}/up' }
  ops: { email: [a@example.com, 'B <b@example.com>'], smtp: 'smtp://${smtp.host}', from: waybill@example.com }
alerts: [{ to: [down, up] }, { to: ops, kinds: rejected, closing: false }]`,
    });
    http.answers['/sesame'] = 302;
    smtp.refused.add('b@example.com');
    const pass = (time) => w.run('run', { now: `2027-03-02T07:${time}` });
    const events = (path) => http.bodies(path).map(({ id, event }) => `${id} ${event}`);
    const tries = async () => (await w.run('alerts', { state: 'all' })).alerts[0].notices[0].attempts;
    await w.loadOne('feed', 'a', daily('2027-03-01', 1, ['A,x,']));

    const first = await pass('00:00');
    expect([first.outcome, first.faults.map(({ message }) => message).sort()]).toEqual([
      'outside',
      ['down: the server answered 302 Found', 'ops: the server refused b@example.com'],
    ]);
    smtp.refused.clear();
    await w.loadOne('feed', 'a', daily('2027-03-01'));
    await pass('00:01');
    expect(smtp.mails.map(({ to }) => to)).toEqual([['a@example.com'], ['b@example.com']]);
    const [alert] = (await w.run('alerts')).alerts;
    expect(alert).toMatchObject({
      kind: 'unreachable',
      interface: null,
      message: expect.stringContaining('channel down'),
    });
    expect(events('/up')).toEqual(expect.arrayContaining(['A1 raised', 'A1 closed', `${alert.id} raised`]));
    await pass('00:10');
    expect(await tries()).toBe(2);
    await pass('00:11');
    await pass('00:30');
    expect(await tries()).toBe(3);

    delete http.answers['/sesame'];
    await pass('09:00');
    expect(events('/sesame').filter((event) => event.startsWith('A1'))).toEqual(['A1 raised', 'A1 closed']);
    expect(await open(w)).toEqual([]);
    expect(JSON.stringify([first, await w.run('alerts', { state: 'all' })])).not.toContain('sesame');
  });
});

test('a service announces and follows up by itself, and doctor tries every channel', async () => {
  const http = await startHttp();
  const w = await workspaceWith('duckdb', {
    ...feed(layout, `${REPLACING}receive: { from: inbox, settle: 0 seconds }\nthen: { next: { to: next } }`),
    'inbox/bad': daily('2027-03-01', 1, ['A,x,']),
    'inbox/good': daily('2027-03-02'),
    'waybill.yaml': `
endpoints: { inbox: inbox }
channels:
  ops: { webhook: '${http.url}/ops' }
  next: { webhook: '${http.url}/next' }
  idle: { command: [sh] }
  absent: { command: [./absent] }
alerts: [{ to: ops }]
heartbeat: ${http.url}/beat`,
  });
  const { checks } = await w.run('doctor', { notify: true });
  const channels = checks.filter(({ kind }) => kind === 'channel');
  expect(channels.map(({ name, passed, problems }) => [name, problems[0]?.message.split('\n')[0] ?? passed])).toEqual([
    ['ops', ['connect', 'send']],
    ['next', ['connect']],
    ['idle', 'nothing is ever sent to it'],
    ['absent', 'there is no program ./absent that this user may run'],
    ['heartbeat', ['connect']],
  ]);
  await w.release();
  await startService(w.directory);
  const heard = () => http.requests.map(({ url, body }) => `${url} ${body.event ?? ''}`).sort();
  await eventually(() => expect(heard()).toEqual(['/beat ', '/next accepted', '/ops raised', '/ops test']));
});

describe('a channel', () => {
  const environment = { PASSWORD: 'p@ss/word', PATH: process.env.PATH };
  const send = (settings, directory = '.', signal = new AbortController().signal) =>
    openChannel(settings, {
      directory,
      environment,
      signal,
      secret: (text) => withSecrets(text, environment, directory),
    }).send({ subject: 'One\r\nBcc: c@example.com', text: 'Text', data: {} });
  const mail = (host, user, more = {}) =>
    send({ email: ['a@example.com'], from: 'b@example.com', smtp: `smtp://${user}:\${PASSWORD}@${host}`, ...more });

  test('sends a mail password only over TLS that it trusts, unless told otherwise', async () => {
    const plain = await startSmtp();
    await expect(mail(plain.host, 'known')).rejects.toThrow(/STARTTLS.*tls: none/);
    expect(plain.logins).toEqual([]);
    await expect(mail(plain.host, 'stranger', { tls: 'none' })).rejects.toThrow('*** is wrong');

    const [key, ca] = ['key', 'cert'].map((name) => join(freshFolder(), name));
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mail -addext';
    execFileSync('openssl', [...request.split(' '), 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', ca], {
      stdio: 'ignore',
    });
    const secure = await startSmtp({ key: readFileSync(key), cert: readFileSync(ca) });
    await expect(mail(secure.host, 'known')).rejects.toThrow(/certificate.*`ca`/);
    await mail(secure.host, 'known', { ca });
    expect(secure.logins).toEqual([{ password: 'p@ss/word', secure: true }]);
    expect(secure.mails).toEqual([{ to: ['a@example.com'], text: expect.not.stringMatching(/^Bcc/m) }]);
  });

  test('does not count a refused address as reached when the envelope spells it otherwise', async () => {
    const smtp = await startSmtp();
    smtp.refused.add('b@bücher.example');
    const email = ['a@example.com', 'b@bücher.example'];
    const sent = send({ email, from: 'c@example.com', smtp: `smtp://${smtp.host}` });
    await expect(sent).rejects.toMatchObject({ reached: ['a@example.com'] });
  });

  test('that is told to stop waits for no silent mail server and no rate limit', async () => {
    const server = createServer((socket) =>
      socket.on('error', () => {}).once('data', () => socket.end('HTTP/1.1 429 Wait\r\nRetry-After: 3000\r\n\r\n')),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const host = `127.0.0.1:${server.address().port}`;
    const stopped = async (settings, when) => {
      const stop = new AbortController();
      server.once('connection', (socket) => when(socket, () => stop.abort()));
      return send({ ...settings, timeout: '1 hour' }, '.', stop.signal);
    };
    const mailing = { email: ['a@example.com'], from: 'b@example.com', smtp: `smtp://${host}` };
    await expect(stopped(mailing, (_, stop) => stop())).rejects.toThrow(/abort/);
    await expect(stopped({ slack: `http://${host}` }, (socket, stop) => socket.on('close', stop))).rejects.toThrow(
      '429',
    );
  });

  test('gives up on a silent server, and takes a login from its URL', async () => {
    const http = await startHttp();
    http.answers['/silent'] = 'never';
    await expect(send({ webhook: `${http.url}/silent`, timeout: '50 milliseconds' })).rejects.toThrow('timed out');
    await expect(send({ slack: 'hooks/sesame' })).rejects.toThrow(/^its URL cannot be read; it must start with https/);
    await send({ webhook: http.url.replace('//', '//me:${PASSWORD}@') });
    expect(http.requests[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss/word')}`);
  });

  test('stops a slow command with all that it started, and keeps secrets out of what one says', async () => {
    const folder = freshFolder();
    const slow = { command: ['sh', '-c', 'sleep 600 & echo $! > pid; wait'], timeout: '1 second' };
    await expect(send(slow, folder)).rejects.toThrow('sh was stopped after 1 s');
    const pid = readFileSync(join(folder, 'pid'), 'utf8').trim();
    await eventually(() => expect(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString()).toMatch(/^Z|^$/));
    const talkative = { command: ['sh', '-c', 'echo "no $1" >&2; exit 7', '-', '${PASSWORD}'] };
    await expect(send(talkative)).rejects.toThrow('sh exited with 7: no ***');
    await expect(send({ command: ['no-such-program'] })).rejects.toThrow('no-such-program cannot be started');
  });
});

test('a chat message waits out a rate limit, and a card of many lines stays within the size that Teams takes', async () => {
  const http = await startHttp();
  http.answers['/teams'] = [429];
  const surroundings = { directory: '.', environment: {}, signal: new AbortController().signal, secret: String };
  await openChannel({ teams: `${http.url}/teams` }, surroundings).send({
    subject: 's',
    text: 'a\n'.repeat(2000),
    data: {},
  });
  expect(http.bodies('/teams').map((body) => JSON.stringify(body).length < 28_000)).toEqual([true]);
});
