// Actions, reports and editable tables, apart from any example.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import readExcelFile from 'read-excel-file/node';
import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { marks, workspaceWith } from '../support/workspace.ts';

const shop = {
  'waybill.yaml': `
time_zone: Europe/London
editable:
  item: { columns: [name, price, "sold out"], add: true, remove: true }
  card: { key: [id], role: admin }`,
  'schema/001.sql': `
create table item (
  code text primary key, name text unique, price numeric(6, 2) not null check (price >= 0), "sold out" boolean, stock integer default 0
);
insert into item (code, name, price) values ('a', 'Apple', 1), ('b', 'Bean 100%', 2), ('c', 'Corn', 3);
create table log (what text, who text, made timestamp);
create view renamed as select id, number as note, amount from card;
create view twice as select id as n, upper(note) as loud, amount from renamed;`,
  'layouts/cards.yaml': `
format: delimited
header: true
records:
  row: [{ name: id, type: integer }, { name: number, sensitive: true }, { name: amount, type: integer }]`,
  'interfaces/cards.yaml': 'layout: cards\nload: [{ from: row, into: card, key: [id] }]',
};
const CARDS = 'id,number,amount\n1,secret1,10\n2,secret2,20\n';
const HOSTILE = "x'); drop table item; -- :codes $1 \\";

describe.each(stores)('on %s', (kind) => {
  it('an action binds its values, runs steps and SQL as one, and is audited', async () => {
    const w = await workspaceWith(kind, {
      ...shop,
      'actions/retire.yaml': `
role: admin
parameters:
  codes: { list: true, choices: { sql: select code from item } }
  note: { default: none }
  pin: { type: integer, sensitive: true, optional: true }
  cut: { type: decimal, scale: 3, default: 0 }
rules:
  - { check: given.note <> 'skip', else: ignore, message: Nothing to do }
  - { check: given.pin <> 1234, else: warn, message: '{given.pin} is easy to guess' }
steps:
  - { name: gone, from: given.codes.rows, into: item, key: { code: value }, remove: true }
  - { from: gone.changes, into: log, set: { what: "name || ' ' || given.note", who: act.actor, made: act.time } }
  - sql: update log set who = who || ':x' || :note where what like 'A%' or who in (:codes); -- :nothing
  - { from: item.rows, into: item, key: [code], set: { price: price - given.cut } }`,
    });
    const retire = (values, more = {}) => w.run('do', { action: 'retire', values, ...more });
    expect((await w.run('do')).actions[0].parameters[0].choices.map(({ value }) => value).sort()).toEqual([
      'a',
      'b',
      'c',
    ]);
    await expect(retire(['codes=a'], { role: 'operator' })).rejects.toThrow('retire needs the role admin');
    await expect(retire(['codes=a,z', 'pin=12x'])).rejects.toMatchObject({
      kind: 'usage',
      message: expect.stringMatching(
        /^codes: `z` is not a choice.*\npin: expected a whole number of up to 18 digits, and found \*\*\*$/,
      ),
    });
    await expect(retire(['codes=a', 'cut=2.5'])).rejects.toThrow(/^price -0.500? breaks the check \w+ of item$/);
    await expect(retire(['codes=a,b', 'cut=0.005'])).rejects.toThrow(
      'price 2.995 does not fit: item.price keeps only 2 decimals',
    );
    expect(await retire(['codes=a', 'note=skip'])).toMatchObject({ changes: [], warnings: ['Nothing to do'] });
    expect(await w.rows('select count(*) from item union all select count(*) from log order by 1')).toEqual([[0], [3]]);

    const done = await retire(['codes=a,b', `note=${HOSTILE}`, 'pin=1234'], {
      reason: 'autumn',
      now: '2027-07-01T09:00:00Z',
    });
    expect([done.sql_rows, done.warnings]).toEqual([1, ['*** is easy to guess']]);
    expect(await w.rows('select * from log order by what')).toEqual([
      [`Apple ${HOSTILE}`, `tester:x${HOSTILE}`, '2027-07-01T10:00:00'],
      [`Bean 100% ${HOSTILE}`, 'tester', '2027-07-01T10:00:00'],
    ]);
    const trail = await w.rows('select subject, reason, result from waybill.audit order by id');
    expect(trail.map(([, , result]) => result.slice(0, 7))).toEqual(['refused', 'refused', 'no chan', 'item: 2']);
    expect(trail.at(-1)).toEqual([
      `retire codes=a,b note=${JSON.stringify(HOSTILE)} pin=*** cut=0.000`,
      'autumn',
      'item: 2 removed; log: 2 added; 1 written by SQL',
    ]);
  });

  it("a file's steps remove rows and number the rest with no gaps, and are backed out", async () => {
    const w = await workspaceWith(kind, {
      ...shop,
      'interfaces/stock.yaml': `
layout: cards
reject: row
load:
  - { from: row, where: amount = 0, into: item, key: { name: number }, remove: true, missing: reject }
  - from: row
    where: amount <> 0
    into: item
    key: { code: number }
    fields: []
    set: { price: amount }
    number: { column: stock, by: -amount }`,
    });
    const stock = () => w.rows('select code, stock from item order by code');
    const file = await w.loadOne(
      'stock',
      'a.csv',
      'id,number,amount\n1,Apple,0\n2,Kale,0\n3,x,5\n4,y,10000\n5,z,7\n6,b,9\n',
    );
    expect([file.status, marks(file)]).toEqual(['partial', ['3 not-found', '5 overflow']]);
    expect(await stock()).toEqual([
      ['b', 0],
      ['c', 0],
      ['x', 2],
      ['z', 1],
    ]);
    await w.run('backout', { id: file.id, reason: 'a test' });
    expect(await stock()).toEqual([
      ['a', 0],
      ['b', 0],
      ['c', 0],
    ]);
  });

  it('a viewer sees no value that depends on a sensitive field, and all the rest', async () => {
    const cases = {
      'select * from twice order by n': [1, '***', 10],
      'select n, sum(amount), max(loud) from twice group by n order by n': [1, 10, '***'],
      'select a.id, b.loud, a.amount from card a join twice b on b.n = a.id order by 1': [1, '***', 10],
      'select id, cast(c as text) as whole from card c order by 1': [1, '***'],
      'select name from item union all select note from renamed': ['***'],
      'select (select max(number) from card) as top, 5 as five': ['***', 5],
      "select id from renamed where note = 'secret1'": ['***'],
      'select a, b from card c (a, b) order by 1': ['***', '***'],
      'select sum(amount), count(*) from twice': [30, 2],
    };
    const parts = [
      ...Object.keys(cases).map((sql) => ({ sql })),
      {
        sql: 'select right(note, 1) as tail, amount from renamed order by id',
        columns: { tail: { sensitive: false }, amount: { sensitive: true } },
      },
    ];
    const parameters = { number: { optional: true, choices: { sql: 'select note from renamed' } } };
    const w = await workspaceWith(kind, {
      ...shop,
      'reports/all.yaml': JSON.stringify({ title: 'All', parameters, parts }),
    });
    await w.loadOne('cards', 'cards.csv', CARDS);
    w.write('reports/fails.yaml', 'title: F\nparts:\n  - sql: select id from card where cast(number as integer) > 0');
    await expect(w.run('report', { report: 'fails', role: 'viewer' })).rejects.toThrow(
      /^fails failed: an operator can/,
    );
    const seen = await w.run('report', { report: 'all', role: 'viewer' });
    expect(seen.parts.map(({ rows }) => rows[0])).toEqual([...Object.values(cases), ['1', '***']]);
    expect(JSON.stringify(seen)).not.toMatch(/secret/i);
    await w.run('report', { report: 'all', part: '1', role: 'viewer', to: 'csv' });
    expect(w.output()).toBe('n,loud,amount\n1,***,10\n2,***,20\n');
    expect((await w.run('report', { report: 'all', part: '1', role: 'operator' })).parts[0].rows[0]).toEqual([
      1,
      'SECRET1',
      10,
    ]);

    const rows = async (role, filter?) =>
      (await w.run('table', { table: 'card', role, filter })).rows.map(({ values }) => values.number);
    expect([await rows('viewer'), await rows('viewer', 'secret1'), await rows('operator', 'secret1')]).toEqual([
      ['***', '***'],
      [],
      ['secret1'],
    ]);
  });

  it('a report is paged, only reads, and exports text that is never a formula', async () => {
    const w = await workspaceWith(kind, {
      ...shop,
      'reports/prices.yaml': `
title: 'Prices: <all>'
parameters:
  note: { default: '=1+1' }
  day: { type: date, default: yesterday }
parts:
  - sql: select code, :note as "2027", -price as price, :day as day, price > 1 as dear from item order by code desc;
  - sql: select n from generate_series(1, 9000) s (n) order by n`,
      'reports/writes.yaml':
        'title: W\nparts:\n  - sql: with gone as (delete from item returning *) select * from gone',
      'reports/typo.yaml':
        'title: T\nparts:\n  - { sql: select name from item, columns: { nmae: { sensitive: true } } }',
    });
    const prices = (more) => w.run('report', { report: 'prices', now: '2027-03-01T12:00', ...more });
    const [first] = (await prices({ limit: 2, values: [`note=${HOSTILE}`] })).parts;
    expect([first.rows.map((row) => row.slice(0, 3)), first.more]).toEqual([
      [
        ['c', HOSTILE, '-3.00'],
        ['b', HOSTILE, '-2.00'],
      ],
      true,
    ]);
    expect(first.columns.map(({ type }) => type)).toEqual(['text', 'text', 'number', 'date', 'flag']);
    expect((await prices({ part: '2', offset: 8998, limit: 2 })).parts).toMatchObject([
      { rows: [[8999], [9000]], more: false },
    ]);

    const path = (name) => join(w.directory, name);
    await prices({ out: path('p.csv') });
    expect(readFileSync(path('p.csv'), 'utf8').split('\n', 2)).toEqual([
      'code,2027,price,day,dear',
      "c,'=1+1,-3.00,2027-02-28,true",
    ]);
    await prices({ out: path('p.xlsx'), values: ['note==A1&"<b>"'] });
    const [one, two] = await readExcelFile(path('p.xlsx'));
    expect([one.sheet, one.data[1], two.data.length, two.data.at(-1)]).toEqual([
      'Prices  <all> 1',
      ['c', '=A1&"<b>"', -3, new Date('2027-02-28'), true],
      9001,
      [9000],
    ]);

    await expect(w.run('report', { report: 'writes' })).rejects.toThrow(/writes.yaml:3:10: /);
    await expect(w.run('report', { report: 'typo' })).rejects.toThrow(/typo.yaml:3:46: the query has no column `nmae`/);
    expect(await w.rows('select count(*) from item')).toEqual([[3]]);
  });

  it("a table's edits keep to its declaration and its constraints, and never overwrite another's", async () => {
    const w = await workspaceWith(kind, shop);
    const item = (change, values, more = {}) => w.run('table', { table: 'item', change, values, ...more });
    const found = await w.run('table', { table: 'item', filter: '0%' });
    expect([found.total, found.rows[0].values.code]).toEqual([1, 'b']);
    const { version } = found.rows[0];
    const { row } = await item('edit', ['code=b', 'name=', 'sold out=true'], { ifVersion: version });
    expect(row.values).toEqual({ code: 'b', name: null, price: '2.00', 'sold out': true, stock: 0 });

    for (const [change, values, message, more] of [
      ['edit', ['code=b', 'price=9'], 'someone else has changed the row code=b', { ifVersion: version }],
      ['remove', ['code=b'], 'someone else has changed the row code=b', { ifVersion: version }],
      ['edit', ['code=z', 'price=9'], 'item has no row code=z'],
      ['edit', ['code=b', 'stock=9'], 'item.stock cannot be edited'],
      ['edit', ['code=b', 'name=Corn'], 'name Corn is already in item'],
      ['edit', ['code=b', 'price=10000'], 'price 10000.00 does not fit'],
      ['add', ['code=a', 'price=1'], 'item already has the row code=a'],
      ['add', ['code=d'], 'price is required, for item.price'],
      ['add', ['price=1'], 'code is missing'],
      ['add', ['id=1'], 'rows cannot be added to card', { table: 'card' }],
      ['edit', ['id=1', 'amount=1'], 'changing card needs the role admin', { table: 'card', role: 'operator' }],
      ['edit', ['what=1'], 'waybill.yaml has no editable table `log`', { table: 'log' }],
    ]) {
      await expect(item(change, values, more), message).rejects.toThrow(message);
    }
    await item('remove', ['code=a'], { dryRun: true });
    await item('add', [`code=${HOSTILE}`, 'price=4']);
    await item('remove', ['code=b'], { ifVersion: row.version });
    const page = await w.run('table', { table: 'item', offset: 1 });
    expect([page.total, page.rows.map(({ values }) => values.code)]).toEqual([3, ['c', HOSTILE]]);
    expect(
      (await w.rows("select result from waybill.audit where result not like 'refused%' order by id")).flat(),
    ).toEqual([
      'changed: name "Bean 100%" to null, sold out null to "true"',
      'added: price "4.00"',
      'removed: name null, price "2.00", sold out true, stock 0',
    ]);
  });
});

it('a column that only `editable` marks is hidden from a viewer in reports and the audit trail too', async () => {
  const w = await workspaceWith('postgres', {
    'waybill.yaml': 'editable: { safe: { sensitive: [pin] } }',
    'schema/001.sql': `create table safe (id integer primary key, pin integer); insert into safe values (1, 4321);`,
    'reports/safes.yaml': 'title: Safes\nparts: [{ sql: "select id, pin + 0 as opens from safe" }]',
  });
  const report = async (role) => (await w.run('report', { report: 'safes', role })).parts[0].rows;
  expect([await report('operator'), await report('viewer')]).toEqual([[[1, 4321]], [[1, '***']]]);

  await w.run('import', { table: 'safe', file: w.write('safes.csv', 'id,pin\n2,8765x\n') });
  const trail = async (role) => (await w.run('audit', { role })).entries.map(({ result }) => result);
  expect([await trail('operator'), await trail('viewer')]).toEqual([[expect.stringMatching(/^refused/)], ['***']]);
  expect((await w.run('alerts', { kind: '\0' })).alerts).toEqual([]);
});

it('lint finds the mistakes of actions and reports, each at its line', async () => {
  const w = await workspaceWith('duckdb', {
    'actions/a.yaml': `parameters:
  job: text
  size: { type: decimal }
  mode: { choices: [fast, slow], default: fsat }
rules:
  - { check: given.jbo = 'x' }
  - { check: given.job = 'x', else: hold }
steps:
  - { into: t, key: { id: given.job }, set: { a: 1 }, remove: true }
  - { into: t, set: { a: 1 }, number: { column: n } }
  - sql: delete from t where id = :jobs
  - sql: select 1; select 2`,
    'reports/r.yaml': 'title: R\nparameters: { day: date }\nparts:\n  - sql: select $1',
  });
  expect((await w.run('lint')).problems.map(({ line, message }) => `${line} ${message}`)).toEqual([
    '3 a decimal needs a `scale`, and no other type has one',
    expect.stringContaining('4 `fsat` is not a choice'),
    expect.stringContaining('6 `given` has no `jbo`'),
    '7 only a file can be held',
    '9 `set` does not go with `remove`',
    '10 `number` needs a `key`',
    '11 there is no parameter `jobs`; did you mean `job`?',
    '12 only one statement can stand here',
    expect.stringContaining('2 a report opens with no values given'),
    '4 write a parameter as :NAME',
  ]);
});
