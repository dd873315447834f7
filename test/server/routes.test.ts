import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commands } from '../../src/cli/commands.ts';
import { inputSchema } from '../../src/server/input.ts';
import { ownRoutes } from '../../src/server/own-routes.ts';
import { routes, withoutRoute } from '../../src/server/routes.ts';
import { needsConfining } from '../../src/store/postgres/confine.ts';
import { freshDatabase, openForTest, quickStores } from '../support/stores.ts';
import { root } from '../support/waybill.ts';
import { CARDS, cardFiles, cardText, served } from './served.ts';

const ROLES = ['viewer', 'operator', 'admin'];
const PAY = 'pf20040804001.pay';
const sample = readFileSync(join(root, 'examples/polfs-sapads/samples', PAY), 'utf8');
const mixed = cardText(['A001', '<b>Ann</b>', CARDS[0], '12.50'], ['A002', 'Bob', `${CARDS[1].slice(0, 15)}X`, '7.25']);
const files = {
  ...cardFiles,
  'actions/rename.yaml': `parameters: { ref: text, payee: text }
steps: [{ into: card_payment, key: { ref: given.ref }, set: { payee: given.payee } }]`,
  'reports/cards.yaml': `title: Cards\nparts: [{ sql: 'select ref, card, amount from card_payment' }]`,
};
const dry = { dryRun: true };

/** Who may do what, in an order in which each succeeds. Files 1 to 3 are a partial one, a whole one and a sent one. */
const WALK = [
  ['viewer', 'GET /api/about'],
  ['viewer', 'GET /api/openapi.json'],
  ['viewer', 'GET /metrics'],
  ['viewer', 'GET /api/status'],
  ['viewer', 'GET /api/days'],
  ['viewer', 'GET /api/alerts?state=all'],
  ['viewer', 'GET /api/interfaces'],
  ['viewer', 'GET /api/reconciliation?date=2027-03-01'],
  ['viewer', 'GET /api/search?text=A001'],
  ['viewer', 'GET /api/trace?table=card_payment&where=ref=A001'],
  ['viewer', 'GET /api/files'],
  ['viewer', 'GET /api/files/1'],
  ['viewer', 'GET /api/files/1/findings'],
  ['viewer', 'GET /api/files/1/lines'],
  ['viewer', 'GET /api/files/1/original'],
  ['viewer', 'GET /api/files/1/report'],
  ['viewer', 'GET /api/lint'],
  ['viewer', 'POST /api/contracts/cards/check?name=cards20270302.txt', mixed],
  ['viewer', 'GET /api/actions'],
  ['viewer', 'GET /api/reports'],
  ['viewer', 'GET /api/reports/cards'],
  ['viewer', 'GET /api/reports/cards/export?to=csv'],
  ['viewer', 'GET /api/tables'],
  ['viewer', 'GET /api/tables/branch'],
  ['operator', 'GET /api/files/1/failed'],
  ['operator', 'POST /api/files/1/replay', dry],
  ['operator', 'POST /api/files/2/backout', dry],
  ['operator', 'POST /api/files/3/redeliver', dry],
  ['operator', 'POST /api/alerts/A1/resolve', { as: 'ignored', ...dry }],
  ['operator', 'POST /api/files/4/resolve', { as: 'ignored', ...dry }],
  ['operator', 'POST /api/run', { interface: 'cards', ...dry }],
  ['operator', 'POST /api/interfaces/cards/load?name=cards20270302.txt&dryRun', mixed],
  ['operator', 'POST /api/interfaces/cards/try?name=cards20270302.txt', mixed],
  ['operator', 'POST /api/interfaces/polfs-payments/send', { date: '2004-08-06', ...dry }],
  ['operator', 'POST /api/interfaces/sapads-payments/seen', dry],
  ['operator', 'POST /api/interfaces/cards/pause'],
  ['operator', 'POST /api/interfaces/cards/resume'],
  ['operator', 'POST /api/doctor'],
  ['operator', `POST /api/contracts/payments/convert?name=${PAY}&to=csv`, sample],
  ['operator', 'POST /api/contracts/cards/write?name=rows&set=day=2027-03-01', '{"_record":"total"}\n'],
  ['operator', 'POST /api/actions/rename', { values: ['ref=A001', `payee=${CARDS[2]}`], ...dry }],
  ['operator', 'POST /api/tables/branch/add', { values: ['fad=000001'], ...dry }],
  ['operator', 'POST /api/tables/payment_item/edit', { values: ['item_id=4908', 'description=x'], ...dry }],
  ['operator', 'POST /api/tables/branch/remove', { values: ['fad=004925'], ...dry }],
  ['operator', 'POST /api/tables/branch/import?name=more.csv', 'fad\n000002\n'],
  ['admin', 'POST /api/sql', { query: `update card_payment set amount = 1 where card = '${CARDS[2]}'`, write: true }],
  ['admin', 'POST /api/users', { name: 'someone', role: 'viewer', signOn: true }],
  ['admin', 'POST /api/tokens', { name: 'something', role: 'viewer' }],
  ['admin', 'GET /api/users'],
  ['admin', 'POST /api/users/someone/remove'],
  ['admin', 'POST /api/tokens/something/remove'],
  ['viewer', 'GET /api/audit'],
  ['viewer', 'GET /api/audit.csv'],
  ['viewer', 'DELETE /api/session'],
];
/** Tried in access.test.ts, since they need no credentials, need a password, or never end. */
const APART = ['sign-in', 'health', 'password', 'events'];

function routeOf(line) {
  const [method, path] = line.split(/[ ?]/);
  const fits = (route) => route.method === method && new RegExp(`^${route.path.replace(/:\w+/g, '[^/]+')}$`).test(path);
  return Object.entries({ ...routes, ...ownRoutes }).find(([, route]) => fits(route));
}

test('every command has a route or a reason for having none, and the walk leaves no route out', () => {
  expect(Object.keys(commands).filter((name) => !(name in routes))).toEqual(
    Object.keys(commands).filter((name) => name in withoutRoute),
  );
  const walked = [...WALK.map(([, line]) => routeOf(line)[0]), ...APART];
  expect(walked.sort()).toEqual(Object.keys({ ...routes, ...ownRoutes }).sort());
});

test('no route takes a key that names a path', () => {
  const open = Object.values(routes).flatMap((route) =>
    Object.keys(inputSchema(route).properties).map((key) => [
      key,
      route.operation.input.shape[key].meta()?.placeholder,
    ]),
  );
  const isPath = ([key, placeholder]) =>
    /^(out|files|rows|contracts)$|File$/.test(key) || /path|file/.test(placeholder);
  expect(open.filter(isPath)).toEqual([]);
});

describe.each(quickStores)('on %s', (kind) => {
  test('each route admits only its roles, answers as its document says, and shows a viewer no secret', async () => {
    const { ask, tokenFor, loadOne, run, query, directory, logged } = await served(kind, files, 'polfs-sapads');
    await loadOne('cards', 'cards20270301.txt', mixed);
    await loadOne('sapads-payments', PAY, sample);
    await query(
      `insert into polfs_transaction values ('2004-08-05', '004925', 4908, 1), ('2004-08-06', '004925', 4908, 2)`,
    );
    await run('send', { interface: 'polfs-payments', date: '2004-08-05' });
    expect((await loadOne('sapads-payments', PAY, sample.replace('2230.00', '2230.01'))).status).toBe('held');
    const tokens = Object.fromEntries(await Promise.all(ROLES.map(async (role) => [role, await tokenFor(role)])));

    for (const [least, line, body] of WALK) {
      for (const as of ['', 'wb_unknown']) expect([line, (await ask(line, { as, body })).status]).toEqual([line, 401]);
      for (const role of ROLES) {
        const { status, text, json } = await ask(line, { as: tokens[role], body });
        const admitted = ROLES.indexOf(role) >= ROLES.indexOf(least);
        expect(status, `${role}: ${line}: ${text}`).toBe(admitted ? 200 : 403);
        expect(text, line).not.toMatch(new RegExp(`${directory}|/upload-`));
        if (role === 'viewer') expect(text, line).not.toMatch(/49290000/);
        const { result } = routeOf(line)[1];
        if (admitted && typeof result === 'object') expect(result.safeParse(json).error?.issues, line).toBeUndefined();
      }
    }
    expect(logged.filter(({ err }) => err)).toEqual([]);

    const { outcome: _, ...shown } = await run('show', { id: 1 });
    expect((await ask('GET /api/files/1')).json).toEqual(shown);
    const original = (role) => ask('GET /api/files/1/original', { as: tokens[role] });
    expect((await original('operator')).text).toBe(mixed);
    expect((await original('viewer')).text).toBe(mixed.replace(/4929\w{12}/g, '*'.repeat(16)));
    const found = async (role, text) => (await ask(`GET /api/search?text=${text}`, { as: tokens[role] })).json.tables;
    expect(await found('operator', `card=${CARDS[0]}`)).toMatchObject([
      { rows: [{ file: 1, line: 1, row: { ref: 'A001' } }] },
    ]);
    expect(await found('viewer', `card=${CARDS[0]}`)).toEqual([]);
    expect(await found('viewer', `${CARDS[0]}&everywhere`)).toEqual([]);
    expect(await found('viewer', 'A001')).toMatchObject([{ rows: [{ row: { card: '***', amount: '12.50' } }] }]);
    for (const asked of [`table=card_payment&where=card=${CARDS[0]}`, 'table=waybill.account&where=role=admin'])
      expect((await ask(`GET /api/trace?${asked}`, { as: tokens.viewer })).status).toBe(403);
    const downloads = (await ask('GET /api/audit?action=download&subject=file 1&actor=viewer-script')).json.entries;
    expect(downloads.map(({ result }) => result)).toEqual(['a masked copy', 'the rejection report', 'a masked copy']);
  });

  test('SQL reads and changes tables, and reaches no file', async () => {
    const { ask, write, directory, rows, query } = await served(kind);
    const [secret, made] = [write('private.csv', 'a\nhidden\n'), join(directory, 'made.csv')];
    await query('create table t (n integer, price numeric(6, 2), day date)');
    const sql = (query, write) => ask('POST /api/sql', { body: { query, write } });
    expect((await sql(`insert into t values (2, 1.5, '2027-03-01'), (1, 2, null);`, true)).json).toEqual([
      { changed: 2 },
    ]);
    expect((await sql('select * from t order by n;')).json).toEqual([
      { n: 1, price: '2.00', day: null },
      { n: 2, price: '1.50', day: '2027-03-01' },
    ]);
    expect((await sql('select * from t where false')).json).toEqual([]);
    expect(Object.values((await sql('select max(n), max(price) from t')).json[0])).toEqual([2, '2.00']);
    expect((await sql('delete from t')).status).toBe(400);
    expect((await sql('select nonsense from t')).json.error.message).toMatch(/nonsense/);

    // The server of the tests may not read this folder, so its own PG_VERSION stands for a file that it could.
    const reaching = {
      duckdb: [`select * from read_text('${secret}')`, `select * from '${secret}'`, `attach '${made}'`],
      postgres: [
        `select pg_read_file('PG_VERSION')`,
        `select lo_import('PG_VERSION')`,
        `select pg_ls_dir('.')`,
        `select set_config('role', 'none', true), query_to_xml('select pg_read_file(''PG_VERSION'')', true, true, '')`,
        `insert into t (n) select length(pg_read_file('PG_VERSION'))`,
        `reset role; select pg_read_file('PG_VERSION')`,
        `create table copied as select pg_read_file('PG_VERSION')`,
        `copy t (n) from 'PG_VERSION'`,
      ],
    };
    for (const statement of [...reaching[kind], `copy t to '${made}'`])
      for (const writing of [false, true])
        expect([400, 409], statement).toContain((await sql(statement, writing)).status);
    expect(existsSync(made)).toBe(false);
    expect(await rows('select count(*) from t')).toEqual([[2]]);
    if (kind === 'postgres')
      expect(await rows(`select rolname from pg_roles where rolname like 'waybill_sql%'`)).toEqual([]);
  });
});

test('uploads are streamed within a limit, names stay text, lists are paged, and errors have their statuses', async () => {
  const { ask, directory } = await served('duckdb', { ...cardFiles, 'waybill.yaml': 'server: { max_upload: 4 KiB }' });
  const load = (name, body) => ask(`POST /api/interfaces/cards/load?name=${encodeURIComponent(name)}`, { body });
  const marked = `=cards<img src=x onerror="alert('é')">.txt`;
  expect((await load(marked, mixed)).json.files).toMatchObject([{ id: 1, name: marked, status: 'rejected' }]);
  const form = new FormData();
  for (const n of [1, 2, 3])
    form.append('file', new Blob([cardText([`B00${n}`, 'Cy', CARDS[0], '1.00'])]), `../cards2027030${n}.txt`);
  const batch = (await ask('POST /api/interfaces/cards/load', { body: form })).json.files;
  expect(batch.map(({ name, status, batch }) => [name, status, batch])).toEqual(
    [1, 2, 3].map((n) => [`cards2027030${n}.txt`, 'accepted', 2]),
  );

  const uploads = (await ask('GET /api/audit?action=upload')).json.entries;
  expect(uploads.map(({ subject, result }) => `${subject} ${result}`)).toEqual([
    'file 1 rejected',
    'file 2 accepted',
    'file 3 accepted',
    'file 4 accepted',
  ]);

  const page = async (query) => (await ask(`GET /api/files?${query}`)).json;
  expect(await page('last=3')).toMatchObject({ files: [{ id: 2 }, { id: 3 }, { id: 4 }], next: 2 });
  expect(await page('last=3&before=2')).toMatchObject({ files: [{ id: 1 }], next: null });
  expect((await ask('GET /api/files/1/findings')).json.causes.map(({ code, count }) => [code, count])).toEqual([
    ['file-name', 1],
    ['pattern', 1],
  ]);

  const { headers } = await ask('GET /api/files/1/original');
  expect(headers.get('Content-Type')).toBe('application/octet-stream');
  expect(headers.get('Content-Disposition')).toMatch(/^attachment; filename="[\w. -]+"; filename\*=UTF-8''[\w.%-]+$/);
  expect((await ask('GET /api/files/1/report')).text).not.toMatch(/<img|<b>/);
  expect((await ask('GET /api/files/1/lines?count=1')).json.records[0].text).toContain('<b>Ann</b>');
  await ask('POST /api/interfaces/cards/pause', { body: { reason: '=1+1' } });
  expect((await ask('GET /api/audit.csv?action=pause')).text).toMatch(
    /^id,at_utc,.*\n\d+,.*,owner,pause,interface cards,'=1\+1,paused\n$/,
  );

  const tried = await ask('POST /api/interfaces/cards/try?name=cards20270301.txt', { body: mixed });
  expect(tried.json.files).toMatchObject([{ status: 'held', findings: [{ code: 'known-file' }, { code: 'pattern' }] }]);
  const unsound = await ask('POST /api/contracts/cards/convert?name=cards20270301.txt&to=jsonl', { body: mixed });
  expect([unsound.status, unsound.json.files[0].errors]).toEqual([422, 1]);

  const large = 'x'.repeat(5000);
  const refused = [
    [413, /server\.max_upload/, await load('a.txt', large)],
    [413, /server\.max_upload/, await load('a.txt', new Blob([large]).stream())],
    [400, /no folder/, await load('../a.txt', mixed)],
    [400, /no folder/, await load('..', mixed)],
    [400, /\?name=/, await load('', mixed)],
    [
      400,
      /malformed/,
      await ask('POST /api/interfaces/cards/load', {
        body: '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\nP',
        headers: { 'Content-Type': 'multipart/form-data; boundary=b' },
      }),
    ],
    [404, /no contract named/, await ask(`POST /api/contracts/layouts%2Fcards.yaml/check?name=a`, { body: mixed })],
    [400, /`out` is not a key/, await ask(`GET /api/files/1/failed?out=${join(directory, 'x')}`)],
    [400, /`files` is not a key/, await ask('POST /api/interfaces/cards/load?files=waybill.yaml')],
    [404, /no file 99/, await ask('GET /api/files/99/original')],
    [404, /no report named/, await ask('GET /api/reports/none')],
    [404, /did you mean `?cards/, await ask('POST /api/interfaces/crads/pause')],
    [404, /no such route/, await ask('GET /api/nothing')],
    [405, /takes POST/, await ask('GET /api/run')],
    [400, /^status: /, await ask('GET /api/files?status=lost')],
    [400, /at most 1000/, await ask('GET /api/files?last=5000')],
    [415, /application\/json/, await ask('POST /api/run', { body: '{}' })],
    [409, /no failed records/, await ask('GET /api/files/2/failed')],
  ];
  for (const [status, message, answer] of refused)
    expect([answer.status, answer.json.error.message]).toEqual([status, expect.stringMatching(message)]);
  expect((await page('')).files).toHaveLength(4);

  const document = (await ask('GET /api/openapi.json')).text;
  const { paths, components } = JSON.parse(document);
  expect(paths['/api/files/{id}/replay'].post.requestBody.content['application/json'].schema.properties).toHaveProperty(
    'dryRun',
  );
  for (const [, name] of document.matchAll(/"\$ref":"([^"]*)"/g))
    expect(components.schemas).toHaveProperty([name.replace('#/components/schemas/', '')]);
});

test('an ordinary role of PostgreSQL needs no lowering, and one that can read files is refused', async () => {
  const url = await freshDatabase();
  const role = `plain_${url.slice(-12)}`;
  const administrator = await openForTest({ kind: 'postgres', url });
  await administrator.transaction((transaction) => transaction.run(`create role ${role} login password 'plain'`));
  const store = await openForTest({ kind: 'postgres', url: url.replace('postgres@', `${role}:plain@`) });
  const ask = () => store.transaction((transaction) => needsConfining(transaction, true));
  expect(await ask()).toBe(false);
  await administrator.transaction((transaction) => transaction.run(`grant pg_read_server_files to ${role}`));
  await expect(ask()).rejects.toThrow(/can reach its server's files/);
});
