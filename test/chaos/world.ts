// All that one trial starts: its disks, servers, proxies, workspace and partner.
import { appendFileSync, copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { diceFrom } from '../support/dice.ts';
import { startPostgres } from '../support/postgres.ts';
import { startProxy } from '../support/servers/proxy.ts';
import { mountDisks } from './disk.ts';
import { bankbi } from './feeds/bankbi.ts';
import { epod } from './feeds/epod.ts';
import { dayAfter } from './feeds/feed.ts';
import { horizon } from './feeds/horizon.ts';
import { orders } from './feeds/orders.ts';
import { polfs } from './feeds/polfs.ts';
import { type Breakpoint, Life } from './life.ts';
import { Partner } from './partner.ts';
import { openPlaces } from './places.ts';
import { buildWithout } from './safeguards.ts';
import { FIRST_DAY, root, writeWorkspace } from './workspace.ts';

export interface Plan {
  readonly seed: number;
  readonly kills: number;
  readonly store: string;
  readonly transport: string;
  readonly keeps: boolean;
  /** The safeguard to remove. */
  readonly without?: string;
  /** The file for a record of all that happens. */
  readonly log?: string;
}

export type World = Awaited<ReturnType<typeof makeWorld>>;

async function startDatabase(defer) {
  const server = await startPostgres();
  defer(server.stop);
  const url = `postgres://postgres@127.0.0.1:${server.port}/postgres`;
  const proxy = await startProxy({ port: server.port, settings: { url } });
  defer(proxy.close);
  return { url, proxy, restart: server.restart };
}

/** `defer` is given each thing to do at the end, last first. */
export async function makeWorld(plan: Plan, defer: (close: () => unknown) => void) {
  const directory = mkdtempSync(join(tmpdir(), 'waybill-chaos-'));
  defer(() => rmSync(directory, { recursive: true, force: true }));
  const [state, folders] = [join(directory, '.waybill'), join(directory, 'places')];
  const disks = await mountDisks([state, folders]);
  defer(disks.close);
  const scratch = join(state, 'tmp');
  mkdirSync(disks.reach(scratch));
  const database = plan.store === 'postgres' ? await startDatabase(defer) : undefined;
  const places = await openPlaces(plan.transport, folders, disks.reach(folders));
  defer(places.close);
  writeWorkspace(directory, places, plan.keeps, database?.proxy.settings.url);
  const main = plan.without ? buildWithout(plan.without, defer) : join(root, 'dist', 'main.cjs');

  const partner = new Partner(places);
  const clock = { day: 0 };
  const feeds = Object.fromEntries(
    Object.entries({ horizon, bankbi, orders, epod, polfs }).map(([name, feed], at) => [
      name,
      feed(partner, diceFrom(plan.seed * 10 + at + 1), clock),
    ]),
  );
  const note = (text: string): void => {
    if (plan.log) appendFileSync(plan.log, `${new Date().toISOString().slice(11, 23)} ${text.trimEnd()}\n`);
  };
  const lives: Life[] = [];
  const stop = () => Promise.all(lives.map((life) => life.end()));
  defer(stop);
  return {
    plan,
    dice: diceFrom(plan.seed * 10),
    disks,
    /** The disks that Waybill writes to. */
    fillable: plan.transport === 'folder' ? [state, folders] : [state],
    database,
    partner,
    feeds,
    stop,
    note,
    lives,
    archive: disks.reach(join(state, 'archive')),
    scratch: disks.reach(scratch),
    /** DuckDB cannot open a file in another namespace, so it is given a copy. */
    storeAddress(): string {
      if (database) return database.url;
      for (const name of readdirSync(disks.reach(state)))
        if (/^store\.duckdb(\.wal)?$/.test(name)) copyFileSync(disks.reach(join(state, name)), join(directory, name));
      return join(directory, 'store.duckdb');
    },
    start(words: readonly string[], breakpoint: Breakpoint | null): Life {
      const now = `${dayAfter(FIRST_DAY, clock.day)}T06:00:00Z`;
      lives.push(
        new Life(
          [...disks.enter, 'env', `TMPDIR=${scratch}`],
          [main, '-C', directory, '--json', '--now', now],
          words,
          breakpoint,
          note,
        ),
      );
      return lives.at(-1)!;
    },
  };
}
