import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rehearse } from '../../src/engine/rehearsal.ts';
import { openLedger } from '../../src/operations/premises/store.ts';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { interfaceOf, kinds, notes } from './notes.ts';

const outcomes = ({ files, faults, outcome }) => [
  files.map(({ name, status }) => `${name} ${status}`),
  faults.map((fault) => `${fault.interface} ${fault.kind}`),
  outcome,
];

describe.each(stores)('run on %s', (kind) => {
  test('goes on past a broken contract or endpoint, alerts once, and closes the alert when it is mended', async () => {
    const w = await workspaceWith(kind, { ...notes(), 'a/1.csv': 'text\none\n', 'b/2.csv': 'text\ntwo\n' });
    w.write('interfaces/a.yaml', interfaceOf('a', 'nonsense: 1\n'));
    expect(outcomes(await w.run('run', { dryRun: true }))).toEqual([['2.csv accepted'], ['a usage'], 'usage']);
    expect([await w.statuses(), kinds(await w.run('alerts'))]).toEqual([[], []]);
    expect(outcomes(await w.run('run'))).toEqual([['2.csv accepted'], ['a usage'], 'usage']);
    await w.run('run');
    expect(kinds(await w.run('alerts'))).toEqual(['a failed']);

    w.write('interfaces/a.yaml', interfaceOf('a'));
    w.write('waybill.yaml', `endpoints: { a: a, b: ${join(w.directory, '..', 'not-mounted', 'b')} }\n`);
    expect(outcomes(await w.run('run'))).toEqual([['1.csv accepted'], ['b outside'], 'outside']);
    expect(outcomes(await w.run('run', { interface: 'a' }))).toEqual([[], [], 'well']);
    expect(kinds(await w.run('alerts'))).toEqual(['b unreachable']);

    const alertsAfter = async (contract) => {
      if (contract) w.write('interfaces/b.yaml', contract);
      else rmSync(join(w.directory, 'interfaces/b.yaml'));
      await w.run('run');
      return kinds(await w.run('alerts'));
    };
    expect(await alertsAfter('layout: note')).toEqual([]);
    expect(await alertsAfter(interfaceOf('b'))).toEqual(['b unreachable']);
    expect(await alertsAfter(undefined)).toEqual([]);
    expect(await alertsAfter(interfaceOf('b'))).toEqual(['b unreachable']);

    w.write('waybill.yaml', notes()['waybill.yaml']);
    expect(outcomes(await w.run('run'))).toEqual([[], [], 'well']);
    expect(kinds(await w.run('alerts'))).toEqual([]);
  });

  test('starts a dry run afresh when real work gets in its way', async () => {
    const w = await workspaceWith(kind, notes());
    const store = await w.inContext({}, openLedger);
    let starts = 0;
    const realWork = () => store.transaction((transaction) => transaction.lock('busy'));
    const others = [];
    const seen = await rehearse(store, async (transact) => {
      starts++;
      await transact((transaction) => transaction.query('select 1'));
      others.push(realWork());
      // On a later start the rehearsal holds the lock, and real work waits for it.
      if (starts === 1) await others[0];
      return transact((transaction) => transaction.lock('busy').then(() => 'the preview'));
    });
    await Promise.all(others);
    expect([seen, starts]).toEqual(['the preview', kind === 'duckdb' ? 2 : 1]);
  });

  test('passes over a paused interface, and catches up when it is resumed', async () => {
    const w = await workspaceWith(kind, { ...notes(), 'a/1.csv': 'text\none\n' });
    const act = async (name, more = {}) => (await w.run(name, { interface: 'a', reason: 'a move', ...more })).acted;
    expect([await act('pause', { dryRun: true }), await act('pause'), await act('pause')]).toEqual([true, true, false]);
    expect(await w.run('run')).toMatchObject({ files: [], paused: ['a'] });
    expect([await act('resume'), await act('resume')]).toEqual([true, false]);
    expect(outcomes(await w.run('run'))[0]).toEqual(['1.csv accepted']);
    expect(await w.rows("select action, reason from waybill.audit where subject = 'interface a' order by id")).toEqual([
      ['pause', 'a move'],
      ['resume', 'a move'],
    ]);
  });
});

test('an environment has its own store, archive and endpoints, and inherits none', async () => {
  const files = { 'a/live.csv': 'text\nlive\n', 'b/live.csv': 'text\nlive\n', 'trial/test.csv': 'text\ntest\n' };
  // Here WAYBILL_STORE names the production store.
  const w = await workspaceWith('postgres', {
    ...notes('environments: { test: { endpoints: { a: trial } } }'),
    ...files,
  });
  expect(outcomes(await w.run('run', { env: 'test' }))).toEqual([['test.csv accepted'], ['b usage'], 'usage']);
  expect(await w.statuses()).toEqual([]);
  const has = (path) => existsSync(join(w.directory, '.waybill', path));
  expect(['archive', 'environments/test/archive', 'environments/test/store.duckdb'].map(has)).toEqual([
    false,
    true,
    true,
  ]);
  await expect(w.run('run', { env: 'tset' })).rejects.toThrow('no environment named `tset`; it has test');
});
