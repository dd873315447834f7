import { Worker } from 'node:worker_threads';

export interface Outcome {
  about?: string;
  bytes?: Uint8Array;
  taken?: boolean;
  failure?: string;
}

export const HANG = 'a hang';
/** For a case that waits for ever, and so takes no processor time. */
const IDLE_MILLISECONDS = 120_000;

/** The thread that runs cases. One that hangs or dies is replaced. */
export class Watched {
  #worker?: Worker;
  readonly #bundle: string;
  readonly #scratch: string;
  readonly #patience: number;

  /** `patience` is in seconds of processor time, which a busy machine does not stretch. */
  constructor(bundle: string, scratch: string, patience: number) {
    this.#bundle = bundle;
    this.#scratch = scratch;
    this.#patience = patience;
  }

  /** `bytes` take the place of the case's own. */
  async run(target: string, seed: number, bytes?: Uint8Array): Promise<Outcome> {
    const options = { workerData: { scratch: this.#scratch }, resourceLimits: { maxOldGenerationSizeMb: 1024 } };
    this.#worker ??= new Worker(this.#bundle, { ...options, execArgv: [] });
    const worker = this.#worker;
    const outcome: Outcome = {};
    let watchdog: NodeJS.Timeout;
    const lives = await new Promise((resolve) => {
      const stop = (failure: string): void => {
        outcome.failure = failure;
        resolve(false);
      };
      worker.on('error', (error) => stop(error.stack));
      worker.on('message', ({ over, ...facts }) => {
        Object.assign(outcome, facts);
        if (over) resolve(true);
        else watchdog = this.#watch(() => stop(HANG));
      });
      worker.postMessage({ target, seed, bytes });
    });
    clearInterval(watchdog);
    worker.removeAllListeners('message').removeAllListeners('error');
    if (!lives) await this.close();
    return outcome;
  }

  #watch(bark: () => void): NodeJS.Timeout {
    const [used, started] = [process.cpuUsage(), performance.now()];
    return setInterval(() => {
      if (process.cpuUsage(used).user > 1e6 * this.#patience || performance.now() - started > IDLE_MILLISECONDS) bark();
    }, 100);
  }

  async close(): Promise<void> {
    await this.#worker?.terminate();
    this.#worker = undefined;
  }
}
