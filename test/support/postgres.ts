// Vitest's global set-up: one real PostgreSQL for the whole run, from a temporary folder, on a free port.
import { execFileSync, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    postgresPort: number;
  }
}

function findPrograms(): string {
  const debian = '/usr/lib/postgresql';
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...versions.map((v) => join(debian, v, 'bin'))];
  const found = folders.find((folder) => ['initdb', 'postgres'].every((name) => existsSync(join(folder, name))));
  if (!found) throw new Error("The tests need PostgreSQL's initdb and postgres. Install them, or put them on PATH.");
  return found;
}

/** PostgreSQL refuses to run as root. */
export function ordinaryUser(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Gives the function that stops it at once, with no checkpoint. */
async function launch(program: string, words: string[], options: SpawnOptions): Promise<() => Promise<unknown>> {
  const server = spawn(program, words, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  const quit = (): Promise<unknown> => {
    process.off('exit', quit);
    server.kill('SIGQUIT');
    return exited;
  };
  process.once('exit', quit);
  await new Promise<void>((resolve, reject) => {
    let log = '';
    server.stderr.on('data', function watch(bytes) {
      log += bytes;
      if (!log.includes('ready to accept connections')) return;
      server.stderr.off('data', watch).resume();
      resolve();
    });
    exited.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
  });
  return quit;
}

/** The superuser `postgres` needs no password. Any other role does. */
export async function startPostgres(addresses = '127.0.0.1') {
  const programs = findPrograms();
  const user = ordinaryUser();
  const folder = mkdtempSync(join(tmpdir(), 'waybill-postgres-'));
  if (user.uid !== undefined) chownSync(folder, user.uid, user.gid!);
  const options = { ...user, cwd: folder, env: { ...process.env, LC_ALL: 'C' } };
  const data = join(folder, 'data');
  execFileSync(
    join(programs, 'initdb'),
    ['-D', data, '-U', 'postgres', '-E', 'UTF8', '-A', 'trust', '--no-sync'],
    options,
  );
  writeFileSync(
    join(data, 'pg_hba.conf'),
    'host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n',
  );

  const port = await freePort();
  const settings = [
    `listen_addresses=${addresses}`,
    'unix_socket_directories=',
    'fsync=off',
    'full_page_writes=off',
    'max_connections=200',
  ];
  const words = ['-D', data, '-p', String(port), ...settings.flatMap((s) => ['-c', s])];
  let quit = await launch(join(programs, 'postgres'), words, options);
  return {
    port,
    data,
    async restart(...more: string[]) {
      await quit();
      quit = await launch(join(programs, 'postgres'), [...words, ...more.flatMap((s) => ['-c', s])], options);
    },
    async stop() {
      await quit();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const server = await startPostgres();
  project.provide('postgresPort', server.port);
  return server.stop;
}
