import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';

const layout = (name, fields) => `
format: fixed
name: ${name}
records:
  row: [${fields}]`;
const layouts = {
  'layouts/one.yaml': layout(
    'a{day:yyyyMMdd}_{sequence:000}.txt',
    '{ name: code, width: 2 }, { name: amount, picture: 9(3) }',
  ),
  'layouts/two.yaml': layout(
    'b{sequence:000}_{day:yyyyMMdd}.txt',
    '{ name: amount, picture: 9(5).99 }, { name: code, width: 2 }, { name: note, width: 4 }',
  ),
};
const SEND = `
send:
  to: box
  layout: one
  daily: { date: day }
  sequence: running
  from: source
  versions: [{ since: 2027-03-02, layout: two }]`;

describe.each(stores)('on %s', (kind) => {
  it('sends, checks, loads, replays, inspects and backs out each day in its own layout', async () => {
    const workspace = await workspaceWith(kind, {
      ...layouts,
      'waybill.yaml': 'endpoints: { box: box }',
      'box/.keep': '',
      'schema/001.sql': `create table source (day date, code text, amount integer, note text);
        create table known (code text);
        insert into source values ('2027-03-01', 'AA', 1, 'old'), ('2027-03-02', 'BB', 2, 'new');`,
      'interfaces/out.yaml': SEND,
      'interfaces/in.yaml': `
layout: one
business_date: file.day
rules: [{ field: row.code, in: known.code }]
load: [{ from: row, into: target }]
versions:
  - { since: 2027-03-02, layout: two, rules: [{ check: row.note <> 'bad' }] }`,
    });
    const { run, rows } = workspace;
    const now = '2027-03-04T09:00:00Z';
    for (const date of ['2027-03-02', '2027-03-01']) await run('send', { interface: 'out', date, now });
    const files = ['b001_20270302.txt', 'a20270301_002.txt'].map((name) => join(workspace.directory, 'box', name));
    expect(files.map((path) => readFileSync(path, 'utf8'))).toEqual(['00002.00BBnew \n', 'AA001\n']);
    for (const contract of ['in', 'out']) expect((await run('check', { contract, files })).outcome).toBe('well');

    const [fresh, old] = (await run('load', { interface: 'in', files, now })).files;
    expect([fresh.status, old.status, old.kind]).toEqual(['accepted', 'rejected', 'in']);
    await workspace.query(`insert into known values ('AA')`);
    expect((await run('replay', { id: old.id })).files[0].status).toBe('accepted');
    expect(await rows('select code, amount, note from target order by code')).toEqual([
      ['AA', '1.00', null],
      ['BB', '2.00', 'new'],
    ]);
    // Files 1 and 2 are those that were sent.
    for (const [id, hasNote] of [
      [1, true],
      [2, false],
      [fresh.id, true],
      [old.id, false],
    ])
      expect(JSON.stringify(await run('inspect', { id })).includes('"note"')).toBe(hasNote);
    const { accounts } = await run('reconcile', { date: '2027-03-01' });
    expect(accounts.map(({ direction }) => direction).sort()).toEqual(['inbound', 'outbound']);

    await run('backout', { id: old.id });
    expect(await rows('select code from target')).toEqual([['BB']]);
    const late = await workspace.loadOne('in', 'a20270302_009.txt', 'AA001\n');
    expect([late.status, late.findings[0].code]).toEqual(['rejected', 'file-name']);
  });
});

it('refuses versions that no date can choose between', async () => {
  const versions = 'versions: [{ since: 2027-03-02, layout: two }]';
  const workspace = await workspaceWith('duckdb', {
    ...layouts,
    'waybill.yaml': 'endpoints: { box: box }',
    'layouts/headed.yaml': '{ format: fixed, structure: head, records: { head: [{ name: day, type: date }] } }',
    'interfaces/a.yaml': `layout: one\n${versions}`,
    'interfaces/b.yaml': `layout: headed\nbusiness_date: head.day\n${versions.replace('two', 'headed')}`,
    'interfaces/c.yaml': SEND.replace(
      'daily: { date: day }',
      'then: [{ delete: true }]\n  file_name: { day: day }\n  per: [day]',
    ),
    'interfaces/d.yaml': `layout: two\nbusiness_date: file.day\nrules: [{ check: row.note <> '' }]
versions: [{ since: 2027-03-02, layout: one }, { since: 2027-03-01, layout: two }]`,
  });
  expect((await workspace.run('lint')).problems.map(({ message }) => message)).toEqual(
    [
      /so give `business_date`/,
      /from the file's name alone$/,
      /only `daily` gives one/,
      /note.*in the version since 2027-03-02/,
      /oldest first/,
    ].map((words) => expect.stringMatching(words)),
  );
});
