import type { Step } from '../codec/step.ts';

/** The steps that a worker can run, by name. Each is loaded when it is first asked for. */
export const steps: Readonly<Record<string, () => Promise<Step<never, unknown>>>> = {
  encoding: async () => (await import('../convert/encoding.ts')).encoding,
};
