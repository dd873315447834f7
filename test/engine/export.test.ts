import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { feed, items, lines, orders } from './contracts.ts';

const xml = `
format: xml
records:
  list: { path: list, fields: [{ name: sender }, { record: item }] }
  item: [{ name: code }, { name: qty, type: integer }]`;
const fixed = `
format: fixed
structure: item* end
records:
  item: [{ is: I }, { name: code, width: 1 }, { name: qty, type: integer, width: 2 }]
  end: [{ is: E }]`;
const alone = (record) => `reject: ${record}\nload: [{ from: ${record}, into: loaded }]`;
const item = (code, qty) => `  <item><code>${code}</code><qty>${qty}</qty></item>`;
const list = (...inside) =>
  lines('<?xml version="1.0" encoding="ISO-8859-1"?>', '<list><sender>é</sender>', ...inside, '</list>');
const squeezed = (text) => text.replace(/\n\s*/g, '\n');

describe.each(stores)('exporting failed records on %s', (kind) => {
  it.each([
    [
      'CSV',
      items,
      'item',
      '\ufeffcode,qty\r\na,1\r\n"b\nb",x\r\nc,2\r\nd,3\r\ne,y\r\nf,4',
      '\ufeffcode,qty\r\n"b\nb",x\r\ne,y\r\n',
    ],
    ['fixed width', fixed, 'item', lines('Ia 1', 'Ibxx', 'Ic 2', 'E'), lines('Ibxx', 'E')],
    [
      'groups',
      orders,
      'order',
      lines('H,2027-03-01,1', 'O,A,,', 'L,p,1', 'O,B,,', 'L,p,1', 'L,q,x', 'O,C,,', 'L,p,1'),
      lines('H,2027-03-01,1', 'O,B,,', 'L,p,1', 'L,q,x'),
    ],
  ])('keeps their bytes and all that is around them: %s', async (_, layout, record, sent, failed) => {
    const w = await workspaceWith(kind, feed(layout, alone(record)));
    await w.loadOne('feed', 'a', sent);
    await w.run('export', { id: 1 });
    expect(w.output()).toBe(failed);
  });

  it('keeps an XML document whole, in its own encoding, so that it loads once it is mended', async () => {
    const w = await workspaceWith(kind, feed(xml, alone('item')));
    await w.loadOne(
      'feed',
      'a.xml',
      Buffer.from(list(item('à', 1), item('b', 2), item('ç', 'x'), item('d', 4)), 'latin1'),
    );
    const out = join(w.directory, 'failed.xml');
    expect(await w.run('export', { id: 1, out })).toMatchObject({ records: 1 });
    const text = readFileSync(out, 'latin1');
    expect(squeezed(text)).toBe(squeezed(list(item('ç', 'x'))));
    await w.loadOne('feed', 'b.xml', Buffer.from(text.replace('>x<', '>3<'), 'latin1'));
    expect(await w.rows('select code from loaded order by qty')).toEqual([['à'], ['b'], ['ç'], ['d']]);
    await expect(w.run('export', { id: 2 })).rejects.toThrow('no failed records');
  });

  it('gives all of a file that was rejected whole', async () => {
    const w = await workspaceWith(kind, feed(items, 'load: [{ from: item, into: loaded }]'));
    await w.loadOne('feed', 'a', lines('code,qty', 'a,1', 'b,x'));
    await w.run('export', { id: 1 });
    expect(w.output()).toBe(lines('code,qty', 'a,1', 'b,x'));
  });
});

it('an export whose reader goes away is in the audit trail all the same', async () => {
  const w = await workspaceWith('postgres', {
    'layouts/feed.yaml': fixed,
    'interfaces/feed.yaml': `layout: feed\n${alone('item')}`,
  });
  await w.loadOne('feed', 'a.txt', lines('Ia 1', 'Ibxx', 'E'));
  await expect(w.run('export', { id: 1, out: '/dev/full' })).rejects.toThrow('the disk is full');
  expect(await w.rows('select action, result from waybill.audit')).toEqual([['export', '1 failed records']]);
});
