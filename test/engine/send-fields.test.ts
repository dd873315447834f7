import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';

/** The day is a Saturday, which has a file only if its rows are counted. */
async function sent(kind, schema, fields, set = {}) {
  const { run, directory } = await workspaceWith(kind, {
    'waybill.yaml': 'time_zone: UTC\nendpoints: { out: out }\n',
    'schema/001.sql': schema,
    'layouts/l.yaml': JSON.stringify({
      format: 'delimited',
      header: false,
      name: '{day:yyyyMMdd}.csv',
      records: { row: fields },
    }),
    'interfaces/i.yaml': JSON.stringify({
      first: '2027-03-06',
      send: {
        to: 'out',
        layout: 'l',
        daily: { date: 'day', days: 'mon-fri' },
        from: 't',
        order: 'id',
        records: { row: { set } },
      },
    }),
  });
  const { files } = await run('send', { interface: 'i', date: '2027-03-06', now: '2027-03-07T12:00:00Z' });
  const [file] = files;
  return {
    file,
    lines: readFileSync(join(directory, 'out', file.name), 'utf8')
      .split(/\r?\n/)
      .slice(0, -1),
  };
}

describe.each(stores)('the fields of a file sent from %s', (kind) => {
  const table = (columns, count) =>
    `create table t as select date '2027-03-06' as day, id ${columns} from generate_series(1, ${count}) s (id)`;

  it('have a constant in every row, and each row has its warning', async () => {
    const fields = [
      { name: 'id', type: 'integer' },
      { name: 'word' },
      { name: 'none', optional: true },
      { name: 'amount', type: 'decimal', scale: 2 },
      { name: 'run', type: 'integer' },
      { name: 'short', size: 3, cut: true },
    ];
    const set = { word: "'Zoë''s'", none: "''", amount: '1.5', run: 'file.sequence', short: "'abcdef'" };
    const { file, lines } = await sent(kind, table('', 600), fields, set);
    expect(lines).toEqual(Array.from({ length: 600 }, (_, at) => `${at + 1},Zoë's,,1.50,1,abc`));
    expect(file.findings.reduce((sum, { count }) => sum + count, 0)).toBe(600);
  });

  it('each have their own column or constant, where many are alike', async () => {
    const kinds = [
      [{ type: 'integer' }, (at) => `id * 100 + ${at}`, (id, at) => id * 100 + at],
      [{ optional: true }, (at) => `case when id <> 2 then 't${at}' end`, (id, at) => (id === 2 ? '' : `t${at}`)],
      [{ optional: true }, undefined, (_, at) => `k${at}`],
    ];
    const all = Array.from({ length: 60 }, (_, at) => kinds[at % 3]);
    const columns = all.map(([, sql], at) => (sql ? `, ${sql(at)} as f${at}` : '')).join('');
    const set = Object.fromEntries(all.flatMap(([, sql], at) => (sql ? [] : [[`f${at}`, `'k${at}'`]])));
    const fields = all.map(([keys], at) => ({ name: `f${at}`, ...keys }));
    const { lines } = await sent(kind, table(columns, 3), fields, set);
    expect(lines).toEqual([1, 2, 3].map((id) => all.map(([, , value], at) => value(id, at)).join()));
  });
});
