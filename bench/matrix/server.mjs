import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { run } from '../processes.mjs';

/** Runs `waybill serve` on a workspace until the benchmark ends. */
export async function startServer(space) {
  const [program, ...words] = space.command('serve', '--port', '0', '--json');
  const server = spawn(program, words, { stdio: ['ignore', 'pipe', 'ignore'] });
  // It goes first, since its folder and its store are about to be removed.
  process.prependOnceListener('exit', () => server.kill('SIGKILL'));
  const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), once(server, 'close')]);
  const { url, link } = JSON.parse(line);
  if (!url) throw new Error(`waybill serve did not start: ${line}`);

  const authorization = `Authorization: Bearer ${new URL(link).searchParams.get('token')}`;
  const curl = (path, ...more) => ['curl', '-sS', '--noproxy', '*', '-H', authorization, ...more, `${url}${path}`];
  return {
    curl,
    post: (path, body) => JSON.parse(run(curl(path, '--fail-with-body', '--json', JSON.stringify(body)))),
    processorSeconds: () => Number(/^process_cpu_seconds_total (\S+)/m.exec(run(curl('metrics')))[1]),
  };
}
