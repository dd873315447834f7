// Keeps a connection to a place: made at the first call, made again when lost, and dropped when idle.

import { setTimeout as sleep } from 'node:timers/promises';
import { backoff } from '../finding/backoff.ts';
import { Failure } from '../finding/failure.ts';
import { faultOf, RefusedLogin } from './fault.ts';
import type { Backend, Session } from './session.ts';

export interface Patience {
  readonly retries: number;
  /** In milliseconds. */
  readonly backoff: number;
}

type Connection = Pick<Session, 'closed' | 'ping' | 'hold' | 'close'>;

/** Firewalls forget a quiet connection without a word, and finding that out would cost a whole time-out. */
const IDLE_MILLISECONDS = 20_000;
const LONGEST_BACKOFF = 60_000;
const REFUSAL_MILLISECONDS = 60_000;

export class Line<S extends Connection = Session> {
  readonly #backend: Backend<S>;
  readonly #patience: Patience;
  #session?: S;
  #connecting?: Promise<S>;
  #turn: Promise<void> = Promise.resolve();
  #refusal?: { readonly fault: RefusedLogin; readonly until: number };
  /** The last time that the place could not be reached, for all its retries. */
  #outage?: { readonly error: unknown };
  #closing = new AbortController();
  #calls = 0;
  #idle?: NodeJS.Timeout;

  constructor(backend: Backend<S>, patience: Patience) {
    this.#backend = backend;
    this.#patience = patience;
  }

  /** For a call that is safe to repeat, until `signal`. `attempt` is what follows "Cannot" if it fails. */
  retried<T>(attempt: string, call: (session: S) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#inTurn(attempt, () => this.#persist(call, signal));
  }

  /** For a call that is not. The connection is proved first, so that a stale one does not leave the outcome in doubt. */
  once<T>(attempt: string, call: (session: S) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#inTurn(attempt, async () =>
      call(await this.#persist((session) => session.ping().then(() => session), signal)),
    );
  }

  /** It is tried again only until its first item has been handed on. */
  async *stream<T>(attempt: string, open: (session: S) => AsyncIterable<T>, signal?: AbortSignal): AsyncGenerator<T> {
    const leave = await this.#enter(attempt);
    let items: AsyncIterator<T> | undefined;
    try {
      let next = await this.#persist((session) => {
        items = open(session)[Symbol.asyncIterator]();
        return items.next();
      }, signal);
      for (; !next.done; next = await items!.next()) yield next.value;
    } catch (error) {
      throw this.#failure(attempt, error);
    } finally {
      await Promise.resolve(items?.return?.()).finally(leave);
    }
  }

  /** A call that is under way is not tried again. A later one connects afresh. */
  async close(): Promise<void> {
    this.#closing.abort();
    this.#closing = new AbortController();
    clearTimeout(this.#idle);
    await this.#connecting?.catch(() => {});
    const session = this.#session;
    this.#session = undefined;
    await session?.close();
  }

  async #inTurn<T>(attempt: string, work: () => Promise<T>): Promise<T> {
    const leave = await this.#enter(attempt);
    try {
      return await work();
    } catch (error) {
      throw this.#failure(attempt, error);
    } finally {
      leave();
    }
  }

  async #enter(attempt: string): Promise<() => void> {
    clearTimeout(this.#idle);
    if (this.#calls++ === 0) this.#session?.hold(true);
    let pass = (): void => {};
    const leave = (): void => {
      pass();
      if (--this.#calls > 0) return;
      this.#session?.hold(false);
      this.#idle = setTimeout(() => this.close(), IDLE_MILLISECONDS).unref();
    };
    if (!this.#backend.serial) return leave;
    const [before, outage] = [this.#turn, this.#outage];
    this.#turn = new Promise((resolve) => {
      pass = resolve;
    });
    await before;
    if (this.#outage === outage) return leave;
    // Or each call in the queue would sit through the same time-outs in its turn.
    leave();
    throw this.#failure(attempt, this.#outage!.error);
  }

  async #persist<T>(call: (session: S) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const old = this.#session?.closed === false ? this.#session : undefined;
    const closed = this.#closing.signal;
    for (let failures = 0, isFirst = true; ; isFirst = false) {
      try {
        return await call(await this.#connected());
      } catch (error) {
        if (error instanceof Failure || !faultOf(error).passing) throw error;
        // A connection that went stale says nothing about the server, so it uses up no retry.
        if (isFirst && old?.closed && !closed.aborted) continue;
        if (failures === this.#patience.retries || closed.aborted) {
          if (this.#session?.closed !== false) this.#outage = { error };
          throw error;
        }
        await sleep(backoff(++failures, this.#patience.backoff, LONGEST_BACKOFF), undefined, { signal }).catch(() => {
          throw error;
        });
      }
    }
  }

  async #connected(): Promise<S> {
    if (this.#session?.closed === false) return this.#session;
    if (this.#refusal && performance.now() < this.#refusal.until) throw this.#refusal.fault;
    this.#connecting ??= this.#connect().finally(() => {
      this.#connecting = undefined;
    });
    return this.#connecting;
  }

  async #connect(): Promise<S> {
    try {
      this.#session = await this.#backend.connect(this.#closing.signal);
      return this.#session;
    } catch (fault) {
      if (fault instanceof RefusedLogin) this.#refusal = { fault, until: performance.now() + REFUSAL_MILLISECONDS };
      throw fault;
    }
  }

  /** It keeps no cause, since a library's error may hold the command that it sent. */
  #failure(attempt: string, error: unknown): Failure {
    if (error instanceof Failure) return error;
    const { message, advice } = faultOf(error);
    const reason = this.#backend.secrets().reduce((text, secret) => text.replaceAll(secret, '***'), message);
    const said = `Cannot ${attempt} ${this.#backend.place}: ${reason
      .replace(/\p{Cc}+/gu, ' ')
      .trim()
      .slice(0, 500)}`;
    return new Failure('outside', advice ? `${said}\n${advice}` : said);
  }
}
