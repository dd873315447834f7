import { chmodSync, chownSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ordinaryUser } from '../support/postgres.ts';
import { folderWith, waybill } from '../support/waybill.ts';

const coded = (code) => `{ format: fixed, records: { row: [{ name: code, width: 6, codes: [${code}] }] } }`;

function setUp(files = {}) {
  const cwd = folderWith({
    'waybill.yaml': 'time_zone: UTC',
    'layouts/codes.yaml': coded('QUARTZ'),
    'day.txt': 'QUARTZ\n',
    ...files,
  });
  const cache = join(folderWith(), 'cache');
  const run = (words, env?) => waybill(words, { cwd, env: { WAYBILL_CACHE: cache, ...env } });
  return {
    cwd,
    cache,
    run,
    check: (contract = 'codes', env?) => run(['check', contract, 'day.txt'], env).status,
    put: (path, text) => writeFileSync(join(cwd, path), text),
    entries: () => readdirSync(cache).map((name) => join(cache, name)),
  };
}

test('a second check leaves the entries as they are, and `diff` still finds its places', () => {
  const { check, entries, run } = setUp({ 'layouts/other.yaml': coded('FELDSP') });
  const times = () => entries().map((path) => statSync(path).mtimeMs);
  const first = [check(), times()];
  expect(times()).not.toEqual([]);
  expect([check(), times()]).toEqual(first);
  const diff = (env?) => run(['diff', 'codes', 'other', '--json'], env).json();
  expect(diff()).toEqual(diff({ WAYBILL_CACHE: '' }));
});

test('an edit of an interface, its layout or the base of that takes effect at once, as does a nearer file', () => {
  const { check, put, cwd } = setUp({
    'interfaces/daily.yaml': 'layout: own',
    'layouts/own.yaml': 'extends: codes',
    'near/own.yaml': 'extends: codes',
  });
  expect(check('daily')).toBe(0);
  put('layouts/codes.yaml', coded('GARNET'));
  expect([check('daily'), check('near/own.yaml')]).toEqual([1, 1]);
  put('near/codes.yaml', coded('QUARTZ'));
  expect(check('near/own.yaml')).toBe(0);
  put('layouts/own.yaml', coded('QUARTZ'));
  expect(check('daily')).toBe(0);
  put('interfaces/daily.yaml', 'layout: codes');
  expect(check('daily')).toBe(1);
  rmSync(join(cwd, 'near/codes.yaml'));
  expect(check('near/own.yaml')).toBe(1);
});

test('so does an edit of an XSD', () => {
  const schema = (type) =>
    `<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="a"><complexType><attribute name="b" type="${type}"/></complexType></element></schema>`;
  const { check, put } = setUp({
    'layouts/codes.yaml':
      "{ format: xml, xsd: a.xsd, records: { row: { path: a, fields: [{ name: b, path: '@b' }] } } }",
    'layouts/a.xsd': schema('string'),
    'day.txt': '<a b="x"/>',
  });
  expect(check()).toBe(0);
  put('layouts/a.xsd', schema('integer'));
  expect(check()).toBe(1);
});

test('an entry that is damaged or cut, or a cache that cannot be written, changes nothing', () => {
  const { check, entries, cwd } = setUp();
  const spoil = (change) => {
    for (const path of entries()) writeFileSync(path, change(readFileSync(path, 'latin1')), 'latin1');
  };
  check();
  spoil((text) => text.replaceAll('"\x06QUARTZ', '"\x06QUARTS'));
  expect(check()).toBe(0);
  spoil((text) => text.slice(0, 40));
  expect(check()).toBe(0);
  for (const path of entries()) {
    rmSync(path);
    mkdirSync(path);
  }
  const blocked = entries();
  expect([check(), entries()]).toEqual([0, blocked]);
  expect(check('codes', { WAYBILL_CACHE: join(cwd, 'day.txt', 'cache') })).toBe(0);
});

test('a folder that another user could write to is not used', () => {
  const { check, entries, cache } = setUp();
  mkdirSync(cache);
  chmodSync(cache, 0o777);
  expect([check(), entries()]).toEqual([0, []]);
  const { uid, gid } = ordinaryUser();
  if (uid === undefined) return;
  chmodSync(cache, 0o700);
  chownSync(cache, uid, gid);
  expect([check(), entries()]).toEqual([0, []]);
});

test("a file that is given in the contract's place is not copied to the cache", () => {
  const { check, entries } = setUp({ 'cards.json': '{ "card": "4242424242424242" }' });
  expect([check(), check('./cards.json')]).toEqual([0, 2]);
  expect(entries().filter((path) => readFileSync(path).includes('4242424242'))).toEqual([]);
});
