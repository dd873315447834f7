import { Reader } from '../../reading/reader.ts';
import type { Store } from '../../store/store.ts';
import type { Endpoint } from '../../transport/transport.ts';
import { Precedence } from './precedence.ts';

/**
 * What is costly to open: the store, the reader's workers and the endpoints' connections. A command has its own, and a
 * service lends one to all its operations.
 */
export class Premises {
  readonly precedence = new Precedence();
  readonly #endpoints = new Map<string, Promise<Endpoint>>();
  readonly #prepared = new Map<string, { readonly version: string; readonly done: Promise<unknown> }>();
  #store?: Promise<Store>;
  #reader?: Reader;

  store(open: () => Promise<Store>): Promise<Store> {
    this.#store ??= open().catch((error: unknown) => {
      this.#store = undefined;
      throw error;
    });
    return this.#store;
  }

  reader(): Reader {
    this.#reader ??= new Reader();
    return this.#reader;
  }

  /** `key` changes when the endpoint's settings do. */
  endpoint(key: string, open: () => Promise<Endpoint>): Promise<Endpoint> {
    if (!this.#endpoints.has(key)) {
      const opened = open();
      this.#endpoints.set(key, opened);
      opened.catch(() => this.#endpoints.delete(key));
    }
    return this.#endpoints.get(key)!;
  }

  /** Does some preparing of the store, unless it has been done for this version of whatever it depends on. */
  prepare(name: string, version: string, work: () => Promise<unknown>): Promise<unknown> {
    if (this.#prepared.get(name)?.version !== version) {
      const done = work();
      this.#prepared.set(name, { version, done });
      done.catch(() => this.#prepared.delete(name));
    }
    return this.#prepared.get(name)!.done;
  }

  /** Whatever is next asked for is opened afresh. */
  async close(): Promise<void> {
    const [store, reader, endpoints] = [this.#store, this.#reader, [...this.#endpoints.values()]];
    this.#store = this.#reader = undefined;
    this.#endpoints.clear();
    this.#prepared.clear();
    await Promise.allSettled([reader?.close(), ...endpoints.map(async (one) => (await one).transport.close())]);
    await (await store?.catch(() => undefined))?.close();
  }
}
