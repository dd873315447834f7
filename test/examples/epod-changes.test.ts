// Every row of the EPOD specification's table "Changes set the flags".
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { generateLoads } from '../../examples/epod-ttm/generate.mjs';
import { quickStores } from '../support/stores.ts';
import { example, messages } from './example.ts';

const tag = (name, value) => (value === undefined ? '' : `<${name}>${value}</${name}>`);
const product = (code, quantity = 1) => tag('PRODUCT', tag('PRODUCT_CODE', code) + tag('QUANTITY', quantity));
const box = (id, ...inside) => tag('CONTAINER', tag('CONTAINER_ID', id) + inside.join(''));
const job = (id, ...inside) => tag('JOB', tag('JOB_ID', id) + inside.join(''));
const load = (id, ...inside) => tag('LOAD', tag('LOAD_ID', id) + inside.join(''));
const at = (hour) => tag('PLANNED_START', `2027-03-01T${hour}:00:00`);
const van = (id) => tag('VEHICLE_ID', id);

async function epod(kind) {
  const w = await example(kind, 'epod-ttm', 'epod-import');
  const lines = async (sql) => (await w.column(sql)).join(' ');
  let files = 0;
  return {
    ...w,
    import: (...inside) => w.one(`${++files}.xml`, tag('EPOD_IMPORT', tag('SITE_ID', 'LF1') + inside.join('\n'))),
    do(line, more = {}) {
      const [action, ...values] = line.split(' ');
      return w.run('do', { action, values: ['site=LF1', ...values], ...more });
    },
    /** Each job as `LOAD:SEQUENCE:JOB`. */
    stops: () => lines("select coalesce(load_id, '-') || ':' || sequence || ':' || job_id from epod_job"),
    /** The rows whose flags are blank, which are then marked as the outbox would mark them. */
    async blanks() {
      const blank = await lines(`select load_id from epod_load where xfer_flag = ''
        union all select job_id from epod_job where xfer_flag = ''`);
      for (const table of ['epod_load', 'epod_job'])
        await w.query(`update ${table} set xfer_flag = 'N' where xfer_flag = ''`);
      return blank;
    },
    everything: () =>
      Promise.all(['load', 'job', 'user_audit'].map((table) => lines(`select cast(t as text) from epod_${table} t`))),
  };
}

describe.each(quickStores)('on %s', (kind) => {
  it('an import flags what it adds, alters or moves, and leaves closed rows alone', async () => {
    const w = await epod(kind);
    const goods = [box('A', product('OIL', 2), product('SALT')), box('B')];
    const six = ['J1', 'J2', 'J3', 'J4', 'J5', 'J6'];
    const first = [load('L1', van('V1'), ...six.map((id) => job(id, ...goods))), load('L2', job('J8')), job('J9')];
    await w.import(...first);
    expect(await w.stops()).toBe('-:1:J9 L1:1:J1 L1:2:J2 L1:3:J3 L1:4:J4 L1:5:J5 L1:6:J6 L2:1:J8');
    expect(await w.blanks()).toBe('J1 J2 J3 J4 J5 J6 J8 J9 L1 L2');

    expect(await w.import(...first)).toMatchObject({ status: 'accepted', changes: [] });
    expect(await w.blanks()).toBe('');

    await w.import(
      load(
        'L1',
        job('J6', ...goods),
        job('J1', tag('ADDRESS', 'Quay'), ...goods),
        job('J2', box('A', product('OIL', 3), product('SALT')), box('B')),
        job('J3', box('A', product('OIL', 2)), box('B')),
        job('J4', ...goods, box('C')),
        job('J5'),
      ),
      load('L2', van('V2')),
    );
    expect(await w.blanks()).toBe('J1 J2 J3 J4 J5 L2');
    expect(await w.column('select vehicle_id from epod_load')).toEqual(['V1', 'V2']);
    expect(await w.rows("select count(*) from epod_product where job_id = 'J5'")).toEqual([[0]]);

    await w.import(load('L2', job('JB', at('11')), job('J6', ...goods), job('JA', at('09'))), load('L3', job('J9')));
    const moved = 'L1:1:J1 L1:2:J2 L1:3:J3 L1:4:J4 L1:5:J5 L2:1:J8 L2:2:JB L2:3:J6 L2:4:JA L3:1:J9';
    expect([await w.stops(), await w.blanks()]).toEqual([moved, 'JA JB L1 L2 L3']);

    await w.query("update epod_job set status = 'C' where job_id = 'J1'");
    await w.query("update epod_load set status = 'X' where load_id = 'L2'");
    const attempt = await w.import(
      load('L1', job('J1', tag('ADDRESS', 'Elsewhere')), job('J8')),
      load('L2', van('V3'), job('JC'), job('JA', at('10'))),
    );
    expect([attempt.status, messages(attempt.findings).sort()]).toEqual([
      'accepted',
      [
        'Job J1 is closed, so it was not altered',
        'Job J8 cannot leave load L2, which is closed',
        'Job JC cannot join load L2, which is closed',
        'Load L2 is closed, so it was not altered',
      ],
    ]);
    expect([await w.stops(), await w.blanks()]).toEqual([moved, 'JA']);
    const kept = `select address, (select count(*) from epod_product where job_id = 'J1'),
      (select vehicle_id from epod_load where load_id = 'L2') as van from epod_job where job_id = 'J1'`;
    expect(await w.rows(kept)).toEqual([['Quay', 2, 'V2']]);
  });

  it('under the setting a load that gains a new job goes by planned start, and a back-out undoes that', async () => {
    const w = await epod(kind);
    const path = 'interfaces/epod-import.yaml';
    w.write(path, readFileSync(join(w.directory, path), 'utf8').replace('planned_start: false', 'planned_start: true'));
    await w.import(
      load('L1', job('J1', at('12')), job('J2'), job('J3', at('09'))),
      load('L2', job('J4', at('12'))),
      job('J5', at('08')),
    );
    const before = await w.stops();
    expect([before, await w.blanks()]).toEqual(['-:1:J5 L1:1:J3 L1:2:J1 L1:3:J2 L2:1:J4', 'J1 J2 J3 J4 J5 L1 L2']);
    const { id } = await w.import(load('L1', job('J6', at('10'))), load('L2', job('J5', at('08'))));
    expect(await w.stops()).toBe('L1:1:J3 L1:2:J6 L1:3:J1 L1:4:J2 L2:1:J4 L2:2:J5');
    await w.act('backout', id);
    expect([await w.stops(), await w.blanks()]).toEqual([before, '']);

    const made = generateLoads({ out: w.directory, loads: 3, jobs: 4, site: 'G' });
    const { changes } = await w.one(made.file, readFileSync(join(w.directory, made.file), 'utf8'));
    expect(changes.map(({ added }) => added)).toEqual([3, 12, made.containers, made.products]);
  });

  it('each action has its effect, and a refused one has none', async () => {
    const w = await epod(kind);
    const file = await w.import(
      load('L1', van('V1'), job('J1'), job('J2'), job('J3')),
      load('L2', job('J4')),
      load('L3'),
      job('J5'),
    );
    await w.do('start-job job=J4');
    await expect(w.act('backout', file.id)).rejects.toThrow('the action start-job site=LF1 job=J4 relies on its rows');
    await w.blanks();

    await w.do("update-load load=L1 driver=O'Neil");
    await w.do('update-job job=J2 address=Quay postcode=BS1');
    await w.do('update-job job=J2 postcode=');
    expect(await w.blanks()).toBe('J2 L1');
    expect(await w.rows("select vehicle_id, driver_id from epod_load where load_id = 'L1'")).toEqual([
      ['V1', "O'Neil"],
    ]);
    expect(await w.rows("select address, postcode from epod_job where job_id = 'J2'")).toEqual([['Quay', null]]);

    await w.do('move-job job=J1 to=L2');
    expect(await w.blanks()).toBe('L1 L2');
    await w.do('move-job job=J5 to=L1');
    expect([await w.stops(), await w.blanks()]).toEqual(['L1:2:J2 L1:3:J3 L1:4:J5 L2:1:J4 L2:2:J1', 'L1']);
    await w.do('resequence load=L1 jobs=J5,J2,J3');
    await w.do('start-job job=J5 latitude=51.45 longitude=-2.5879');
    expect([await w.stops(), await w.blanks()]).toEqual(['L1:1:J5 L1:2:J2 L1:3:J3 L2:1:J4 L2:2:J1', '']);
    const audit =
      'select message_type, load_id, job_id, latitude, longitude, xfer_flag from epod_user_audit order by audit_id';
    expect(await w.rows(audit)).toEqual([
      ['JOB_LOCK_REQUEST', 'L2', 'J4', null, null, 'N'],
      ['LOAD_RESEQUENCE', 'L1', null, null, null, 'N'],
      ['JOB_LOCK_REQUEST', 'L1', 'J5', '51.4500000', '-2.5879000', 'N'],
    ]);

    await w.query("update epod_job set xfer_flag = '' where job_id = 'J3'");
    await w.query("update epod_load set xfer_flag = '' where load_id = 'L3'");
    await w.do('complete-job job=J2', { now: '2027-03-01T10:30:00Z' });
    for (const line of ['cancel-job job=J3', 'complete-load load=L2', 'cancel-load load=L3']) await w.do(line);
    const closed = `select job_id, status, xfer_flag, actual_end from epod_job where status <> 'P'
      union all select load_id, status, xfer_flag, null from epod_load where status <> 'P' order by 1`;
    expect(await w.rows(closed)).toEqual([
      ['J2', 'C', 'N', '2027-03-01T10:30:00'],
      ['J3', 'X', '', null],
      ['L2', 'C', 'N', null],
      ['L3', 'X', '', null],
    ]);

    const before = await w.everything();
    expect((await w.do('cancel-job job=J5', { dryRun: true })).changes).toEqual([
      { table: 'epod_job', added: 0, updated: 1, removed: 0 },
    ]);
    for (const [line, kind, message] of [
      ['complete-job job=J9', 'refused', 'Site LF1 has no job J9'],
      ['complete-job job=J3', 'refused', 'Job J3 is closed'],
      ['cancel-job job=J2', 'refused', 'Job J2 is closed'],
      ['start-job job=J2', 'refused', 'Job J2 is closed'],
      ['update-job job=J2 address=x', 'refused', 'Job J2 is closed'],
      ['move-job job=J2 to=L2', 'refused', 'Job J2 is closed\nLoad L2 is closed'],
      ['move-job job=J4 to=L9', 'refused', 'Job J4 cannot leave load L2, which is closed\nSite LF1 has no load L9'],
      ['update-load load=L2 driver=x', 'refused', 'Load L2 is closed'],
      ['complete-load load=L3', 'refused', 'Load L3 is closed'],
      ['cancel-load load=L2', 'refused', 'Load L2 is closed'],
      ['resequence load=L2 jobs=J1,J4', 'refused', 'Load L2 is closed'],
      ['resequence load=L1 jobs=J2,J2,J3', 'refused', 'The list leaves out job J5 of load L1'],
      [
        'resequence load=L1 jobs=J2,J3,J5,J4',
        'refused',
        'The list must name each of the jobs of load L1 once, and no others',
      ],
      ['start-job job=J5 latitude=1', 'refused', 'A position needs both its latitude and its longitude'],
      [
        'start-job job=J5 latitude=north longitude=1',
        'usage',
        'latitude: expected a number with at most 7 decimals, and found `north`',
      ],
      ['move-job job=J5 too=L1', 'usage', 'there is no parameter `too`; did you mean `to`?\nto is missing'],
    ]) {
      await expect(w.do(line), line).rejects.toMatchObject({ kind, message });
    }
    expect(await w.everything()).toEqual(before);
  });
});

describe('beside another application on PostgreSQL', () => {
  async function connect(w) {
    const client = new pg.Client(w.environment.WAYBILL_STORE);
    await client.connect();
    onTestFinished(() => client.end());
    return client;
  }

  /** Starts `work` while the application has an uncommitted change, and commits that once `work` waits for it. */
  async function behind(w, application, change, work) {
    await application.query(`begin; ${change}`);
    const result = work().catch((error) => error);
    const waiting =
      "select count(*) from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()";
    await vi.waitFor(async () => expect(await w.rows(waiting)).toEqual([[1]]), { timeout: 20_000, interval: 20 });
    await application.query('commit');
    return result;
  }

  it('no change is lost, to an action, an import or an outbox', async () => {
    const w = await epod('postgres');
    await w.import(load('L1', job('J1'), job('J2'), job('J3'), job('J4'), job('J5')), load('L2'), load('L3'));
    const application = await connect(w);

    const closing = "update epod_load set status = 'C' where load_id = 'L3'";
    expect((await behind(w, application, closing, () => w.do('move-job job=J1 to=L3'))).message).toBe(
      'Load L3 is closed',
    );
    const sending = "update epod_job set xfer_flag = 'N', postcode = 'BS1' where job_id = 'J1'";
    await behind(w, application, sending, () => w.do('update-job job=J1 address=Quay'));
    expect(await w.rows("select address, postcode, xfer_flag from epod_job where job_id = 'J1'")).toEqual([
      ['Quay', 'BS1', ''],
    ]);
    const cancelling = "update epod_job set status = 'X' where job_id = 'J2'";
    const late = await behind(w, application, cancelling, () => w.import(load('L1', job('J2', at('09')))));
    expect(messages(late.findings)).toEqual(['Job J2 is closed, so it was not altered']);

    const send = () => w.run('send', { interface: 'epod-ttm' });
    await Promise.all([send(), ...['J3', 'J4', 'J5'].map((id) => w.do(`move-job job=${id} to=L2`))]);
    await send();
    const outbox = join(w.directory, 'outbox');
    const trips = readdirSync(outbox)
      .sort()
      .map((name) => (name.includes('_TRP_') ? readFileSync(join(outbox, name), 'utf8') : ''));
    expect(
      trips
        .findLast((text) => text.includes('<TRIP_ID>L2<'))
        .match(/J\d/g)
        .sort(),
    ).toEqual(['J3', 'J4', 'J5']);
    expect(await w.column("select sequence from epod_job where load_id = 'L2'")).toEqual([1, 2, 3]);
  });
});
