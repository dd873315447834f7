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

it('counts the rows that share a masked key, and stops no more files than went', async () => {
  const files = contracts(1);
  delete files['interfaces/days.yaml'];
  files['layouts/note.yaml'] = layout('note').replace('name: ref', 'name: ref, sensitive: true');
  files['interfaces/notes.yaml'] = files['interfaces/notes.yaml'].replace('order: ref', 'order: ref, per: row');
  const [old, w, backup] = [
    await workspaceWith('postgres', files),
    await workspaceWith('duckdb', files),
    freshFolder(),
  ];
  await old.query(`insert into note values ('b', false), ('c', false)`);
  await old.run('backup', { folder: backup });
  await w.run('restore', { backup });
  expect(await w.query('select value, times from waybill.sent_since_backup')).toEqual([{ value: '***', times: 2 }]);
  await w.run('resume', { interface: 'notes' });
  await w.run('run');
  await w.query(`insert into note values ('a', false)`);
  await w.run('run');
  expect((await w.run('files')).files.map(({ status }) => status).sort()).toEqual(['pending', 'unknown', 'unknown']);
});
