import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from './processes.mjs';

const DEBIAN = '/usr/lib/postgresql';
const NOBODY = 65_534;

function program(name) {
  const [newest] = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  return newest === undefined ? name : join(DEBIAN, newest, 'bin', name);
}

/** A server of its own with PostgreSQL's default settings, durability included, on a socket in its own folder. */
export function startPostgres() {
  const home = mkdtempSync(join(tmpdir(), 'waybill-bench-'));
  const data = join(home, 'data');
  // PostgreSQL refuses to run as root.
  const owner = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY, cwd: home } : { cwd: home };
  if (owner.uid) chownSync(home, NOBODY, NOBODY);
  const control = (...words) => run([program('pg_ctl'), '-D', data, '-l', join(home, 'log'), '-w', ...words], owner);
  run([program('initdb'), '-A', 'trust', '-E', 'UTF8', '-U', 'bench', data], owner);
  control('-o', `-k ${home} -c listen_addresses=`, 'start');
  process.once('exit', () => {
    control('-m', 'immediate', 'stop');
    rmSync(home, { recursive: true });
  });
  const url = (database) => `postgres://bench@localhost/${database}?host=${home}`;
  const psql = (database, ...statements) => [
    program('psql'),
    ...['-XAtq', '-F', ' ', '-v', 'ON_ERROR_STOP=1', '-h', home, '-U', 'bench', database],
    ...statements.flatMap((statement) => ['-c', statement]),
  ];
  return { url, psql, program, home };
}
