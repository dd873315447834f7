// What a pass can do for an interface.
import type { Interface } from '../../contract/interface/model.ts';
import type { Engine } from '../engine.ts';

export interface Task {
  /** Whether the interface has any such work. */
  concerns(contract: Interface): boolean;
  /** Whether it goes on while the interface is paused. */
  readonly whilePaused?: boolean;
  /** The sources of the alerts that only it closes. */
  readonly alerts?: RegExp;
  /** Compares what should have happened by now with the ledger, and does the difference. */
  run(engine: Engine, contract: Interface): Promise<void>;
}

/** In the order of a pass, so that one pass can send a file, load it, answer it and read the answer. */
export const taskNames = ['send', 'deliver', 'collect', 'answer', 'hear', 'watch', 'follow', 'prune'] as const;
export type TaskName = (typeof taskNames)[number];

export const tasks: Readonly<Record<TaskName, Task>> = {
  send: {
    alerts: /^send /,
    concerns: ({ send }) => send !== undefined,
    run: async (engine, contract) => void (await (await import('../send/task.ts')).sendOwed(engine, contract)),
  },
  deliver: {
    alerts: /^files out$/,
    concerns: ({ send }) => send !== undefined,
    run: async (engine, contract) => (await import('../deliver/task.ts')).deliverFiles(engine, contract),
  },
  answer: {
    alerts: /^(?:acknowledge|answers out)$/,
    concerns: ({ acknowledge }) => acknowledge !== undefined,
    run: async (engine, contract) => (await import('../acknowledge/answer.ts')).answerFiles(engine, contract),
  },
  hear: {
    alerts: /^answers$/,
    concerns: ({ answers }) => answers !== undefined,
    run: async (engine, contract) => (await import('../acknowledge/hear.ts')).hearAnswers(engine, contract),
  },
  collect: {
    alerts: /^(?:collect|strays)$/,
    concerns: ({ receive, parts }) => receive !== undefined || parts !== undefined,
    run: async (engine, contract) => (await import('../collect/collect.ts')).collect(engine, contract),
  },
  watch: {
    concerns: () => true,
    whilePaused: true,
    run: async (engine, contract) => (await import('../watch/watch.ts')).watch(engine, contract),
  },
  follow: {
    concerns: ({ followUps }) => followUps.length > 0,
    run: async (engine, contract) => (await import('../follow/follow.ts')).follow(engine, contract),
  },
  prune: {
    concerns: ({ keep }) => keep !== undefined,
    run: async (engine, contract) => (await import('../prune/prune.ts')).pruneInTurn(engine, contract),
  },
};
