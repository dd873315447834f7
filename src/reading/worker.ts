import { parentPort } from 'node:worker_threads';
import type { Batch } from '../codec/batch.ts';
import { decodeStretch, recycle } from '../codec/decode.ts';
import { asUtf8, fill } from '../codec/input.ts';
import type { Layout } from '../contract/model.ts';
import { fileInput, type Reply, type Request } from './jobs.ts';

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

parentPort!.on('message', (request: Request) => {
  if (request.ask === 'decode') {
    if (request.layout) layouts.set(request.layoutId, request.layout);
    const job = { layout: layouts.get(request.layoutId)!, values: request.stretch.values, lent: [], over: false };
    jobs.set(request.job, job);
    decode(request, job).catch(({ message, stack, code, syscall }) =>
      reply({ job: request.job, over: true, error: { message, stack, code, syscall } }),
    );
    return;
  }
  const job = jobs.get(request.job);
  if (!job) return;
  for (const batch of job.lent.splice(0, request.ask === 'cancel' ? job.lent.length : 1))
    recycle(job.layout, job.values, batch);
  if (request.ask === 'cancel' || (job.over && job.lent.length === 0)) jobs.delete(request.job);
  job.wake?.();
});
