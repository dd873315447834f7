// Seeded changes to EPOD's tables, beside a model of TTM that sees nothing but the delivered files.
// `MODEL_SEEDS=20 npm test -- ttm-model` tries more of them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { diceFrom } from '../support/dice.ts';
import { eventually, startService } from '../support/service.ts';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { Dispatcher } from './ttm/dispatcher.ts';
import { Ttm } from './ttm/model.ts';

const CHANGES = 16;
const seeds = Array.from({ length: Number(process.env.MODEL_SEEDS ?? 1) }, (_, index) => index + 1);

async function epod(kind) {
  const w = await workspaceWith(kind, {}, 'epod-ttm');
  await w.loadOne('epod-import', 'first.xml', readFileSync(join(w.directory, 'samples/import_0001.xml'), 'utf8'));
  const outbox = join(w.directory, 'outbox');
  // The clock stands or runs within one year and month, so stamps sort as text.
  const stamp = (name) => name.split('_').at(-1);
  const delivered = () =>
    (existsSync(outbox) ? readdirSync(outbox) : [])
      .filter((name) => name.endsWith('.XML'))
      .sort((a, b) => stamp(a).localeCompare(stamp(b)))
      .map((name) => readFileSync(join(outbox, name), 'utf8'));
  async function pass() {
    const { files, faults, unsent } = await w.run('run', { interface: 'epod-ttm', now: '2027-03-01T08:00:00Z' });
    expect([faults, unsent]).toEqual([[], []]);
    return files.length;
  }
  return { ...w, delivered, pass };
}

/** Runs statements in one transaction on a connection of its own, slowly enough for a pass to meet it half done. */
async function application(w) {
  const client = new pg.Client(w.environment.WAYBILL_STORE);
  await client.connect();
  onTestFinished(() => client.end());
  return async function transact(statements, pause = 0) {
    try {
      for (const sql of ['begin', ...statements]) await client.query(sql).then(() => sleep(pause));
      await client.query('commit');
    } catch (error) {
      await client.query('rollback');
      if (error.code !== '40P01') throw error;
      await transact(statements, pause);
    }
  };
}

/** DuckDB admits no other application, so its changes come between the passes. */
async function inTurn(w, dispatchers, dice) {
  const transact = async (statements) => {
    for (const sql of statements) await w.query(sql);
  };
  for (let made = 0; made < CHANGES; made++) {
    for (const dispatcher of dispatchers) await dispatcher.change(transact);
    if (dice.oneIn(4)) await w.pass();
  }
}

async function atOnce(w, dispatchers) {
  let working = dispatchers.length;
  const work = async (dispatcher) => {
    const transact = await application(w);
    for (let made = 0; made < 2 * CHANGES; made++)
      await dispatcher.change((statements) => transact(statements, dispatcher.dice.below(15)));
  };
  const passes = async () => {
    while (working > 0) await w.pass();
  };
  await Promise.all([...dispatchers.map((dispatcher) => work(dispatcher).finally(() => working--)), passes()]);
}

describe.each(stores)('a model of TTM on %s', (kind) => {
  it.each(seeds)("ends as EPOD's tables do, and hears nothing twice, with seed %i", async (seed) => {
    const w = await epod(kind);
    const shared = { loads: ['L1', 'L2'], flagged: ['L1', 'L2'], serial: 0, story: [] };
    const dispatchers = [{ J1: 'L1', J3: null }, { J2: 'L1' }].map(
      (jobs, at) => new Dispatcher(w, shared, jobs, diceFrom(4 * seed + 2 * at + stores.indexOf(kind))),
    );
    await (kind === 'postgres' ? atOnce(w, dispatchers) : inTurn(w, dispatchers, diceFrom(-seed)));
    await w.pass();
    expect(await w.pass()).toBe(0);

    const ttm = new Ttm();
    for (const xml of w.delivered()) ttm.hear(xml);
    const story = shared.story.join('\n');
    const stored = async (columns, from) =>
      (await w.rows(`select concat_ws('|', ${columns}) from ${from}`)).flat().sort();
    expect(ttm.faults, story).toEqual([]);
    expect(ttm.state(), story).toEqual({
      trips: await stored('load_id, vehicle_id, driver_id', 'epod_load'),
      stops: await stored('load_id, sequence, job_id', 'epod_job where load_id is not null'),
      orders: await stored('job_id, address, status', 'epod_job'),
      outcomes: await stored('job_id, status', `epod_job where status <> 'P'`),
      resequences: await stored('load_id', `epod_user_audit where message_type = 'LOAD_RESEQUENCE'`),
      starts: await stored('job_id, cast(latitude * 100 as integer)', 'epod_user_audit where latitude is not null'),
    });
    // Changes between two passes share a TRP, so a load may have fewer than it has changes, but never more.
    const times = (list, load) => list.filter((each) => each === load).length;
    const repeated = shared.loads.filter((load) => times(ttm.tripsHeard, load) > times(shared.flagged, load));
    expect(repeated, story).toEqual([]);
  });
});

it('serve on PostgreSQL delivers a change that another connection made, with no command run', async () => {
  const w = await epod('postgres');
  await startService(w.directory, w.environment, ['--now', '2027-03-01T08:00:00Z']);
  await eventually(() => expect(w.delivered()).toHaveLength(3));
  const transact = await application(w);
  await transact([`update epod_job set address = '9 New Road', xfer_flag = '' where job_id = 'J2'`]);
  await eventually(() => expect(w.delivered()).toHaveLength(4));
  expect(w.delivered()[3]).toMatch(/<EVENT_TYPE>ORD<.*<ADDRESS>9 New Road<.*<ORDER_ID>J2</s);
});
