import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { get as getSecurely } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addToken, addUser } from '../../src/operations/access/accounts.ts';
import { Throttle } from '../../src/server/throttle.ts';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { add, serve, served } from './served.ts';

const cookieOf = ({ headers }) => ({ as: '', headers: { Cookie: headers.get('Set-Cookie').split(';')[0] } });

function travel(milliseconds) {
  onTestFinished(() => vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + milliseconds });
}

async function statusOf(request) {
  const [response] = await once(request, 'response');
  return response.resume().statusCode;
}

test("the link's token becomes a cookie that no other site can use, and changes are told as they happen", async () => {
  const space = await served('duckdb');
  const { ask, url, link, token, logged } = space;
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(link).toMatch(/\?token=[\w-]{32}$/);
  expect((await ask('GET /healthz', { as: '' })).json).toEqual({ status: 'ok' });
  expect((await ask('GET /?token=stale', { as: '' })).headers.has('Set-Cookie')).toBe(false);
  for (const line of ['GET /api/events', 'POST /api/password', `GET /api/files?token=${token}`])
    expect((await ask(line, { as: '' })).status).toBe(401);

  const entry = await ask(`GET /?token=${token}`, { as: '' });
  expect([entry.status, entry.headers.get('Location')]).toEqual([303, './']);
  expect(entry.headers.get('Set-Cookie')).toMatch(/HttpOnly; SameSite=Strict/);
  expect(entry.headers.get('Set-Cookie')).not.toContain(token);
  const session = cookieOf(entry);
  const about = await ask('GET /api/about', session);
  expect(about.json).toMatchObject({ name: 'owner', role: 'admin', via: 'link' });
  expect(about.headers.get('Content-Security-Policy')).toMatch(/default-src 'self'.*frame-ancestors 'none'/);
  expect(about.headers.get('Cache-Control')).toBe('no-store');

  const from = async (headers) =>
    (await ask('POST /api/run', { as: '', headers: { ...session.headers, ...headers } })).status;
  expect(await from({ Origin: new URL(url).origin })).toBe(200);
  for (const Origin of ['http://other.example', 'http://127.0.0.1:1', 'null']) expect(await from({ Origin })).toBe(403);
  expect(await from({ 'Sec-Fetch-Site': 'same-site' })).toBe(403);
  expect(await statusOf(get(`${url}api/about`, { headers: { ...session.headers, Host: 'other.example' } }))).toBe(421);
  expect((await ask('GET /..%2Fmain.cjs', { as: '' })).status).toBe(404);

  const events = (await fetch(`${url}api/events`, session)).body.pipeThrough(new TextDecoderStream()).getReader();
  const nextMarker = async () => /data: (.*)/.exec((await events.read()).value)?.[1] ?? nextMarker();
  const before = await nextMarker();
  await add(space, addToken, { name: 'script', role: 'viewer' });
  expect(await nextMarker()).not.toBe(before);
  await events.cancel();

  expect((await ask('GET /metrics')).text).toMatch(/waybill_store_up 1[\s\S]*route="\/api\/run",status="200"/);
  await ask('DELETE /api/session', session);
  expect((await ask('GET /api/about', session)).status).toBe(401);
  expect(JSON.stringify(logged)).not.toContain(token);
});

test.each(stores)(
  'sessions and tokens end when they expire or are removed, and no secret is stored, on %s',
  async (kind) => {
    const space = await served(kind, { 'waybill.yaml': 'server: { session: 2 hours }' });
    const { ask, run, query } = space;
    const { password } = await add(space, addUser, { name: 'Desk', role: 'operator' });
    const { token } = await add(space, addToken, { name: 'cron', role: 'viewer', expires: '1 hour' });
    await expect(add(space, addToken, { name: 'desk', role: 'admin', replace: true })).rejects.toThrow(
      /already a user/,
    );
    const signIn = (password) => ask('POST /api/session', { as: '', body: { name: 'DESK', password } });
    const status = async (credentials) => (await ask('GET /api/files', credentials)).status;
    expect((await signIn('wrong')).status).toBe(401);
    const [first, second] = [cookieOf(await signIn(password)), cookieOf(await signIn(password))];
    expect((await ask('GET /api/about', first)).json).toMatchObject({
      name: 'desk',
      role: 'operator',
      via: 'password',
    });

    const next = 'a new and longer one';
    expect((await ask('POST /api/password', { ...first, body: { password, new_password: next } })).status).toBe(200);
    expect([await status(first), await status(second), await status({ as: token })]).toEqual([200, 401, 200]);
    const stored = JSON.stringify(
      await Promise.all(['account', 'session', 'audit'].map((table) => query(`select * from waybill.${table}`))),
    );
    for (const secret of [password, next, token, first.headers.Cookie.split('=')[1]])
      expect(stored).not.toContain(secret);

    travel(3_700_000);
    expect([await status(first), await status({ as: token })]).toEqual([200, 401]);
    travel(3_700_000);
    const third = cookieOf(await signIn(next));
    expect([await status(first), await status(third)]).toEqual([401, 200]);
    await run('remove-user', { name: 'desk' });
    await add(space, addUser, { name: 'desk', role: 'admin', signOn: true });
    expect([await status(third), (await signIn('')).status]).toEqual([401, 401]);
    const { entries } = await run('audit', { action: 'sign-in', actor: 'desk' });
    expect(entries.map(({ result }) => result.split(',')[0])).toEqual([
      'refused',
      'by password',
      'by password',
      'by password',
      'refused',
    ]);

    if (kind === 'postgres') return;
    const guesses = await Promise.all(Array.from({ length: 7 }, () => signIn('a guess')));
    expect(guesses.map(({ status }) => status).sort()).toEqual([401, 401, 401, 401, 429, 429, 429]);
  },
);

test('each wrong try past the free ones doubles the wait, and a quiet hour forgets them', () => {
  const throttle = new Throttle(2);
  for (const at of [0, 0, 5000, 15_000]) throttle.admit('desk', at);
  expect(() => throttle.admit('desk', 34_000)).toThrow('wait 1 seconds');
  throttle.admit('other', 34_000);
  for (const _ of [1, 2]) throttle.admit('desk', 3_700_000);
});

test("a sign-on proxy is believed only with its secret and from its addresses, and TLS serves the user's certificate", async () => {
  const space = await workspaceWith('duckdb');
  const secret = 'shared-with-the-proxy';
  Object.assign(space.environment, { PROXY: secret });
  const start = (settings) => {
    space.write('waybill.yaml', `server: ${settings}`);
    return serve(space);
  };
  await add(space, addUser, { name: 'lead@example.com', role: 'admin', signOn: true });
  const roleAt = async ({ ask }, user, groups, proof = secret) => {
    const headers = { 'X-Forwarded-User': user, 'X-Forwarded-Groups': groups, 'X-Waybill-Proxy-Secret': proof };
    const { status, json } = await ask('GET /api/about', { as: '', headers });
    return json.role ?? status;
  };
  const proxied = await start(
    `{ link_token: false, proxy: { secret: '\${PROXY}', from: 127.0.0.0/8, groups: { ops: operator, all: viewer } } }`,
  );
  expect(proxied.link).toBe(proxied.url);
  expect(await roleAt(proxied, 'desk', 'all, ops')).toBe('operator');
  expect(await roleAt(proxied, 'Lead@example.com', 'all')).toBe('admin');
  expect(await roleAt(proxied, 'desk', 'constructor')).toBe(403);
  expect(await roleAt(proxied, 'desk', 'ops', 'a guess')).toBe(401);
  expect(await roleAt(await start('{ proxy: { from: 192.0.2.1, role: viewer } }'), 'desk', '')).toBe(401);
  expect(await roleAt(await start('{}'), 'lead@example.com', '')).toBe(401);
  await expect(start('{ proxy: { role: admin } }')).rejects.toThrow(/give `secret`, `from` or both/);

  const made =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', made.split(' '), { cwd: space.directory, stdio: 'ignore' });
  const { link } = await start('{ tls: { certificate: cert.pem, key: key.pem } }');
  const [response] = await once(getSecurely(link, { ca: readFileSync(join(space.directory, 'cert.pem')) }), 'response');
  expect(response.resume().headers['set-cookie'][0]).toContain('Secure');
  await expect(start('{ tls: { certificate: key.pem, key: key.pem } }')).rejects.toThrow(/server\.tls/);
});

test('one sign-in serves each of several workspaces under its own name', async () => {
  const [one, other] = [await served('duckdb'), await served('duckdb', { 'waybill.yaml': 'time_zone: Asia/Tokyo' })];
  const siblings = Object.entries({ one, other }).map(([name, { host }]) => ({ name, host }));
  const { ask, token } = await serve(one, { siblings });
  const entry = await ask(`GET /?token=${token}`, { as: '' });
  expect(entry.headers.get('Location')).toBe('one/');
  expect((await ask('GET /other', { as: '' })).headers.get('Location')).toBe('other/');
  expect((await ask('GET /other/api/files', { as: '' })).status).toBe(401);
  expect((await ask('GET /other/api/about', cookieOf(entry))).json).toMatchObject({
    workspace: 'other',
    time_zone: 'Asia/Tokyo',
    siblings: [{ url: '../one/' }, { url: '../other/' }],
  });
});
