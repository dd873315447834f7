import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { marks, workspaceWith } from '../support/workspace.ts';
import { feed, items, lines, orders } from './contracts.ts';

const known = `create table known (name text, least integer); insert into known values ('x', 1), ('y', 5)`;
const ruled = (rules, layout = items) => feed(layout, `rules: [${rules}]\nload: [{ from: item, into: item }]`, known);
const messages = (file) => file.findings.map(({ line, message }) => `${line}: ${message}`);

describe.each(stores)('rules on %s', (kind) => {
  it("lists every reason by line, the layout's too, in the contract's words", async () => {
    const w = await workspaceWith(
      kind,
      ruled(`{ field: item.name, in: known.name, message: "Name {value} of {code} isn't known" },
        { field: qty, check: qty >= min(known.least) filter (where known.name = name) },
        { unique: [code] }`),
    );
    const file = await w.loadOne('feed', 'a.csv', lines('code,name,qty', 'a,x,1', 'b,z,bad', 'c,y,4', 'a,,'));
    expect(marks(file)).toEqual(['3 bad-number', '3 not-found', '4 check', '5 repeated']);
    expect(messages(file).slice(1)).toEqual([
      "3: Name z of b isn't known",
      '4: qty 4 breaks the rule qty >= min(known.least) filter (where known.name = name)',
      '5: code a comes again (first on line 2)',
    ]);
    expect(file.findings[1]).toMatchObject({ record: 'item', field: 'name', found: 'z' });
    expect(await w.rows('select * from item')).toEqual([]);
  });

  it('skips a rule that reads a field which the layout refused', async () => {
    const w = await workspaceWith(kind, ruled('{ check: qty is not null }'));
    expect(marks(await w.loadOne('feed', 'a.csv', lines('code,qty', 'a,bad', 'b,')))).toEqual([
      '2 bad-number',
      '3 check',
    ]);
  });

  it.each([
    [
      'else: warn',
      [
        ['a', 'x'],
        ['b', 'z'],
      ],
    ],
    ['else: ignore', [['a', 'x']]],
    [
      `use: "'y'"`,
      [
        ['a', 'x'],
        ['b', 'y'],
      ],
    ],
  ])('with %s, accepts the file with a warning', async (verdict, rows) => {
    const w = await workspaceWith(kind, ruled(`{ field: name, in: known.name, ${verdict} }`));
    const file = await w.loadOne('feed', 'a.csv', lines('code,name', 'a,x', 'b,z'));
    expect(file).toMatchObject({
      status: 'accepted',
      loaded: rows.length,
      findings: [{ severity: 'warning', line: 3 }],
    });
    expect(await w.rows('select code, name from item order by 1')).toEqual(rows);
  });

  it('folds many faults of one rule, and counts them all', async () => {
    const w = await workspaceWith(kind, ruled('{ field: name, in: known.name }'));
    const file = await w.loadOne('feed', 'a.csv', lines('code,name', ...Array(500).fill('a,z')));
    expect(file.findings).toHaveLength(100);
    expect(file.findings.at(-1)).toMatchObject({ line: 101, count: 401, lastLine: 501 });
  });

  it('masks sensitive values everywhere that they would be kept or shown', async () => {
    const layout = items.replace('name: name,', 'name: name, sensitive: true,');
    const contract = `
rules: [{ field: name, in: known.name, message: "{value} {upper(name)} {max(item.name)}" }]
load: [{ from: item, into: item, fields: [code, name], key: [name], rules: [{ check: "new.name = 'x'", field: name }] }]`;
    const w = await workspaceWith(
      kind,
      feed(layout, contract, `${known}; create table item (code text, name text check (name < 'p'))`),
    );
    const file = await w.loadOne('feed', 'a.csv', lines('code,name', 'a,secret', 'b,secret', 'c,x'));
    expect(marks(file)).toEqual(expect.arrayContaining(['2 not-found', '2 check', '3 repeated', '4 constraint']));
    expect(JSON.stringify([file, await w.query('select * from waybill.finding')])).not.toMatch(/secret/i);
  });

  it.each([
    ['too few rows', 'count(item) >= 3'],
    ['too large a total', 'sum(item.qty) <= 2'],
  ])('holds a file with %s, until it is released', async (_, check) => {
    const w = await workspaceWith(kind, ruled(`{ check: ${check}, else: hold }`));
    const held = await w.loadOne('feed', 'a.csv', lines('code,qty', 'a,1', 'b,2'));
    expect(held).toMatchObject({ status: 'held', read: 2, ignored: 2 });
    expect(await w.rows('select count(*) from item')).toEqual([[0]]);
    const { files } = await w.run('resolve', { id: 1, as: 'accepted' });
    expect(files).toMatchObject([{ status: 'accepted', loaded: 2, findings: [{ severity: 'warning', code: 'held' }] }]);
  });

  it('rejects, and does not hold, a file that also has errors', async () => {
    const w = await workspaceWith(
      kind,
      ruled('{ check: count(item) >= 3, else: hold }, { field: name, in: known.name }'),
    );
    const file = await w.loadOne('feed', 'a.csv', lines('code,name', 'a,z'));
    expect([file.status, marks(file)]).toEqual(['rejected', ['2 not-found']]);
  });

  it('holds a gap in a sequence, and lets it through once the gap is filled', async () => {
    const contract = `
sequence: header.number
rules: [{ check: file.sequence = last.sequence + 1, else: hold, message: '{file.sequence} does not follow {last.sequence}' }]
load: [{ from: order, into: head }]`;
    const w = await workspaceWith(kind, feed(orders, contract));
    for (const number of [7, 9, 8]) await w.loadOne('feed', `${number}`, lines(`H,2027-03-01,${number}`));
    expect((await w.run('show', { id: 2 })).reason).toBe('9 does not follow 7');
    await w.run('replay', { id: 2 });
    expect(await w.statuses()).toEqual(['accepted', 'accepted', 'accepted']);
  });

  it('holds known content under a new name, and lets an operator set it aside', async () => {
    const w = await workspaceWith(
      kind,
      ruled('{ check: file.known_as is null, else: hold, message: "Seen as {file.known_as}" }'),
    );
    const { files } = await w.load('feed', { 'a.csv': lines('code', 'a'), 'b.csv': lines('code', 'a') });
    expect(files[1]).toMatchObject({ status: 'held', reason: 'Seen as a.csv' });
    await w.run('resolve', { id: 2, as: 'ignored', reason: 'sent twice' });
    expect((await w.run('resolve', { id: 2, as: 'ignored', reason: 'sent twice' })).acted).toBe(false);
    expect(await w.statuses()).toEqual(['accepted', 'ignored']);
  });

  it('rejects on size without reading the file', async () => {
    const w = await workspaceWith(kind, ruled('{ check: file.size < 10, message: Too large }'));
    expect(await w.loadOne('feed', 'a.csv', lines('code,qty', 'a,bad'))).toMatchObject({
      status: 'rejected',
      reason: 'Too large',
      read: 0,
    });
  });

  it('aggregates over the records inside the one in hand', async () => {
    const contract = 'rules: [{ field: order.reference, check: sum(line.qty) > 0 and count(line) < 3 }]';
    const w = await workspaceWith(kind, feed(orders, contract));
    const file = await w.loadOne(
      'feed',
      '1',
      lines('H,2027-03-01,1', 'O,A,,', 'L,p,1', 'L,q,1', 'O,B,,', 'O,C,,', 'L,p,4'),
    );
    expect(marks(file)).toEqual(['5 check']);
  });
});
