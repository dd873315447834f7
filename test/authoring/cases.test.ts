import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { compareLists } from '../../src/authoring/cases/compare.ts';
import { SEND } from '../deliver/support.ts';
import { freshDatabase } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';

const LAYOUT = `
format: delimited
records:
  row: [{ name: code }, { name: amount, type: decimal, scale: 2 }]`;
const FILE = String.raw`{ a.csv: "code,amount\n007,1.50\n" }`;

async function copyOf(folder) {
  const workspace = await workspaceWith('duckdb');
  cpSync(folder, workspace.directory, { recursive: true, filter: (path) => !path.includes('.waybill') });
  return workspace;
}

it.each(
  ['template', ...readdirSync('examples').map((name) => `examples/${name}`)].filter((folder) =>
    existsSync(`${folder}/waybill.yaml`),
  ),
)('passes the cases of %s', async (folder) => {
  const { cases, passed } = await (await copyOf(folder)).run('test');
  expect(cases.filter((each) => !each.passed)).toEqual([]);
  expect(passed).toBeGreaterThanOrEqual(3);
});

it('runs on PostgreSQL in databases of its own, and leaves none behind', async () => {
  const url = await freshDatabase();
  const result = await (await copyOf('examples/polfs-sapads')).run('test', {
    postgres: url,
    names: ['NETTED', 'unknown branch'],
  });
  expect(result).toMatchObject({ store: 'postgres', passed: 2, failed: 0 });
  const client = new pg.Client(url);
  await client.connect();
  const left = await client
    .query(`select datname from pg_database where datname like 'waybill_test_%'
            union all select tablename from pg_tables where schemaname in ('public', 'waybill')`)
    .finally(() => client.end());
  expect(left.rows).toEqual([]);
});

it('touches no real store, archive, endpoint, channel or heartbeat, and needs none of their secrets', async () => {
  const calls = [];
  const server = createServer((request, response) => response.end(String(calls.push(request.url)))).listen(
    0,
    '127.0.0.1',
  );
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const workspace = await workspaceWith('duckdb', {
    'waybill.yaml': `
store: \${UNSET_STORE}
archive: real-archive
endpoints:
  theirs: { url: '\${UNSET_URL}', password: '\${file:missing}' }
  ours: { url: '\${UNSET_URL}', password: '\${file:missing}' }
  local: '\${LOCAL:-real}'
channels: { hook: { webhook: '${origin}/hook' } }
alerts: [{ to: hook }]
heartbeat: ${origin}/beat`,
    'real/real.csv': 'code,amount\nREAL,1\n',
    'layouts/rows.yaml': LAYOUT,
    'interfaces/far.yaml': `
layout: rows
receive: { from: ours, match: '*.csv', settle: 1 hour, accepted: { move: done } }
load: [{ from: row, into: far }]
then: { tell: { to: hook } }`,
    'interfaces/near.yaml': `{ layout: rows, receive: { from: local, match: '*.csv', accepted: delete }, load: [{ from: row, into: near }] }`,
    'tests/apart.yaml': `
cases:
  apart:
    - { put: theirs, files: ${FILE} }
    - { put: theirs, files: { bad.csv: "code,amount\\nx,y\\n" } }
    - at: 2027-03-01T09:00
      run: true
      expect:
        rows: { far: [{ code: 007, amount: 1.5 }], near: 0 }
        alerts: [rejected]
        out: { ours: { done/a.csv: , bad.csv: }, local: {} }`,
  });
  Object.assign(workspace.environment, { WAYBILL_STORE: 'real.duckdb', LOCAL: 'real' });
  const listing = () => readdirSync(workspace.directory, { recursive: true }).sort();
  const before = listing();
  expect((await workspace.run('test')).cases).toMatchObject([{ failures: [], passed: true }]);
  expect([listing(), calls]).toEqual([before, []]);

  workspace.write(
    'interfaces/near.yaml',
    `{ layout: rows, receive: { from: local, accepted: { move: ${'../'.repeat(30)}${workspace.directory}/real } } }`,
  );
  await expect(workspace.run('test')).rejects.toThrow("outside a case's own folders");
});

it('waits for no answer to settle', async () => {
  const workspace = await workspaceWith('duckdb', {
    'waybill.yaml': 'endpoints: { outbox: out }',
    'schema/001.sql': `create table note (ref text primary key, sent boolean); insert into note values ('a', false)`,
    'layouts/note.yaml': '{ format: delimited, name: "{sequence:0}.txt", records: { line: [{ name: ref }] } }',
    'layouts/log.yaml': '{ format: delimited, header: false, name: log.csv, records: { row: [{ name: of }] } }',
    'interfaces/out.yaml': `${SEND}answers: { layout: log, key: { file.stem: of }, within: 1 hour, settle: 1 hour }`,
    'tests/answered.yaml': `cases:
  answered:
    - { put: outbox, files: { log.csv: "1\\n" } }
    - { at: 2027-03-01T09:00, run: true, expect: { files: { 1.txt: acknowledged } } }`,
  });
  expect((await workspace.run('test')).cases).toMatchObject([{ failures: [], passed: true }]);
});

it('shows expected beside found with its line, and writes well-formed JUnit', async () => {
  const workspace = await workspaceWith('duckdb', {
    'waybill.yaml': 'endpoints: { box: box }',
    'layouts/rows.yaml': LAYOUT,
    'interfaces/rows.yaml': '{ layout: rows, load: [{ from: row, into: row_of }] }',
    'tests/wrong.yaml': `cases:
  "<all> & \\"wrong\\" \\a]]>":
    - { put: box, files: ${FILE} }
    - load: rows
      files: ${FILE}
      expect:
        files:
          a.csv: { status: rejected, findings: [required] }
          b.csv: accepted
        rows:
          row_of: [{ code: 7, amount: 1.50 }]
          select * from row_of: 2
        alerts: [missing]
        out: { box: { a.csv: "code,amount\\n007,1.5\\n" } }
  refusals:
    - { replay: a.csv, expect: { rows: { row_of: 0 } } }
  no refusal:
    - { load: rows, files: ${FILE}, expect: { refused: closed } }
  a stray file:
    - { put: box, files: ${FILE}, expect: { out: { box: {} } } }`,
  });
  const junit = join(workspace.directory, 'junit.xml');
  const result = await workspace.run('test', { junit });
  expect(result).toMatchObject({ outcome: 'refused', passed: 0, failed: 4 });
  expect(
    result.cases.flatMap(({ failures }) => failures.map((each) => [each.line, ...each.expected, ...each.found])),
  ).toEqual([
    [8, '{ status: rejected }', '{ status: accepted }'],
    [8, '{ code: required }', 'none'],
    [9, 'b.csv', 'a.csv (rows, accepted)'],
    [11, '{ code: 7, amount: 1.50 }', '{ code: 007, amount: 1.50 }'],
    [12, '2', '1'],
    [13, '{ kind: missing }', 'none'],
    [14, '"007,1.5"', '"007,1.50"'],
    [16, 'to be done', 'the ledger has no file named a.csv'],
    [18, 'to be refused with "closed"', 'it was done'],
    [20, 'none', 'a.csv'],
  ]);
  const xpath = 'concat(/testsuites/@failures, " ", count(//failure), " ", //testcase/@name)';
  expect(execFileSync('xmllint', ['--xpath', xpath, junit], { encoding: 'utf8' }).trim()).toBe(
    '4 4 <all> & "wrong" \ufffd]]>',
  );
  await expect(workspace.run('test', { names: ['wrnog'] })).rejects.toThrow('did you mean `wrong`');
});

it('lints cases', async () => {
  const workspace = await copyOf('template');
  workspace.write(
    'tests/payments.yaml',
    `cases:
  idle: [{ load: payment, files: samples/none.txt }]
  hollow: [{ put: inbox, files: { ../up: x }, expect: { files: {} } }]
  timeless: [{ run: true, sql: select 1, expect: { files: { a: acepted } } }]
  stale: [{ at: noon, load: payments, files: { a: { from: waybill.yaml, replace: { zzz: y } } }, expect: { alerts: [] } }]`,
  );
  expect((await workspace.run('lint')).problems.map(({ line, message }) => `${line} ${message}`)).toEqual(
    [
      '2 this case expects nothing',
      '2 there is no interface named `payment`',
      '2 the workspace has no file samples/none.txt',
      "3 expected a file's name",
      '3 this expects nothing',
      '4 what `run` and `send` do depends on the time',
      '4 a step does one thing',
      '4 there is no status named `acepted`',
      '5 expected a real ISO time',
      '5 waybill.yaml has no `zzz`',
    ].map((start) => expect.stringContaining(start)),
  );
});

it('pairs a vague expectation so that a strict one is met too, and uses nothing twice', () => {
  const found = [
    { a: 1, b: 1 },
    { a: 1, b: 2 },
  ];
  expect(compareLists('rows', [{ a: 1 }, { a: 1, b: 1 }], found, {})).toEqual([]);
  expect(compareLists('rows', [{ b: 1 }, { b: 1 }], found, {})).toMatchObject([
    { expected: ['{ b: 1 }'], found: ['{ b: 2 }'] },
  ]);
});
