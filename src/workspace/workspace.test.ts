import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../test/support/waybill.ts';
import { Workspace } from './workspace.ts';

const address = (settings, environment = {}, files = {}) =>
  new Workspace(folderWith({ 'waybill.yaml': settings, ...files }), environment).storeAddress();

test('an empty waybill.yaml means an embedded store in the workspace, and UTC', () => {
  const folder = folderWith({ 'waybill.yaml': '' });
  const workspace = new Workspace(folder, {});
  expect(workspace.storeAddress()).toEqual({ kind: 'duckdb', path: join(folder, '.waybill', 'store.duckdb') });
  expect(workspace.timeZone()).toBe('UTC');
});

test('WAYBILL_STORE overrides the store, whose secrets are then not needed', () => {
  expect(address('store: ${UNSET}', { WAYBILL_STORE: 'postgres://localhost/b' }).url).toBe('postgres://localhost/b');
});

test('secrets come from the environment, a default or a file, and a password is escaped', () => {
  const settings = 'store: postgres://${WHO}:${file:password}@${WHERE:-localhost}/a';
  expect(address(settings, { WHO: 'ann' }, { password: 'p@ss/#\n' }).url).toBe(
    'postgres://ann:p%40ss%2F%23@localhost/a',
  );
});

test('a variable that is not set is named', () => {
  expect(() => address('store: postgres://a:${PASSWORD}@localhost/a')).toThrow(
    'store: the environment variable PASSWORD is not set',
  );
});

test.each(['mysql://ann:hunter2@localhost/a', 'postgres:/ann:hunter2@localhost', 'host=localhost password=hunter2'])(
  'the store %s is refused without being quoted',
  (store) => {
    expect(() => address('', { WAYBILL_STORE: store })).toThrow(/^WAYBILL_STORE: (?!.*hunter2)/);
  },
);

test('a mistake on the line of a password does not show the password', () => {
  for (const settings of ['stor: postgres://ann:hunter2@localhost/a', 'store: "postgres://ann:hunter2@localhost/a']) {
    let problems: unknown;
    try {
      address(settings);
    } catch (error) {
      problems = error.problems;
    }
    expect(JSON.stringify(problems)).toContain('postgres://ann:');
    expect(JSON.stringify(problems)).not.toContain('hunter2');
  }
});

test('an unknown key and an unknown time zone are placed', () => {
  expect(() => address('store: a\ntimezone: UTC')).toThrow(/waybill.yaml:2:1: .*did you mean `time_zone`/);
  expect(() => address('time_zone: Europe/Londres')).toThrow(/waybill.yaml:1:12: `Europe\/Londres` is not a time zone/);
});

test('migrations run in the order of their numbers', () => {
  const folder = folderWith({
    'schema/10_b.sql': '',
    'schema/9_a.sql': '',
    'schema/.9_a.sql': '',
    'schema/notes.md': '',
  });
  expect(new Workspace(folder, {}).migrations().map(({ name }) => name)).toEqual(['9_a.sql', '10_b.sql']);
});
