import { streamSSE } from 'hono/streaming';
import { changeMarker } from '../operations/watch/vitals.ts';
import type { Exchange } from './gate.ts';
import type { Site } from './site.ts';

const POLL_MILLISECONDS = 1000;
/** A stream is opened again this often, so that it is asked afresh who it is and no proxy finds it idle. */
const STREAM_MILLISECONDS = 50_000;

/** Tells consoles that the ledger has changed. It asks the store, since other processes may be writing to it. */
export class Changes {
  readonly #site: Site;
  #latest?: { readonly at: number; readonly marker: Promise<string> };

  constructor(site: Site) {
    this.#site = site;
  }

  /** One query serves every listener. */
  #marker(): Promise<string> {
    const at = performance.now();
    if (!this.#latest || at - this.#latest.at >= 0.9 * POLL_MILLISECONDS)
      this.#latest = { at, marker: this.#site.use(changeMarker).catch(() => 'unreachable') };
    return this.#latest.marker;
  }

  stream(c: Exchange, stopping: AbortSignal): Response {
    c.header('X-Accel-Buffering', 'no');
    return streamSSE(c, async (stream) => {
      const end = performance.now() + STREAM_MILLISECONDS;
      let told = c.req.header('Last-Event-ID');
      await stream.write('retry: 1000\n\n');
      while (!stream.aborted && !stopping.aborted && performance.now() < end) {
        const marker = await this.#marker();
        if (marker !== told) await stream.writeSSE({ event: 'change', id: marker, data: marker });
        told = marker;
        await stream.sleep(POLL_MILLISECONDS);
      }
    });
  }
}
