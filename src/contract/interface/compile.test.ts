import { describe, expect, it } from 'vitest';
import { kindFor } from '../../codec/kind.ts';
import { Document } from '../document.ts';
import { compileLayout } from '../layout/compile.ts';
import { compileInterface } from './compile.ts';

const layout = compileLayout(
  new Document(
    'orders.yaml',
    `format: delimited
structure: header (order line* note*)*
records:
  header: [{ is: H }, { name: day, type: date }]
  order: [{ is: O }, { name: reference }, { name: version, type: integer }]
  line: [{ is: L }, { name: product }, { name: qty, type: integer }]
  note: [{ is: N }, { name: words }, { name: qty, type: integer }]`,
  ),
  'orders',
);
const compile = (text) =>
  compileInterface(new Document('feed.yaml', text), (name) => (name === 'orders' ? layout : undefined));
const step = (keys) => `load: [{ from: line, into: t, ${keys} }]`;

describe('an interface', () => {
  it.each([
    ['laod: []', '2:1', 'did you mean `load`'],
    ['reject: ordr', '2:9', 'did you mean `order`'],
    ['business_date: order.version', '2:16', 'none is in hand'],
    ['business_date: file.name', '2:16', 'expected a date'],
    ['identity: count(line)', '2:11', 'not known until the whole file is read'],
    ['settings: { site: north }', '2:19', 'a setting is a constant'],
    ['parts: { mark: _p, wait: 1 hour }', '2:16', 'needs {part} and {parts}'],
    ["reject: order\nparts: { mark: '{part}-{parts}', wait: 1 hour }", '2:9', 'load as one'],
    ['kinds: [{ name: a }, { name: b }]', '2:9', 'needs `match`'],
    ['rules: [{ check: qty > 0 }]', '2:18', 'write line.qty or note.qty'],
    ['rules: [{ check: line.qty = note.qty }]', '2:9', 'none encloses the others'],
    ['rules: [{ field: product }]', '2:9', 'one of `check`, `in` and `unique`'],
    ['rules: [{ in: t.c }]', '2:15', '`in` needs a `field`'],
    ["rules: [{ check: product ~ 'a' }]", '2:18', 'cannot run in the store'],
    ['rules: [{ check: rows.added > 0 }]', '2:18', "only in a step's `rules`"],
    ["rules: [{ check: version > 0, message: 'No {verson}' }]", '2:45', 'did you mean `version`'],
    ['load: [{ from: lines, into: t }]', '2:16', 'did you mean `line`'],
    [step('set: { a: old.a }'), '2:41', 'a step with a `key`'],
    [step('set: { a: note.words }'), '2:41', 'none is in hand'],
    [step('set: { _line: 1 }'), '2:45', 'writes `_line` itself'],
    [step('keep: empty'), '2:31', 'needs a `key`'],
    [step('key: [product], newest: order.version'), '2:55', 'must write'],
    [step('key: [product], newest: product'), '2:55', 'a version is a number'],
    [step('rules: [{ check: qty < rows.added }]'), '2:39', 'counts the whole step'],
  ])('reports the mistake in %s', (text, place, words) => {
    expect(() => compile(`layout: orders\n${text}`)).toThrow(`feed.yaml:${place}: `);
    expect(() => compile(`layout: orders\n${text}`)).toThrow(words);
  });

  it('refuses rules that stand beside `send`, where they would never be judged', () => {
    const text = 'send: { to: out, layout: orders, from: t }\nrules: [{ check: qty > 0 }]';
    expect(() => compile(text)).toThrow('feed.yaml:2:1: `rules` here is for files that come in');
  });

  it('gives a kind the layout of its name, unless one is named', () => {
    expect(compile('kinds: [{ name: orders }]').kinds[0].layout).toBe(layout);
    expect(() => compile('kinds: [{ name: notes }]')).toThrow('`layout` is missing');
  });

  it('copies fields by name, less those that are renamed or omitted', () => {
    const columns = (keys) =>
      compile(`layout: orders\n${step(keys)}`).kinds[0].steps[0].assignments.map(({ column }) => column);
    expect(columns('')).toEqual(['product', 'qty']);
    expect(columns('set: { amount: qty, twice: qty * 2 }')).toEqual(['product', 'amount', 'twice']);
    expect(columns('omit: qty, key: [reference, product]')).toEqual(['product', 'reference']);
    expect(columns('key: [product], keep: all')).toEqual(['product']);
  });

  it('checks types against the tables once it is bound', () => {
    const contract = compile(`layout: orders\n${step('rules: [{ field: qty, in: t.product }]')}`);
    const date = { kind: 'date', scale: 0 };
    const bind = () => contract.bind(() => ['product', 'qty'].map((name) => ({ name, type: date, generated: false })));
    expect(bind).toThrow('t.product is a date, and `product` is text');
    expect(() => contract.bind(() => undefined)).toThrow('the store has no table `t`');
  });

  it('binds once a table that was missing is there', () => {
    const contract = compile(`layout: orders\n${step('fields: [qty]')}`);
    expect(() => contract.bind(() => undefined)).toThrow('the store has no table `t`');
    const columns = [{ name: 'qty', type: { kind: 'integer', scale: 0 }, generated: false }];
    expect(contract.bind(() => columns).tables).toEqual(['t']);
  });

  it('gives a file the first kind that matches its name, in any letter case', () => {
    const contract = compile('layout: orders\nkinds: [{ name: a, match: a?.csv }, { name: b, match: a* }]');
    expect(['A1.CSV', 'a1xcsv', 'ba1.csv'].map((name) => kindFor(contract, name)?.name)).toEqual(['a', 'b', undefined]);
  });
});
