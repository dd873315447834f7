// Hands the files of one interface to every node, where they can load side by side.
import { setTimeout as sleep } from 'node:timers/promises';
import { takeShared } from '../../engine/collect/share.ts';
import type { Engine } from '../../engine/engine.ts';
import { countNodes } from '../../store/ledger/nodes.ts';
import { QUEUE_SCHEMA } from '../../store/names.ts';
import type { Service } from '../service.ts';
import { exert } from '../turn.ts';
import type { Crew } from './member.ts';

const POLL_MILLISECONDS = 200;

/** A load uses every core of its node, so each node takes one file at a time. */
export const loaders = (service: Service, signal: AbortSignal): Crew => ({
  concurrency: 1,
  tasks: () => ({
    async take(payload) {
      const { interface: name, file } = payload as { interface: string; file: unknown };
      const contract = service.edition.interfaces.get(name);
      if (!contract) return;
      await exert(service, { task: 'collect', interface: name }, signal, (engine) =>
        takeShared(engine, contract, file).then(() => []),
      );
    },
  }),
});

export const share: NonNullable<Engine['share']> = async (engine, name, files) => {
  const prefix = JSON.stringify(['take', name]);
  const queued = await engine.transact(async (transaction) => {
    if ((await countNodes(transaction)) < 2) return false;
    await transaction.query(
      `select ${QUEUE_SCHEMA}.add_job('take', json_build_object('interface', $1::text, 'file', value), max_attempts => 3,
         job_key => $2 || md5(key), job_key_mode => 'unsafe_dedupe') from json_each($3)`,
      [name, prefix, JSON.stringify(Object.fromEntries(files))],
    );
    return true;
  });
  const unfinished = `select 1 from ${QUEUE_SCHEMA}.jobs where starts_with(key, $1)
    and (attempts < max_attempts or locked_at is not null) limit 1`;
  while (queued && !engine.signal.aborted) {
    if ((await engine.transact((transaction) => transaction.query(unfinished, [prefix]))).length === 0) return;
    await sleep(POLL_MILLISECONDS);
  }
};
