import { setMaxListeners } from 'node:events';
import type { Context } from '../operations/context.ts';
import type { Log } from './log.ts';

/** How long work in hand may go on after a request to stop. Ending sooner loses nothing: it is done at the next start. */
export const GRACE = 20_000;

const signals = ['SIGTERM', 'SIGINT'] as const;

/** Aborts at SIGTERM or Ctrl-C, or when the context's caller asks. A second signal ends the process at once. */
export function stopSignal(context: Context, log: Log): AbortSignal {
  const stop = new AbortController();
  const unlisten = (): void => {
    for (const name of signals) process.off(name, onSignal);
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    unlisten();
    log.info({ signal }, 'Stopping');
    stop.abort();
    const giveUp = (): void => {
      log.warn('Stopped with work in hand, which the next start will finish');
      process.exit(0);
    };
    setTimeout(giveUp, GRACE + 5000).unref();
  };
  for (const name of signals) process.on(name, onSignal);
  context.defer(unlisten);
  const signal = AbortSignal.any([stop.signal, context.signal]);
  setMaxListeners(0, signal);
  return signal;
}
