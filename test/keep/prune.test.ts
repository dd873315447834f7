import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { receive } from '../../src/engine/receive/receive.ts';
import { readyInterface } from '../../src/engine/tables/ready.ts';
import { arrivingFiles } from '../../src/operations/exchange/arriving.ts';
import { inputFile } from '../../src/operations/files/input-file.ts';
import { withEngine } from '../../src/operations/premises/engine.ts';
import { openSchema } from '../../src/operations/premises/store.ts';
import { outboundWorkspace, SEND } from '../deliver/support.ts';
import { feed, items } from '../engine/contracts.ts';
import { freshFolder, quickStores } from '../support/stores.ts';
import { waybill } from '../support/waybill.ts';
import { workspaceWith } from '../support/workspace.ts';
import { archived, csv, differences, everyRow, everyWay, namesIn } from './support.ts';

const on = (day) => ({ now: `2027-${day}T12:00:00Z` });
const deadMark = () => `${encodeURIComponent(hostname())}@${spawnSync('true').pid}@x`;

describe.each(quickStores)('retention on %s', (kind) => {
  it('prunes each part at its own time, and never forgets a file', async () => {
    const keep = 'keep: { bytes: 30 days, undo: 60 days, findings: 60 days, rows: 90 days }';
    const w = await workspaceWith(kind, {
      ...everyWay(`receive: { from: inbox, settle: 0 seconds, match: '*.csv' }\n${keep}`),
      'waybill.yaml': 'endpoints: { inbox: inbox }',
      'interfaces/other.yaml': 'layout: feed\nload: [{ from: item, into: other }]',
      'inbox/1.csv': csv('a,one,1', 'b,two,2'),
    });
    await w.run('run', on('01-01'));
    w.write('inbox/2.csv', csv('b,later,3', 'c,bad,x'));
    w.write('inbox/3.csv', csv('s,shared,4'));
    await w.run('run', on('01-01'));
    const { files } = await w.run('files');
    await w.run('load', { interface: 'other', files: [join(w.directory, 'inbox/3.csv')], ...on('01-01') });
    const there = () => files.map(({ sha256 }) => existsSync(archived(w, sha256)));
    const prune = async (day, more = {}) => (await w.run('prune', { ...on(day), ...more })).interfaces[0];
    expect(await prune('01-30')).toMatchObject({ contents: 0, undo: 0, findings: 0, rows: 0 });
    expect(await prune('02-05', { dryRun: true })).toMatchObject({ contents: 1, undo: 0 });
    expect(there()).toEqual([true, true, true]);

    // The partial file has an open alert, and the third has the bytes of a file that is kept for ever.
    const leftover = w.write(`.waybill/archive/incoming/${deadMark()}`, 'half');
    expect((await w.run('run', on('02-05'))).files).toEqual([]);
    expect([...there(), existsSync(leftover)]).toEqual([false, true, true, false]);
    await expect(w.run('download', { id: 1 })).rejects.toThrow('the bytes of file 1 were pruned on 2027-02-05');
    expect(await w.run('verify')).toMatchObject({ pruned: 1, uncompared: 0, differences: [] });

    const [{ id: alert }] = (await w.run('alerts')).alerts;
    await w.run('resolve', { id: alert, as: 'ignored', ...on('02-05') });
    await w.loadOne('feed', '5.csv', csv('b,newest,5'), on('03-01'));
    const before = await everyRow(w);
    expect(await prune('03-10')).toMatchObject({ contents: 1, findings: 2, rows: 0 });
    await expect(w.run('replay', { id: 2 })).rejects.toThrow('the bytes of file 2 were pruned');
    await expect(w.run('backout', { id: 3 })).rejects.toThrow('its undo copies were pruned on 2027-03-10');
    const shown = await w.run('show', { id: 2 });
    expect([shown.findings, shown.pruned.map(({ what }) => what)]).toEqual([[], ['bytes', 'undo', 'findings']]);
    expect(await everyRow(w)).toEqual(before);
    expect(await differences(w)).toEqual([]);
    await w.run('backout', { id: 5, ...on('03-10') });
    expect(await w.rows(`select name from own_keyed where code = 'b'`)).toEqual([['later']]);

    // Tables that are written by key, or have no `_file_id`, keep their rows.
    expect(await prune('04-10')).toMatchObject({ rows: 11 });
    expect(Object.values(await everyRow(w)).map((rows) => rows.length)).toEqual([0, 0, 3, 0, 4, 3, 3]);
    expect((await w.run('run', on('04-10'))).files).toEqual([]);
    expect(await differences(w)).toEqual([]);

    // The same bytes come again, and lose a race with the pruning: they are archived, and removed before their entry.
    const racing = w.inContext(on('04-11'), async (context) =>
      withEngine(context, await openSchema(context), { kind: 'load', dryRun: false }, async (engine) => {
        const [file] = await arrivingFiles(context, [inputFile('inbox/1.csv', w.directory)], true);
        rmSync(archived(w, (await file.content()).hash));
        return receive(engine, await readyInterface(engine, context.workspace.contracts.interface('feed')), [file]);
      }),
    );
    await expect(racing).rejects.toThrow('pruned at that very moment');
    const again = await w.run('load', { interface: 'feed', files: [join(w.directory, 'inbox/1.csv')], ...on('04-11') });
    expect(again.files[0].status).toBe('duplicate');
    await prune('04-12');
    await w.run('download', { id: 1 });
    expect(w.output()).toBe(csv('a,one,1', 'b,two,2'));
  });

  it('keeps what is pending, and a bundle until all its files have gone', async () => {
    const w = await outboundWorkspace(kind, { url: 'out' }, { 'interfaces/out.yaml': `${SEND}keep: { bytes: 1 day }` });
    const texts = Object.fromEntries(Array.from({ length: 16 }, (_, at) => [`${at}.txt`, `text ${at}`]));
    await w.queue(texts, on('01-01'));
    const blocker = w.write('out/15.txt', 'in the way');
    await w.run('run', on('01-01'));
    const bundles = () => namesIn(w.directory, '.waybill/archive/bundles').length;
    expect((await w.run('prune', on('02-01'))).interfaces[0].contents).toBe(15);
    await expect(w.run('redeliver', { id: 1 })).rejects.toThrow('were pruned');
    rmSync(blocker);
    expect([bundles(), (await w.run('run', on('02-01'))).files[0].status]).toEqual([1, 'delivered']);
    await w.run('run', on('02-03'));
    expect([bundles(), await differences(w)]).toEqual([0, []]);
  });
});

it('clears the scratch folders of dead processes, and no others', () => {
  const temporary = freshFolder();
  const alive = `waybill-${encodeURIComponent(hostname())}@${process.pid}@x`;
  for (const name of [`waybill-${deadMark()}`, alive, 'waybill-other']) mkdirSync(join(temporary, name));
  const [layout, sample] = ['template/layouts', 'template/samples'].map((folder) => join(folder, namesIn(folder)[0]));
  // Unwrapping needs a scratch folder.
  const zipped = join(freshFolder(), `${basename(sample)}.gz`);
  writeFileSync(zipped, gzipSync(readFileSync(sample)));
  expect(waybill(['check', layout, zipped], { env: { TMPDIR: temporary } }).status).toBe(0);
  expect(namesIn(temporary)).toEqual([alive, 'waybill-other'].sort());
});

it.each([
  ['has a mistake, and has never sent', false],
  ['has sent, and is gone for now', true],
])("keeps the rows that are owed while their sender's contract %s", async (_, hasSent) => {
  const w = await workspaceWith('duckdb', {
    ...feed(items, 'load: [{ from: item, into: item }]\nkeep: { rows: 1 day }'),
    'waybill.yaml': 'endpoints: { outbox: out }',
    'layouts/out.yaml': `name: "{sequence:0}.csv"${items}`,
    'interfaces/out.yaml':
      'send: { to: outbox, layout: out, from: item, key: code, where: qty > 0, then: [{ set: { qty: 0 } }] }',
  });
  await w.loadOne('feed', '1.csv', csv('a,sent,1'), on('01-01'));
  if (hasSent) await w.run('send', { interface: 'out', ...on('01-01') });
  await w.loadOne('feed', '2.csv', csv('b,owed,1'), on('01-01'));
  if (hasSent) rmSync(join(w.directory, 'interfaces/out.yaml'));
  else w.write('interfaces/out.yaml', 'send: { too: outbox }');
  await w.run('prune', { interface: 'feed', ...on('02-01') });
  expect(await w.rows('select name from item order by code')).toEqual([['sent'], ['owed']]);
});
