// A power cut keeps only what was synced. This follows Waybill's system calls, and asks what one would keep at each commit.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { copyExample } from '../support/prepared.ts';
import { environment, folderWith, main } from '../support/waybill.ts';
import { sha256 } from './partner.ts';

const CALLS = '/^(mkdir|rename|link)(at2?)?$,openat,write,pwrite64,fsync,fdatasync';

/** Nothing is taken to be synced until the trace shows it. */
class Disk {
  /** Files and folders whose folder has been synced since they were put in it. */
  readonly #entered = new Set<string>();
  readonly #written = new Set<string>();
  readonly made = new Set<string>();
  readonly #root: string;

  constructor(root: string, existing: readonly string[]) {
    this.#root = root;
    for (const path of existing) this.made.add(path);
  }

  follow(call: string, [first, second]: string[]): void {
    if (/^(mkdir|openat|rename|link)/.test(call)) {
      this.made.add(second ?? first);
      this.#entered.delete(second ?? first);
    }
    if (second && this.#written.has(first)) this.#written.add(second);
    if (call.includes('write')) this.#written.add(first);
    if (!call.includes('sync')) return;
    this.#written.delete(first);
    for (const path of this.made) if (dirname(path) === first) this.#entered.add(path);
  }

  /** The path, or the folder above it, that a power cut could lose. */
  atRisk(path: string): string | undefined {
    if (path === this.#root) return undefined;
    return this.#written.has(path) || !this.#entered.has(path) ? path : this.atRisk(dirname(path));
  }
}

function* callsIn(trace: string): Generator<{ call: string; paths: string[]; line: string }> {
  for (const line of trace.split('\n')) {
    const [, call, rest] = /^\d+ +(\w+)\((.*)/.exec(line) ?? [];
    if (!call || (call === 'openat' && !rest.includes('O_CREAT'))) continue;
    const quoted = /write|sync/.test(call) ? /^\d+<([^>]*)>/g : /"([^"]*)"/g;
    yield { call, paths: [...rest.matchAll(quoted)].map((match) => match[1]), line };
  }
}

test('archived, delivered and moved files, and the folders above them, are synced before the ledger commits', () => {
  // 26 messages are archived as a bundle, and delivered as a run of 25 and one alone.
  const loads = Array.from({ length: 26 }, (_, at) => `<LOAD><LOAD_ID>L${at}</LOAD_ID></LOAD>`);
  const text = `<EPOD_IMPORT><SITE_ID>LF1</SITE_ID>${loads.join('')}</EPOD_IMPORT>`;
  const hash = sha256(text);
  const root = realpathSync(folderWith({ 'inbox/import.xml': text }));
  copyExample('epod-ttm', root);
  writeFileSync(join(root, 'waybill.yaml'), 'endpoints: { inbox: inbox, outbox: to/ttm }\n');
  const contract = join(root, 'interfaces/epod-import.yaml');
  const receive = 'receive: { from: inbox, settle: 0 seconds, accepted: { move: done/all } }';
  writeFileSync(contract, readFileSync(contract, 'utf8').replace(/^receive:.*/m, receive));
  // As a process leaves them that was killed before it synced anything.
  for (const left of [`.waybill/archive/${hash.slice(0, 2)}`, 'to/ttm', 'inbox/done'])
    mkdirSync(join(root, left), { recursive: true });
  const existing = readdirSync(root, { recursive: true }).map((path) => join(root, path));

  const trace = join(folderWith(), 'trace');
  const strace = ['-f', '--seccomp-bpf', '-z', '-y', '-s', '100000', '-e', `trace=${CALLS}`, '-o', trace];
  const twoPasses = ['sh', '-c', '"$@" && "$@"', 'sh', process.execPath, main, '-C', root, 'run'];
  // Calls that go through io_uring would not be seen.
  const env = environment({ UV_USE_IO_URING: '0' });
  const { status, stderr, error } = spawnSync('strace', [...strace, ...twoPasses], { env, encoding: 'utf8' });
  expect(status, error?.message ?? stderr).toBe(0);

  const disk = new Disk(root, existing);
  const [counted, risks] = [new Set<string>(), new Set<string>()];
  let checked: string[] = [];
  for (const { call, paths, line } of callsIn(readFileSync(trace, 'latin1'))) {
    disk.follow(call, paths);
    if (/^(rename|link)/.test(call)) counted.add(paths[1]);
    if (!call.includes('write') || !paths[0].endsWith('store.duckdb.wal')) continue;
    if (line.includes(hash)) counted.add(join(root, `.waybill/archive/${hash.slice(0, 2)}/${hash}.wba`));
    for (const path of counted) if (disk.atRisk(path)) risks.add(relative(root, disk.atRisk(path)));
    checked = [...counted];
  }
  expect([...risks]).toEqual([]);
  const kinds = [/\.XML$/, /\.wba$/, /bundles\/.*index$/, /outbound\/.*json$/, /done\/all\/import.xml$/];
  expect(kinds.map((kind) => checked.filter((path) => kind.test(path)).length)).toEqual([26, 2, 1, 2, 1]);
});
