import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Batch } from '../codec/batch.ts';
import type { Stretch } from '../codec/decode.ts';
import { adoptBatch } from '../codec/memory.ts';
import type { Layout } from '../contract/model.ts';
import type { Reply, Request } from './jobs.ts';

/** A stretch of a file that a worker is decoding. */
export class Job {
  private readonly arrived: Batch[] = [];
  private readonly post: (ask: 'release' | 'cancel') => void;
  private over = false;
  private lent = 0;
  private error?: Error;
  private wake?: () => void;

  constructor(post: (ask: 'release' | 'cancel') => void) {
    this.post = post;
  }

  receive({ batch, over, error }: Omit<Reply, 'job'>): void {
    if (batch) this.arrived.push(adoptBatch(batch));
    this.lent += Number(Boolean(batch));
    this.over = over;
    this.error = error && Object.assign(new Error(error.message), error);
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
    this.arrived.shift();
    this.lent--;
    this.post('release');
  }

  /** Resolves once the worker has left the file alone. */
  async cancel(): Promise<void> {
    if (!this.over || this.lent > 0 || this.error) this.post('cancel');
    while (!this.over) await this.news();
  }
}

interface Thread {
  readonly worker: Worker;
  readonly layouts: Set<number>;
  readonly jobs: Map<number, Job>;
}

/** Threads that decode. They start when first needed, and never keep an idle process alive. */
export class Workers {
  readonly size: number;
  private threads: Thread[] = [];
  private readonly layoutIds = new WeakMap<Layout, number>();
  private serial = 0;

  constructor(size: number) {
    this.size = size;
  }

  private spawn(): Thread {
    const worker = new Worker(createRequire(import.meta.url).resolve('#decoder'), { execArgv: [] });
    const thread: Thread = { worker, layouts: new Set(), jobs: new Map() };
    worker.on('message', (reply: Reply) => {
      thread.jobs.get(reply.job)?.receive(reply);
      if (reply.over) thread.jobs.delete(reply.job);
      if (thread.jobs.size === 0) worker.unref();
    });
    const fail = (error: Error): void => {
      this.threads = this.threads.filter((other) => other !== thread);
      for (const job of thread.jobs.values()) job.receive({ over: true, error });
      thread.jobs.clear();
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
    const { worker, layouts, jobs } =
      idlest && (idlest.jobs.size === 0 || this.threads.length >= this.size) ? idlest : this.spawn();
    const post = (request: Request): void => worker.postMessage(request);
    const id = this.serial++;
    const layoutId = this.layoutIds.get(layout) ?? id;
    this.layoutIds.set(layout, layoutId);
    const job = new Job((ask) => post({ ask, job: id }));
    jobs.set(id, job);
    worker.ref();
    post({ ask: 'decode', job: id, layoutId, layout: layouts.has(layoutId) ? undefined : layout, fd, stretch });
    layouts.add(layoutId);
    return job;
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.splice(0).map(({ worker }) => worker.terminate()));
  }
}
