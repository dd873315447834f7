import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { held } from '../deliver/support.ts';
import { freshFolder } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';

const layout = (name) => `format: delimited
header: false
name: "${name}-{stamp:yyyyMMddHHmmssSSS}.txt"
records: { line: [{ name: ref }, { name: number }] }`;

/** Neither the names nor the bytes of these files come out the same a second time. */
const contracts = (number) => ({
  'waybill.yaml': 'time_zone: UTC\nendpoints: { outbox: out }',
  'schema/001.sql': 'create table note (ref text primary key, sent boolean)',
  'layouts/note.yaml': layout('note'),
  'layouts/day.yaml': layout('day'),
  'interfaces/notes.yaml': `send: { to: outbox, layout: note, from: note, where: not sent, order: ref,
    records: { line: { set: { number: "'${number}'" } } }, then: [{ set: { sent: "true" } }] }`,
  'interfaces/days.yaml': `send: { to: outbox, layout: day, from: note, daily: {},
    records: { line: { set: { number: "'${number}'" } } } }`,
});

it.each([
  ['duckdb', 'kept'],
  ['postgres', 'kept'],
  ['postgres', 'lost'],
])('a restore into %s repeats no row or day under a stamped name, with the archive %s', async (kind, archive) => {
  const [old, backup] = [await workspaceWith('duckdb', contracts(1)), freshFolder()];
  await old.query(`insert into note values ('b', false), ('c', false)`);
  await old.run('backup', { folder: backup });
  await old.run('run');
  expect(Object.keys(held(join(old.directory, 'out')))).toHaveLength(2);

  const w = await workspaceWith(kind, contracts(2));
  if (archive === 'kept')
    cpSync(...[old, w].map((one) => join(one.directory, '.waybill/archive')), { recursive: true });
  await w.run('restore', { backup });
  await w.query(`insert into note values ('a', false)`);
  for (const name of ['notes', 'days']) await w.run('resume', { interface: name });
  await w.run('run');
  const { files } = await w.run('files');
  const states = files.map((file) => `${file.interface} ${file.status}`);
  expect(states.sort()).toEqual(['days unknown', 'notes pending', 'notes unknown']);
  for (const { id } of files.filter(({ status }) => status === 'unknown'))
    await w.run('resolve', { id, as: 'delivered' });
  await w.run('run');
  await w.query(`update note set sent = false where ref = 'b'`);
  await w.run('run');
  expect(Object.values(held(join(w.directory, 'out'))).map((text) => text.trim())).toEqual(['a,2', 'b,2']);
});

function withSensitiveKey() {
  const { 'interfaces/days.yaml': _, ...files } = contracts(1);
  return { ...files, 'layouts/note.yaml': layout('note').replace('name: ref', 'name: ref, sensitive: true') };
}

it('tells a new row from those that went, by a sensitive key that the ledger does not hold', async () => {
  const [old, w] = [
    await workspaceWith('postgres', withSensitiveKey()),
    await workspaceWith('duckdb', withSensitiveKey()),
  ];
  const backup = freshFolder();
  await old.query(`insert into note values ('secret-b', false), ('secret-c', false)`);
  await old.run('backup', { folder: backup });
  await old.run('run');
  cpSync(...[old, w].map((one) => join(one.directory, '.waybill/archive')), { recursive: true });
  await w.run('restore', { backup });
  await w.query(`insert into note values ('secret-a', false)`);
  await w.run('resume', { interface: 'notes' });
  await w.run('run');
  const [doubted] = (await w.run('files')).files;
  expect(doubted).toMatchObject({ status: 'unknown', records: { line: 2 } });
  await w.run('resolve', { id: doubted.id, as: 'delivered' });
  await w.run('run');
  expect(Object.values(held(join(w.directory, 'out')))).toEqual([expect.stringMatching(/^secret-a,1\s+$/)]);
  expect(await w.rows('select key from waybill.covered')).toEqual(
    Array(3).fill([expect.stringMatching(/^\*{3} [\da-f]{32}$/)]),
  );
});

it.each(['duckdb', 'postgres'])('refuses on %s to back out a row that went under a sensitive key', async (kind) => {
  const w = await workspaceWith(kind, {
    ...withSensitiveKey(),
    'layouts/in.yaml':
      'format: delimited\nheader: false\nrecords: { line: [{ name: ref }, { name: sent, type: flag }] }',
    'interfaces/in.yaml': '{ layout: in, load: [{ from: line, into: note, key: [ref] }] }',
  });
  await w.loadOne('in', 'due.csv', 'a,N\n');
  await w.loadOne('in', 'never-due.csv', 'b,Y\n');
  await w.run('send', { interface: 'notes' });
  await expect(w.run('backout', { id: 1, reason: 'a test' })).rejects.toThrow('has sent its rows on');
  expect((await w.run('backout', { id: 2, reason: 'a test' })).files[0].status).toBe('backed-out');
});
