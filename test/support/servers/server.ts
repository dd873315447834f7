// What the test servers share: a temporary folder, a free port of 127.0.0.1, and a process that can be restarted.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../postgres.ts';

export const USER = 'partner';
/** It has every character that is awkward in a URL. */
export const PASSWORD = 'Tr0ub4dor/@#:&3x';

export interface Server {
  readonly port: number;
  /** With any user and password in it. */
  readonly url: string;
  /** All that an endpoint in waybill.yaml needs to reach it. */
  readonly settings: Readonly<Record<string, string>>;
  /** Kills it, with every connection, and keeps its files. */
  stop(): Promise<void>;
  /** Starts it again on the same port. */
  start(): Promise<void>;
  /** Stops it for good, and removes its files. */
  close(): Promise<void>;
}

export interface FileServer extends Server {
  /** The folder that it serves. */
  readonly folder: string;
}

export interface Home {
  readonly home: string;
  readonly folder: string;
  readonly port: number;
}

export async function makeHome(kind: string): Promise<Home> {
  const home = mkdtempSync(join(tmpdir(), `waybill-${kind}-`));
  const folder = join(home, 'files');
  mkdirSync(folder);
  chmodSync(folder, 0o777);
  return { home, folder, port: await freePort() };
}

export function findProgram(name: string, ...more: string[]): string {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', ...more];
  const found = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!found) throw new Error(`The tests need ${name}. scripts/test.sh installs it.`);
  return found;
}

export interface Launch {
  readonly command: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Whom it runs as, and who is given its home. */
  readonly user?: { readonly uid?: number; readonly gid?: number };
  /** By default, whether its port takes a connection. */
  isReady?(): Promise<boolean>;
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** sshd gives each connection a session of its own, so killing a process group would miss them. */
function withDescendants(pid: number): number[] {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  const pairs = table.map((line) => line.trim().split(/\s+/).map(Number));
  const family = [pid];
  for (const member of family) family.push(...pairs.filter(([, parent]) => parent === member).map(([child]) => child!));
  return family;
}

export async function launch({ home, port }: Home, how: Launch): Promise<Omit<Server, 'url' | 'settings'>> {
  const { command, env, user = {}, isReady = () => isListening(port) } = how;
  if (user.uid !== undefined) execFileSync('chown', ['-R', `${user.uid}:${user.gid}`, home]);
  let child: ChildProcess | undefined;
  const isRunning = (): boolean => child?.exitCode === null && child.signalCode === null;
  const kill = (): void => {
    for (const pid of isRunning() ? withDescendants(child!.pid!) : []) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It ended with its parent.
      }
    }
  };
  async function start(): Promise<void> {
    if (isRunning()) return;
    let log = '';
    child = spawn(command[0]!, command.slice(1), {
      ...user,
      cwd: home,
      env: { PATH: process.env.PATH, HOME: home, ...env },
    });
    for (const output of [child.stdout!, child.stderr!]) {
      output.on('data', (bytes) => {
        log = (log + bytes).slice(-4000);
      });
    }
    process.once('exit', kill);
    while (!(await isReady())) {
      if (!isRunning()) throw new Error(`${command[0]} did not start:\n${log}`);
      await sleep(20);
    }
  }
  async function stop(): Promise<void> {
    process.off('exit', kill);
    if (!isRunning()) return;
    kill();
    await once(child!, 'exit');
  }
  await start();
  return { port, start, stop, close: () => stop().then(() => rmSync(home, { recursive: true, force: true })) };
}
