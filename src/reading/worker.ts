import { parentPort } from 'node:worker_threads';
import type { Batch } from '../codec/batch.ts';
import { decodeStretch, recycle } from '../codec/decode.ts';
import { asUtf8, fill } from '../codec/input.ts';
import { adoptBatch } from '../codec/memory.ts';
import { Room } from '../codec/step.ts';
import type { Layout } from '../contract/model.ts';
import { fileInput, keepLayout, type Reply, type Request, runStep } from './jobs.ts';
import { steps } from './steps.ts';

/** Batches that one job may have handed over and not got back. It keeps memory flat. */
const CREDIT = 3;

interface Job {
  readonly layout: Layout;
  readonly values: boolean;
  readonly lent: Batch[];
  over: boolean;
  wake?: () => void;
}

const layouts = new Map<number, Layout>();
const jobs = new Map<number, Job>();
const reply = (message: Reply): void => parentPort!.postMessage(message);

async function decode({ job: id, fd, stretch }: Request & { ask: 'decode' }, job: Job): Promise<void> {
  const { dialect, start, stop } = stretch;
  const input = dialect.transcoded ? asUtf8(fileInput(fd, 0), dialect.fileEncoding) : fileInput(fd, start);
  if (dialect.transcoded) await fill(input, Buffer.alloc(start), 0, start);
  for await (const batch of decodeStretch(job.layout, stretch, input)) {
    job.lent.push(batch);
    job.over = batch.final || batch.offset + batch.used >= stop;
    reply({ job: id, batch, over: job.over });
    if (job.over) return;
    while (job.lent.length >= CREDIT && jobs.has(id)) await new Promise<void>((wake) => Object.assign(job, { wake }));
    if (!jobs.has(id)) break;
  }
  reply({ job: id, over: true });
}

async function step({ job, layoutId, name, plan, batch, memory }: Request & { ask: 'step' }): Promise<void> {
  const room = new Room(memory);
  const layout = layouts.get(layoutId)!;
  const result = runStep(await steps[name]!(), layout, plan, adoptBatch(batch), room);
  reply({ job, over: true, stepped: { result, memory: room.bytes.buffer } });
}

parentPort!.on('message', (request: Request) => {
  const fail = ({ message, stack, code, syscall }: NodeJS.ErrnoException): void =>
    reply({ job: request.job, over: true, error: { message, stack, code, syscall } });
  if ('layout' in request && request.layout) keepLayout(layouts, request.layoutId, request.layout);
  if (request.ask === 'step') return void step(request).catch(fail);
  if (request.ask === 'decode') {
    const job = { layout: layouts.get(request.layoutId)!, values: request.stretch.values, lent: [], over: false };
    jobs.set(request.job, job);
    decode(request, job).catch(fail);
    return;
  }
  const job = jobs.get(request.job);
  if (!job) return;
  for (const batch of job.lent.splice(0, request.ask === 'cancel' ? job.lent.length : 1))
    recycle(job.layout, job.values, batch);
  if (request.ask === 'cancel' || (job.over && job.lent.length === 0)) jobs.delete(request.job);
  job.wake?.();
});
