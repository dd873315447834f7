import { rm } from 'node:fs/promises';
import { type Case, type Step, verbOf } from '../../authoring/cases/compile.ts';
import type { CaseFailure, CaseResult } from '../../authoring/cases/result.ts';
import { Context } from '../context.ts';
import { Premises } from '../premises/premises.ts';
import { asFailure } from '../system-failure.ts';
import { unmetBy } from './expect.ts';
import { Sandbox } from './sandbox.ts';
import { takeStep } from './steps.ts';
import type { CopyStore } from './stores.ts';

async function failuresOf(context: Context, sandbox: Sandbox, step: Step): Promise<CaseFailure[]> {
  const refusal = await takeStep(context, sandbox, step).catch((error: unknown) => {
    const failure = asFailure(error);
    if (!failure) throw error;
    return failure.message;
  });
  const wanted = step.expect?.refused;
  if (wanted === undefined ? !refusal : refusal?.includes(wanted)) return unmetBy(context, sandbox, step);
  return [
    {
      line: wanted === undefined ? step.lineOf() : step.lineOf('expect', 'refused'),
      subject: `the step \`${verbOf(step)}\``,
      expected: [wanted === undefined ? 'to be done' : `to be refused with ${JSON.stringify(wanted)}`],
      found: refusal ? refusal.split('\n') : ['it was done'],
    },
  ];
}

export async function runCase(outer: Context, copyStore: CopyStore, { steps, ...which }: Case): Promise<CaseResult> {
  const started = performance.now();
  const root = outer.scratch.folder();
  const store = await copyStore(root);
  const premises = new Premises();
  let failures: CaseFailure[] = [];
  let now = outer.now().toISOString();
  try {
    for (const step of steps) {
      outer.signal.throwIfAborted();
      now = step.at ?? now;
      // Like a command, each step remembers nothing of the last but what the store and the folders hold.
      const workspace = new Sandbox(outer, root, store.address);
      const caller = { ...outer.caller, now, actor: 'test', progress() {}, notice() {} };
      const context = new Context(caller, { premises, workspace });
      failures = await failuresOf(context, workspace, step).finally(() => context.close());
      if (failures.length > 0) break;
    }
  } finally {
    await premises.close();
    await store.drop?.();
    await rm(root, { recursive: true, force: true });
  }
  return { ...which, passed: failures.length === 0, seconds: Math.round(performance.now() - started) / 1000, failures };
}
