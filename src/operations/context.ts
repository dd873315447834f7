import type { Intent } from '../store/ledger/acts.ts';
import type { Environment } from '../workspace/secrets.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { Role } from './operation.ts';
import { clockAt } from './premises/clock.ts';
import { Premises } from './premises/premises.ts';
import { Scratch } from './premises/scratch.ts';

/** In bytes, unless it has a `unit`. `total` is 0 where it is not known. */
export interface Progress {
  readonly label: string;
  readonly done: number;
  readonly total: number;
  readonly unit?: string;
}

/** What the CLI, a server or a program tells an operation about itself. */
export interface Caller {
  /** By default, the nearest folder that holds waybill.yaml. */
  readonly directory?: string;
  /** An ISO time at which the clock stands. */
  readonly now?: string;
  /** One of waybill.yaml's `environments`. */
  readonly env?: string;
  readonly environment: Environment;
  /** Who is asking, for the audit trail. */
  readonly actor: string;
  readonly role: Role;
  /** Asks for the work to stop at its next safe point. */
  readonly signal?: AbortSignal;
  progress(progress: Progress): void;
  /** Says something that is no part of the result, such as why there is a wait. */
  notice(message: string): void;
  /** Takes a file's contents where no path was given for them. The bytes' memory is used again once it resolves. */
  output(bytes: Uint8Array): Promise<void>;
  /** Whether a person reads `output` as it comes, so that it must be text. */
  readonly outputIsShown: boolean;
}

/** What a service keeps from one operation to the next. */
export interface Lent {
  readonly premises: Premises;
  /** By default it is read afresh. */
  readonly workspace?: Workspace;
}

/** One operation's surroundings. Whoever makes it closes it. */
export class Context {
  readonly caller: Caller;
  readonly workspace: Workspace;
  readonly premises: Premises;
  readonly signal: AbortSignal;
  readonly now: () => Date;
  readonly scratch: Scratch;
  readonly #deferred: (() => unknown)[] = [];

  constructor(caller: Caller, lent?: Lent) {
    this.caller = caller;
    this.workspace = lent?.workspace ?? new Workspace(caller.directory, caller.environment, caller.env);
    this.premises = lent?.premises ?? new Premises();
    if (!lent) this.defer(() => this.premises.close());
    this.scratch = new Scratch(!lent);
    this.signal = caller.signal ?? new AbortController().signal;
    this.now = clockAt(caller.now, () => this.workspace.timeZone());
  }

  /** Runs `release` when the operation ends, however it ends. The last one deferred runs first. */
  defer(release: () => unknown): void {
    this.#deferred.push(release);
  }

  /** For the audit trail. */
  intent(kind: Intent['kind'], reason?: string): Intent {
    return { kind, actor: this.caller.actor, reason: reason ?? null };
  }

  /** A function to tell of each further stretch of bytes that is done, out of `total`. */
  meter(label: string, total: number): (bytes: number) => void {
    let done = 0;
    return (bytes) => {
      done += bytes;
      this.caller.progress({ label, done, total });
    };
  }

  async close(): Promise<void> {
    const errors: unknown[] = [];
    for (const release of [...this.#deferred.splice(0).reverse(), () => this.scratch.remove()]) {
      try {
        await release();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }
}
