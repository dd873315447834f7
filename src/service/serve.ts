import * as z from 'zod';
import { operation } from '../operations/operation.ts';
import { openLog } from './log.ts';
import { runJobs } from './runner.ts';
import { Service } from './service.ts';
import { GRACE, stopSignal } from './stop.ts';

export interface Serving {
  /** The console's address, with the token that opens it. */
  readonly link: string;
  readonly url: string;
  /** Resolves when it has been asked to stop, and has. */
  readonly stopped: Promise<void>;
}

export const listenKeys = {
  port: z
    .int()
    .min(0)
    .max(65_535)
    .optional()
    .describe('the port to listen on; 0 takes any that is free')
    .meta({ placeholder: 'number' }),
  address: z.string().min(1).optional().describe('the address to listen on (default: 127.0.0.1)'),
};

export const serve = operation({
  summary: 'Do what `run` does without end, and serve the API and the console.',
  role: 'admin',
  input: z.strictObject(listenKeys),

  async run(input, context): Promise<Serving> {
    const log = await openLog();
    const service = new Service(context, log);
    context.defer(() => service.close(GRACE));
    await service.start();
    const { listen } = await import('../server/listen.ts');
    const { url, link, close } = await listen(service, { ...input, logger: log });
    context.defer(close);
    const signal = stopSignal(context, log);
    signal.addEventListener('abort', close);
    log.info({ url, interfaces: [...service.edition.interfaces.keys()] }, 'Serving');
    return { url, link, stopped: runJobs(service, signal).then(() => log.info('Stopped')) };
  },
});
