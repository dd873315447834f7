import { mkdtempSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isOrphan, makersMark } from '../../archive/staging.ts';

const PREFIX = 'waybill-';
let isSwept = false;

/** A process that is killed leaves its downloads behind, and some have been decrypted. */
function sweep(): void {
  isSwept = true;
  for (const name of attempt(() => readdirSync(tmpdir())) ?? [])
    if (name.startsWith(PREFIX) && isOrphan(name.slice(PREFIX.length)))
      attempt(() => rmSync(join(tmpdir(), name), { recursive: true }));
}

/** Another user's folders cannot be removed, and that must not stop the work. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Files and folders that must not outlive an operation, even one that Ctrl-C ends. */
export class Scratch {
  readonly #removals: (() => void)[] = [];
  readonly #signals: readonly NodeJS.Signals[];

  /** A service finishes its work after a signal, so what that work uses must stay until then. */
  constructor(untilSignal = true) {
    this.#signals = untilSignal ? ['SIGINT', 'SIGTERM', 'SIGHUP'] : [];
  }

  readonly #onSignal = (signal: NodeJS.Signals): void => {
    this.remove();
    // Listening took away the signal's default effect, which is to end the process.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };

  add(path: string): void {
    this.#later(() => rmSync(path, { recursive: true, force: true }));
  }

  /** For a folder that was made for outputs: it stays if any of them does. */
  addIfEmpty(folder: string): void {
    this.#later(() => {
      if (readdirSync(folder).length === 0) rmdirSync(folder);
    });
  }

  folder(): string {
    if (!isSwept) sweep();
    const path = mkdtempSync(join(tmpdir(), PREFIX + makersMark()));
    this.add(path);
    return path;
  }

  remove(): void {
    for (const signal of this.#signals) process.off(signal, this.#onSignal);
    for (const removal of this.#removals.splice(0).reverse()) removal();
  }

  #later(removal: () => void): void {
    if (this.#removals.length === 0) for (const signal of this.#signals) process.on(signal, this.#onSignal);
    this.#removals.push(removal);
  }
}
