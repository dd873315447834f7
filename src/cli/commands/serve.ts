import { serve } from '../../service/serve.ts';
import { command } from '../command.ts';

export const serveCommand = command({
  operation: serve,
  positional: [],
  examples: ['waybill serve', 'waybill serve --port 8080 2>>waybill.log'],
  async *pages({ url, link, stopped }, _, json) {
    yield [json ? JSON.stringify({ url, link }) : `The console is at ${link}`];
    await stopped;
  },
});
