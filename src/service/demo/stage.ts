// A copy of each example with a service of its own, on which its week is played.
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Failure } from '../../finding/failure.ts';
import { Context } from '../../operations/context.ts';
import { init } from '../../operations/contracts/init.ts';
import type { Status } from '../../operations/watch/status.ts';
import { visitor } from '../../server/site.ts';
import type { Log } from '../log.ts';
import { Service } from '../service.ts';
import { GRACE } from '../stop.ts';
import type { Script } from './scripts.ts';
import { NIGHTS, Week } from './week.ts';

export interface Stage extends Script {
  readonly directory: string;
  readonly host: Service;
  /** When the demo began, which is where the week ends. */
  readonly began: Date;
}

export function demoFolder(context: Context, named: string | undefined): string {
  if (named === undefined) {
    const folder = mkdtempSync(join(tmpdir(), 'waybill-demo-'));
    context.defer(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }
  if (existsSync(named) && readdirSync(named).length > 0)
    throw new Failure('usage', `${named} is not empty, and the demo overwrites nothing; name a new folder`);
  return resolve(named);
}

export async function setStage(context: Context, script: Script, folder: string, log: Log): Promise<Stage> {
  const directory = join(folder, script.name);
  await init.run({ dir: directory, example: script.name }, context);
  // With no variables, made-up rows cannot reach a store or a server that the user has set.
  const own = new Context({ ...context.caller, directory, environment: {}, env: undefined });
  const host = new Service(own, log.child({ workspace: script.name }));
  context.defer(() => host.close(GRACE));
  return { ...script, directory, host, began: own.now() };
}

async function play(stage: Stage, signal: AbortSignal, onNight: (nights: number) => void): Promise<Status> {
  const base = stage.host.open(visitor({ name: 'demo', role: 'admin' }, undefined, signal));
  try {
    const week = new Week(base, stage.began, onNight);
    await stage.play(week);
    await week.end();
    return await week.ask('status', {});
  } finally {
    await base.close();
  }
}

/** Plays every week at once, so that one's wait for its files to settle is another's turn. Gives each morning's status. */
export async function playAll({ caller }: Context, stages: readonly Stage[], signal: AbortSignal): Promise<Status[]> {
  const nights = stages.map(() => 0);
  const failed = new AbortController();
  const playing = stages.map(async (stage, at) => {
    const status = await play(stage, AbortSignal.any([signal, failed.signal]), (gone) => {
      nights[at] = gone;
      const done = nights.reduce((sum, count) => sum + count);
      caller.progress({ label: 'Playing the week', done, total: NIGHTS * stages.length, unit: 'nights' });
    });
    caller.notice(`  ${stage.name} has reached this morning`);
    return status;
  });
  try {
    return await Promise.all(playing);
  } finally {
    // None may still be writing when its store is closed.
    failed.abort();
    await Promise.allSettled(playing);
  }
}
