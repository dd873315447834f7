import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';

const NOW = '2027-03-01T08:00:00Z';
const texts = (xml, name) => [...xml.matchAll(new RegExp(`<${name}>([^<]*)<`, 'g'))].map(([, text]) => text);

/** Such as `TRP L1: J1+ J2`, where + marks a job in full. */
function outline(xml) {
  const stop = (text) => texts(text, 'ORDER_ID') + (text.includes('<STATUS>') ? '+' : '');
  const detail = (text) => [`${texts(text, 'TRIP_ID')}:`, ...text.split('<STOP>').slice(1).map(stop)].join(' ');
  return `${texts(xml, 'EVENT_TYPE')} ${xml.split('<EVENT_DETAIL>').slice(1).map(detail).join(', ')}`;
}

async function epod(kind) {
  const w = await workspaceWith(kind, {}, 'epod-ttm');
  const outbox = join(w.directory, 'outbox');
  const sample = readFileSync(join(w.directory, 'samples/import_0001.xml'), 'utf8');
  await w.loadOne('epod-import', 'first.xml', sample);
  async function send(now = NOW) {
    const result = await w.run('send', { interface: 'epod-ttm', now });
    const xml = result.files.map(({ name }) => readFileSync(join(outbox, name), 'utf8'));
    return { ...result, xml, outlines: xml.map(outline) };
  }
  function validate() {
    const files = readdirSync(outbox).map((name) => join(outbox, name));
    execFileSync('xmllint', ['--noout', '--schema', join(w.directory, 'layouts/message.xsd'), ...files], {
      stdio: 'pipe',
    });
    return files.length;
  }
  const act = (action, ...words) => w.run('do', { action, values: ['site=LF1', ...words], now: NOW });
  const held = async () =>
    (await w.run('alerts')).alerts.flatMap(({ kind, message }) => (kind === 'held' ? message : []));
  return { ...w, outbox, sample, send, validate, act, held };
}

describe.each(stores)('TTM on %s', (kind) => {
  it("hears exactly the messages that a trip's life calls for, each valid and named after the last", async () => {
    const w = await epod(kind);
    const first = await w.send();
    expect(first.outlines).toEqual(['TRP L1: J1+ J2+', 'TRP L2:', 'ORD : J3+']);
    expect(first.files.map(({ name }) => name)).toEqual([
      'EPOD_LOTS_LF1_TRP_01032708000000.XML',
      'EPOD_LOTS_LF1_TRP_01032708000001.XML',
      'EPOD_LOTS_LF1_ORD_01032708000002.XML',
    ]);
    const [trip] = first.xml;
    expect(['DETAIL_TYPE', 'ITEM_ID', 'QUANTITY'].map((name) => texts(trip, name))).toEqual([
      ['PRODUCT', 'CONTAINER'],
      ['SALT5', 'PAL-0001'],
      ['3', '1'],
    ]);
    expect(texts(trip, 'CUSTOMER_NAME')[0]).toBe('Fish &amp; Chips Café');
    expect(first.xml.map((xml) => texts(xml, 'EVENT_TIMEZONE'))).toEqual([['UTC'], ['UTC'], []]);
    expect((await w.send()).files).toEqual([]);
    await expect(w.run('backout', { id: 1, reason: 'a test' })).rejects.toThrow(
      /file \d \(EPOD_LOTS.*has sent its rows/,
    );

    await w.act('update-job', 'job=J2', 'postcode=BS2 0AA');
    const backwards = await w.send('2027-02-01T00:00:00Z');
    expect([backwards.outlines, backwards.files[0].name]).toEqual([
      ['ORD L1: J2+'],
      'EPOD_LOTS_LF1_ORD_01032708000003.XML',
    ]);

    await w.act('move-job', 'job=J3', 'to=L1');
    await w.act('move-job', 'job=J2', 'to=L2');
    await w.act('resequence', 'load=L1', 'jobs=J3,J1');
    await w.act('start-job', 'job=J3', 'latitude=51.4545', 'longitude=-2.5879');
    await w.act('start-job', 'job=J1');
    const moved = await w.send();
    expect(moved.outlines).toEqual(['TRP L1: J3 J1', 'TRP L2: J2', 'RES L1: J3 J1', 'OIT L1: J3', 'OIT L1: J1']);
    expect(moved.xml.slice(3).map((xml) => texts(xml, 'LONGITUDE').map(Number))).toEqual([[-2.5879], []]);

    await w.act('update-job', 'job=J1', 'address=2 Quay Street');
    await w.act('complete-job', 'job=J1');
    await w.act('complete-job', 'job=J3');
    await w.act('cancel-job', 'job=J2');
    await w.act('cancel-load', 'load=L2');
    const closed = await w.send();
    expect(closed.outlines).toEqual(['ORD L1: J1+', 'DEL L1: J1+, L1: J3+', 'CAN L2: J2+']);
    expect(closed.xml.map((xml) => texts(xml, 'EVENT_ACTION')[0])).toEqual(['R', 'C', 'C']);

    await w.act('update-load', 'load=L1', 'driver=D13');
    await w.act('complete-load', 'load=L1');
    expect((await w.send()).outlines).toEqual(['TRP L1: J3 J1']);
    expect(await w.rows('select distinct xfer_flag from epod_job')).toEqual([['Y']]);
    expect(w.validate()).toBe(13);
    expect(await w.rows(`select status, count(*) from epod_xf_audit_header group by 1`)).toEqual([['SENT', 13]]);
    const covered = `select table_name, record_key from epod_xf_audit_detail where message_type = 'DEL' order by 1, 2`;
    expect(await w.rows(covered)).toEqual([
      ['epod_job', 'LF1/J1'],
      ['epod_job', 'LF1/J3'],
      ['epod_load', 'LF1/L1'],
    ]);
  });

  it('E4, E6: holds what cannot be written, with what follows it, and mends what XML or a path forbids', async () => {
    const w = await epod(kind);
    await w.query(`update epod_product set quantity = -1 where product_code = 'SALT5'`);
    await w.act('start-job', 'job=J2');
    await w.query(`update epod_job set address = 'a' || chr(7) || '<b>' where job_id = 'J3'`);
    await w.query(`insert into epod_load (site_id, load_id) values ('../x', 'L9')`);
    const first = await w.send();
    expect([first.outlines, first.outcome]).toEqual([['TRP L9:', 'TRP L2:', 'ORD : J3+'], 'refused']);
    expect([first.files[0].name, texts(first.xml[0], 'EVENT_SOURCE_NAME')]).toEqual([
      'EPOD_LOTS_..%2Fx_TRP_01032708000000.XML',
      ['../x'],
    ]);
    expect(texts(first.xml[2], 'ADDRESS')).toEqual(['a\ufffd&lt;b&gt;']);
    expect(first.files[2].findings).toMatchObject([{ severity: 'warning', message: /^epod_job LF1\/J3: address/ }]);
    expect(await w.run('run', { interface: 'epod-ttm', now: NOW })).toMatchObject({ files: [], outcome: 'well' });
    expect(await w.held()).toEqual([expect.stringMatching(/^The TRP message for epod_load LF1\/L1 is held.*quantity/)]);

    await w.query(`update epod_product set quantity = 1`);
    expect([(await w.send()).outlines, await w.held()]).toEqual([['TRP L1: J1+ J2+', 'OIT L1: J2'], []]);

    // In a file of many jobs, only the bad one stays behind.
    await w.act('start-job', 'job=J1');
    await w.query(`update epod_job set status = 'C'`);
    await w.query(`update epod_product set quantity = -1`);
    expect((await w.send()).outlines).toEqual(['DEL L1: J2+, : J3+']);
    await w.query(`update epod_product set quantity = 1`);
    expect((await w.send()).outlines).toEqual(['DEL L1: J1+', 'OIT L1: J1']);
    expect(w.validate()).toBe(8);
  });
});

it('E3: a change that commits while a pass waits to mark its row is sent, once', async () => {
  const w = await epod('postgres');
  const application = new pg.Client(w.environment.WAYBILL_STORE);
  await application.connect();
  onTestFinished(() => application.end());
  // The job's flag is blank already, and only its child changes.
  await application.query(`begin; update epod_container set description = 'Crate' where container_id = 'PAL-0001';
    update epod_job set xfer_flag = '' where job_id = 'J1'`);
  const sending = w.send();
  const blocked = 'select 1 from pg_locks where not granted and pg_backend_pid() = any (pg_blocking_pids(pid))';
  await vi.waitFor(async () => expect((await application.query(blocked)).rowCount).toBe(1), {
    timeout: 30_000,
    interval: 5,
  });
  await application.query('commit');
  const { outlines, xml } = await sending;
  expect(outlines).toEqual(['TRP L1: J1+ J2+', 'TRP L2:', 'ORD : J3+']);
  expect(texts(xml[0], 'DESCRIPTION')).toEqual(['Salt, 5 kg', 'Crate']);
  expect([(await w.send()).files, readdirSync(w.outbox).length]).toEqual([[], 3]);
});

it('E3: while another connection keeps writing, no version of a job goes twice and the last one goes', async () => {
  const w = await epod('postgres');
  const jobs = ['J1', 'J2', 'J3'];
  await w.query(`update epod_job set address = '0'`);
  let writing = true;
  const writes = (async () => {
    for (let version = 1; version <= 45; version++) {
      await w.query(`update epod_job set address = '${version}', xfer_flag = '' where job_id = '${jobs[version % 3]}'`);
      await setTimeout((version * 7) % 60);
    }
  })().finally(() => {
    writing = false;
  });
  const sent = [];
  while (writing) sent.push(...(await w.send()).xml);
  await writes;
  sent.push(...(await w.send()).xml);
  const stops = sent.flatMap((xml) => xml.split('<STOP>').slice(1));
  const heard = jobs.map((job) =>
    stops.flatMap((stop) => (texts(stop, 'ORDER_ID')[0] === job ? texts(stop, 'ADDRESS').map(Number) : [])),
  );
  expect(heard.map((versions) => versions.at(-1))).toEqual([45, 43, 44]);
  for (const versions of heard) expect(versions).toEqual([...new Set(versions)].sort((a, b) => a - b));
});
