import type { Worker } from 'node:worker_threads';
import type { Batch } from '../codec/batch.ts';
import type { Stretch } from '../codec/decode.ts';
import { adoptBatch } from '../codec/memory.ts';
import { holdOn } from '../codec/step.ts';
import type { Layout } from '../contract/model.ts';
import { keepLayout, type Reply, type Request, type Stepped } from './jobs.ts';
import { startThread } from './thread.ts';

/** Unfinished steps for each worker: one to run, and one so that it need not wait for the next. */
const STEP_DEPTH = 2;

const errorOf = (error: Reply['error']): Error | undefined => error && Object.assign(new Error(error.message), error);

/** A stretch of a file that a worker is decoding. */
export class Job {
  private readonly arrived: Batch[] = [];
  private readonly post: (ask: 'release' | 'cancel') => void;
  private over = false;
  private lent = 0;
  private error?: Error;
  private wake?: () => void;
  /** The worker takes batches back oldest first, so a held one delays those after it. */
  private released?: Promise<void>;

  constructor(post: (ask: 'release' | 'cancel') => void) {
    this.post = post;
  }

  receive({ batch, over, error }: Omit<Reply, 'job'>): void {
    if (batch) this.arrived.push(adoptBatch(batch));
    this.lent += Number(Boolean(batch));
    this.over = over;
    this.error = errorOf(error);
    this.wake?.();
  }

  get ready(): boolean {
    return this.arrived.length > 0 || this.over;
  }

  private async news(): Promise<void> {
    await new Promise<void>((wake) => Object.assign(this, { wake }));
  }

  /** The next batch, which stays the next until it is released. */
  async next(): Promise<Batch | undefined> {
    while (!this.arrived.length && !this.over) await this.news();
    if (this.error) throw this.error;
    return this.arrived[0];
  }

  release(): void {
    this.lent--;
    this.postOnceFree('release', this.arrived.shift());
  }

  private postOnceFree(ask: 'release' | 'cancel', batch?: Batch): void {
    const held = batch && holdOn(batch);
    if (held || this.released) this.released = Promise.all([held, this.released]).then(() => this.post(ask));
    else this.post(ask);
  }

  /** Resolves once the worker has left the file alone. */
  async cancel(): Promise<void> {
    if (!this.over || this.lent > 0 || this.error) this.postOnceFree('cancel', this.arrived[0]);
    while (!this.over) await this.news();
  }
}

interface Thread {
  readonly worker: Worker;
  readonly layouts: Map<number, true>;
  readonly jobs: Map<number, Job>;
  readonly steps: Map<number, (reply: Omit<Reply, 'job'>) => void>;
  /** Its last job that runs to the end of a file. No other thread can share that one, so no step may delay it. */
  lone?: number;
}

/** Threads that decode and run steps. They start when first needed, and never keep an idle process alive. */
export class Workers {
  readonly size: number;
  private threads: Thread[] = [];
  private readonly layoutIds = new WeakMap<Layout, number>();
  private serial = 0;

  constructor(size: number) {
    this.size = size;
  }

  private spawn(): Thread {
    const worker = startThread('decoder');
    const thread: Thread = { worker, layouts: new Map(), jobs: new Map(), steps: new Map() };
    worker.on('message', (reply: Reply) => {
      thread.jobs.get(reply.job)?.receive(reply);
      if (reply.over) thread.jobs.delete(reply.job);
      thread.steps.get(reply.job)?.(reply);
      thread.steps.delete(reply.job);
      if (thread.jobs.size + thread.steps.size === 0) worker.unref();
    });
    const fail = (error: Error): void => {
      this.threads = this.threads.filter((other) => other !== thread);
      for (const job of thread.jobs.values()) job.receive({ over: true, error });
      for (const settle of thread.steps.values()) settle({ over: true, error });
      thread.jobs.clear();
      thread.steps.clear();
    };
    worker.on('error', fail).on('exit', () => fail(new Error('A worker thread stopped')));
    this.threads.push(thread);
    return thread;
  }

  get unfinished(): number {
    return this.threads.reduce((count, { jobs }) => count + jobs.size, 0);
  }

  warm(): void {
    while (this.threads.length < this.size) this.spawn().worker.unref();
  }

  start(layout: Layout, fd: number, stretch: Stretch): Job {
    const idlest = this.threads.toSorted((a, b) => a.jobs.size - b.jobs.size)[0];
    const thread = idlest && (idlest.jobs.size === 0 || this.threads.length >= this.size) ? idlest : this.spawn();
    const post = (request: Request): void => thread.worker.postMessage(request);
    const id = this.serial++;
    const job = new Job((ask) => post({ ask, job: id }));
    thread.jobs.set(id, job);
    if (stretch.stop === Number.POSITIVE_INFINITY) thread.lone = id;
    post({ ask: 'decode', job: id, ...this.engage(thread, layout), fd, stretch });
    return job;
  }

  /** Undefined if no worker has time for it. */
  step(
    layout: Layout,
    name: string,
    plan: string,
    batch: Batch,
    memory: ArrayBufferLike,
  ): Promise<Stepped> | undefined {
    this.warm();
    const [thread] = this.threads
      .filter(({ jobs, steps, lone }) => steps.size < STEP_DEPTH && !jobs.has(lone!))
      .sort((a, b) => a.steps.size - b.steps.size);
    if (!thread) return undefined;
    const job = this.serial++;
    const order = { name, plan, batch: { ...batch, findings: [] }, memory };
    thread.worker.postMessage({ ask: 'step', job, ...this.engage(thread, layout), ...order } satisfies Request);
    return new Promise((resolve, reject) => {
      thread.steps.set(job, ({ stepped, error }) => (stepped ? resolve(stepped) : reject(errorOf(error))));
    });
  }

  /** Readies a thread for a request, and gives the layout as that request must name it. */
  private engage({ worker, layouts }: Thread, layout: Layout): { layoutId: number; layout?: Layout } {
    const layoutId = this.layoutIds.get(layout) ?? this.serial++;
    const known = layouts.has(layoutId);
    this.layoutIds.set(layout, layoutId);
    keepLayout(layouts, layoutId, true);
    worker.ref();
    return { layoutId, layout: known ? undefined : layout };
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.splice(0).map(({ worker }) => worker.terminate()));
  }
}
