import type { ServerSettings } from '../contract/server.ts';
import type { Holder } from '../operations/access/sessions.ts';
import type { Context } from '../operations/context.ts';
import type { Host, Logger, Visitor } from './host.ts';

const SERVER: Holder = { name: 'server', role: 'viewer' };

/** One workspace as the server has it, with the operations that are under way there. */
export class Site {
  readonly settings: ServerSettings;
  readonly logger: Logger;
  readonly #host: Host;
  readonly #stopping: AbortSignal;
  readonly #working = new Set<Promise<void>>();

  constructor(host: Host, settings: ServerSettings, logger: Logger, stopping: AbortSignal) {
    this.#host = host;
    this.settings = settings;
    this.logger = logger;
    this.#stopping = stopping;
  }

  /** An act goes on when its caller hangs up, and stops only with the server. `close` never throws. */
  open(who: Holder, output: Visitor['output']): { context: Context; close(): Promise<void> } {
    const context = this.#host.open(visitor(who, output, this.#stopping));
    let finish = (): void => {};
    const working = new Promise<void>((resolve) => {
      finish = resolve;
    });
    this.#working.add(working);
    const close = async (): Promise<void> => {
      await context.close().catch((err: unknown) => this.logger.error({ err }, 'could not tidy up after a request'));
      this.#working.delete(working);
      finish();
    };
    return { context, close };
  }

  /** Work on the server's own account. */
  async use<T>(work: (context: Context) => T | Promise<T>): Promise<T> {
    const { context, close } = this.open(SERVER, async () => {});
    try {
      return await work(context);
    } finally {
      await close();
    }
  }

  async idle(): Promise<void> {
    await Promise.all(this.#working);
  }
}

export function visitor(who = SERVER, output: Visitor['output'] = async () => {}, signal?: AbortSignal): Visitor {
  return { actor: who.name, role: who.role, signal, progress() {}, notice() {}, output, outputIsShown: false };
}
