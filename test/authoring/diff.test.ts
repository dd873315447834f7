import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';

const FIXED = `format: fixed
structure: header item* trailer
records:
  header: [{ is: H }]
  item:
    - { is: I }
    - { name: state, width: 1, codes: [A, B] }
    - { name: amount, picture: 9(3)V99, check: amount > 0 }
    - { name: code, width: 4, pattern: '[A-Z]+' }
  trailer: [{ is: T }, { name: items, picture: 9(3), equals: count(item) }]
`;
const CSV = `format: delimited
records:
  row:
    - { name: code, size: 4 }
    - { name: card, sensitive: true, type: decimal, scale: 0 }
    - { name: day, type: date, format: dd/MM/yyyy }
`;
const XML = `format: xml
records:
  order: { path: Order, fields: [{ name: id, path: Id }, { record: line, min: 0 }] }
  line: { path: Line, fields: [{ name: qty, path: Qty }] }
`;
const LAST = "'[A-Z]+' }\n";

// Each is a layout, an edit to it, what that does to senders and readers, and words that say so.
it.each([
  [FIXED, '[A, B]', '[A, B, C]', 'safe breaks', 'item.state:7 its codes gain C'],
  [FIXED, '[A, B]', '[A]', 'breaks safe', 'its codes lose B'],
  [FIXED, 'name: code', 'name: label', 'safe breaks', 'item.label:9 it was named code'],
  [FIXED, 'width: 1', 'width: 2', 'breaks breaks', 'item.code:9 it moves from columns 8-11 to columns 9-12'],
  [FIXED, '9(3)V99', '9(4)V9', 'breaks breaks', 'from decimal(5,2) to decimal(5,1)'],
  [FIXED, '[A-Z]+', '[A-Y]+', 'unknown unknown', 'its pattern changes'],
  [
    FIXED,
    'amount > 0',
    'amount > 1',
    'unknown unknown',
    'item.amount:8 the check changes from `amount > 0` to `amount > 1`',
  ],
  [FIXED, ', check: amount > 0', '', 'safe unknown', 'is removed'],
  [FIXED, 'item*', 'item+', 'breaks safe', 'structure:2 a file of `header trailer` is now refused'],
  [FIXED, 'is: H', 'is: [H, X]', 'safe safe', 'its constant changes'],
  [FIXED, 'is: H', 'is: [X, H]', 'safe breaks', 'its constant changes'],
  [
    FIXED,
    LAST,
    `${LAST}    - { name: note, width: 9, optional: true }\n`,
    'safe breaks',
    'item.note:10 it is new and optional',
  ],
  [FIXED, LAST, `${LAST}    - { name: note, width: 9 }\n`, 'breaks breaks', 'it is new and required'],
  [FIXED, 'format: fixed', 'format: fixed\nname: a{day:yyyyMMdd}.txt', 'breaks safe', "name:2 the files' name"],
  [CSV, 'size: 4', 'size: 4, optional: true', 'safe breaks', 'it is now optional'],
  [FIXED.replace('is: H }', 'is: H }, { width: 9 }'), 'width: 9', 'width: 5', 'unknown safe', 'from 10 to 6'],
  [CSV, 'size: 4', 'size: 8', 'safe breaks', 'from text(4) to text(8)'],
  [CSV, 'size: 4', 'size: 4, column: [code, Kode]', 'safe safe', 'its heading changes'],
  [CSV, 'dd/MM', 'MM/dd', 'breaks breaks', 'its format changes'],
  [CSV, 'size: 4 }', 'size: 4 }\n    - { name: note, optional: true }', 'safe safe', 'it is new and optional'],
  [CSV, 'format: delimited', 'format: delimited\nunknown_columns: reject', 'breaks safe', 'unknown_columns:2'],
  [XML, 'path: Qty', 'path: Quantity', 'breaks breaks', 'line.qty:4 its path changes from Qty to Quantity'],
  [XML, 'min: 0', 'min: 1', 'breaks safe', 'it came 0 or more times, and now comes 1 or more'],
  [
    XML,
    'min: 0 }] }',
    'min: 0 }, { record: note }] }\n  note: { path: Note, fields: [{ name: text }] }',
    'safe safe',
    'the record type is new',
  ],
])('judges edit %#', async (layout, from, to, effects, words) => {
  const workspace = await workspaceWith('duckdb', {
    'layouts/a.yaml': layout,
    'layouts/b.yaml': layout.replace(from, to),
  });
  const result = await workspace.run('diff', { old: 'a', new: 'b' });
  const said = result.changes.map(({ subject, line, message }) => `${subject}:${line} ${message}`).join('\n');
  expect(said).toContain(words);
  expect(`${result.senders} ${result.readers}`, said).toBe(effects);
  expect(result.outcome).toBe(effects.includes('breaks') ? 'refused' : 'well');
  expect((await workspace.run('diff', { old: 'a', new: 'b', strict: true })).breaks).toBe(effects !== 'safe safe');
});

it('finds no change in a copy of any built-in format, nor in record types that swap places', async () => {
  const workspace = await workspaceWith('duckdb', {
    'layouts/a.yaml': FIXED,
    'layouts/b.yaml': `${FIXED.replace('  header: [{ is: H }]\n', '')}  header: [{ is: H }]\n`,
  });
  expect((await workspace.run('diff', { old: 'a', new: 'b' })).changes).toEqual([]);
  for (const name of readdirSync('formats').filter((each) => each.endsWith('.yaml'))) {
    const copy = workspace.write('layouts/copy.yaml', `extends: ${name.replace('.yaml', '')}`);
    expect((await workspace.run('diff', { old: `formats/${name}`, new: copy })).changes).toEqual([]);
  }
});

it("judges an interface's own keys and columns", async () => {
  const workspace = await workspaceWith('duckdb', {});
  const old = readFileSync('template/interfaces/payments.yaml', 'utf8');
  workspace.write('layouts/payments.yaml', readFileSync('template/layouts/payments.yaml'));
  workspace.write('interfaces/old.yaml', old);
  workspace.write(
    'interfaces/new.yaml',
    `${old.replace('into: payment', 'into: payment, omit: payee')}rules: [{ check: payment.amount < 9 }]\ndescription: New`,
  );
  const { changes } = await workspace.run('diff', { old: 'old', new: 'new' });
  expect(changes.map(({ subject, senders, readers }) => `${subject} ${senders} ${readers}`)).toEqual([
    'payment.payee safe breaks',
    'load[1].omit unknown unknown',
    'rules[1] unknown safe',
    'description safe safe',
  ]);
  await expect(workspace.run('diff', { old: 'old', new: 'payments' })).rejects.toThrow('compare two of a kind');
});

describe.each(stores)('on %s', (kind) => {
  it('lists the archived files that would change, masks secrets, and changes nothing', async () => {
    const contract = 'layout: rows\nload: [{ from: row, into: kept }]\n';
    const workspace = await workspaceWith(kind, { 'layouts/rows.yaml': CSV, 'interfaces/rows.yaml': contract });
    const file = (...lines) => `code,card,day\n${lines.join('\n')}\n`;
    // The first runs to several batches.
    const same = Array.from({ length: 60_000 }, () => 'A,41110,01/01/2027');
    await workspace.load('rows', { 'swapped.csv': file(...same, 'B,4111,02/03/2027') }, { now: '2027-03-01T09:00Z' });
    await workspace.load(
      'rows',
      { 'same.csv': file(same[0]), 'broken.csv': file('C,4111,31/01/2027'), 'mended.csv': file('D,4111,01/31/2027') },
      { now: '2027-03-02T09:00Z' },
    );
    const state = () =>
      workspace.rows(
        `select ${['kept', 'waybill.file', 'waybill.act', 'waybill.alert'].map((table, at) => `(select count(*) from ${table}) as c${at}`)}`,
      );
    const before = await state();
    const changed = async (text, more = {}, path = 'layouts/next.yaml') => {
      const { history } = await workspace.run('diff', {
        old: 'rows',
        new: workspace.write(path, text),
        history: true,
        ...more,
      });
      return history.changed.map((each) => `${each.name}:${each.line} ${each.old} ${each.new}: ${each.message}`);
    };
    const from = '2027-03-02';

    expect(await changed(CSV.replace('dd/MM', 'MM/dd'))).toEqual([
      'swapped.csv:60002 valid valid: row.day was 2027-03-02, and would be 2027-02-03',
      expect.stringMatching(/^broken.csv:2 valid invalid: /),
      expect.stringMatching(/^mended.csv:2 invalid valid: no longer: /),
    ]);
    expect(await changed(CSV.replace('scale: 0', 'scale: 2, point: implied'), { from })).toEqual([
      'same.csv:2 valid valid: row.card was ***, and would be ***',
      'broken.csv:2 valid valid: row.card was ***, and would be ***',
    ]);
    const exposed = await changed(CSV.replace('sensitive: true', 'codes: [1]'), { from });
    expect([exposed.length, exposed.join().includes('4111')]).toEqual([2, false]);
    const ruled = `${contract}rules: [{ check: row.code <> 'C', message: No more C }]`;
    expect(await changed(ruled, { from }, 'interfaces/next.yaml')).toEqual([
      'broken.csv:2 accepted rejected: No more C',
    ]);
    await expect(changed(CSV, { to: '2020-01-01' })).rejects.toThrow('no such files');
    expect(await state()).toEqual(before);
  });
});
