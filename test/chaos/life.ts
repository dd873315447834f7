// One process of Waybill, with the observer in it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Api } from './feeds/feed.ts';

export interface Breakpoint {
  /** How much work to let by first. */
  readonly after: number;
  readonly moment: 'before' | 'during' | 'after';
  /** Counts only the steps whose names have this in them, and each as one. */
  readonly aim?: string;
}

export interface Hold {
  readonly step: string;
  readonly moment: string;
}

const KEPT_CHARACTERS = 6000;

export class Life {
  readonly words: readonly string[];
  /** Gives its exit status, or its signal. */
  readonly ended: Promise<number | string>;
  /** Resolves once a service is listening, or with nothing if it has ended. */
  readonly api: Promise<Api | undefined>;
  readonly note: (text: string) => void;
  isAlive = true;
  /** The first error that it had no words for. */
  unforeseen?: string;
  /** The end of what it printed. */
  said = '';
  /** How much work it did, if it came to its own end. */
  work = 0;
  readonly #child;
  readonly #news: AsyncIterator<string>;

  /** `launcher` is what goes before Node, `program` what follows it, and `words` the command. */
  constructor(
    launcher: readonly string[],
    program: readonly string[],
    words: readonly string[],
    at: Breakpoint | null,
    note: (text: string) => void,
  ) {
    const observed = [process.execPath, '--require', join(import.meta.dirname, 'observer.cjs')];
    const [first, ...rest] = [...launcher, ...observed, ...program, ...words];
    const env = { ...process.env, WAYBILL_STORE: '', CHAOS_BREAKPOINT: JSON.stringify(at) };
    const child = spawn(first!, rest, { env, stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
    const kill = (): boolean => child.kill('SIGKILL');
    process.on('exit', kill);
    for (const output of [child.stdout, child.stderr])
      output.on('data', (bytes) => {
        this.said = (this.said + bytes).slice(-KEPT_CHARACTERS);
        this.unforeseen ??= /fault in Waybill itself[\s\S]{0,600}/.exec(this.said)?.[0];
        this.note(String(bytes));
      });
    this.note = (text) => note(`[${child.pid}] ${text}`);
    this.note(`START ${words.join(' ')}`);
    this.words = words;
    this.#child = child;
    this.#news = createInterface(child.stdio[3].on('error', () => {}))
      .on('error', () => {})
      [Symbol.asyncIterator]();
    this.ended = once(child, 'close').then(([status, signal]) => {
      process.off('exit', kill);
      this.note(`END ${status ?? signal}`);
      this.isAlive = false;
      return status ?? signal;
    });
    const printed = words[0] === 'serve' ? [once(createInterface(child.stdout), 'line')] : [];
    this.api = Promise.race([...printed, this.ended.then(() => [])]).then(([line]) => apiOf(line));
  }

  /** Waits until it is held at its breakpoint. Gives nothing if it ends first. */
  async held(): Promise<Hold | undefined> {
    const { value } = await this.#news.next().catch(() => ({ value: undefined }));
    const news = JSON.parse(value ?? '{}');
    if (news.step) this.note(`HELD ${news.moment} ${news.step}`);
    this.work = news.work ?? 0;
    return news.step && news;
  }

  resume(at: Breakpoint | null): void {
    this.#child.stdio[3].write(JSON.stringify(at));
  }

  end(signal = 'SIGKILL'): Promise<number | string> {
    this.#child.kill(signal);
    return this.ended;
  }
}

function apiOf(line?: string): Api | undefined {
  if (!line?.includes('"link"')) return undefined;
  const { url, link } = JSON.parse(line);
  const headers = { authorization: `Bearer ${/token=([^&]+)/.exec(link)![1]}`, 'content-type': 'application/json' };
  return async (path, body) => {
    const response = await fetch(new URL(`/api/${path}`, url), {
      method: body ? 'POST' : 'GET',
      headers,
      body: JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  };
}
