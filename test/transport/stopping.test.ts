import { expect, test } from 'vitest';
import { freePort } from '../support/postgres.ts';
import { startProxy } from '../support/servers/proxy.ts';
import { closing, transportTo } from './support.ts';

test.each(['ftp', 'sftp'])(
  'work that is told to stop waits out no back-off and no silent %s server',
  async (scheme) => {
    const port = await freePort();
    const stop = new AbortController();
    const refused = await transportTo({ url: `ftp://127.0.0.1:${port}/`, backoff: '1 minute', retries: 20 });
    const silent = await transportTo({
      url: `${scheme}://ann:secret@127.0.0.1:${(await stalled(port)).port}/`,
      timeout: '1 hour',
    });
    const calls = [refused.heeding(stop.signal).stat('a'), silent.heeding(stop.signal).list()];
    stop.abort();
    expect(await Promise.all(calls.map((call) => call.catch(({ message }) => message)))).toEqual([
      expect.stringContaining('refused'),
      expect.stringContaining('stopping'),
    ]);
  },
);

async function stalled(port) {
  const proxy = await closing(startProxy({ port, settings: {} }));
  proxy.stall(true);
  return proxy;
}
