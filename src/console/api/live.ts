import { useEffect, useState } from 'react';
import type { Name } from './client.ts';
import { cache } from './reading.ts';

/** The reads that are cheap. A report is not run again for each file of a night's load. */
const LIVE: readonly Name[] = ['status', 'alerts', 'interfaces', 'files', 'show', 'findings', 'audit'];

/** A deadline can pass with no change in the ledger. */
const TICK = 30_000;
const RECONNECT = 3000;

let running = false;
let owed = false;

/** One round at a time, so that a slow server is never asked faster than it answers. */
async function refresh(): Promise<void> {
  owed = true;
  if (running) return;
  running = true;
  while (owed) {
    owed = false;
    await cache.invalidateQueries({ predicate: ({ queryKey }) => LIVE.includes(queryKey[0] as Name) });
  }
  running = false;
}

/** Keeps what is on the page fresh, and tells whether the server can be heard. */
export function useLive(): boolean {
  const [heard, setHeard] = useState(true);
  useEffect(() => {
    let events: EventSource | undefined;
    let retry: ReturnType<typeof setTimeout> | undefined;
    function hangUp(): void {
      clearTimeout(retry);
      retry = undefined;
      events?.close();
    }
    // A browser has six connections for a server, so a hidden tab gives its own back.
    function listen(): void {
      hangUp();
      if (document.hidden) return;
      events = new EventSource('api/events');
      events.addEventListener('change', refresh);
      events.addEventListener('open', () => {
        clearTimeout(retry);
        retry = undefined;
        setHeard(true);
      });
      // The server ends each stream after a while, and the browser soon opens another.
      events.addEventListener('error', () => {
        retry ??= setTimeout(() => {
          // A server that is only slow still answers this. It is also how an idle page learns that its session has ended.
          void cache
            .refetchQueries({ queryKey: ['about'] }, { cancelRefetch: false, throwOnError: true })
            .catch(() => setHeard(events?.readyState === EventSource.OPEN));
          listen();
        }, RECONNECT);
      });
    }
    listen();
    document.addEventListener('visibilitychange', listen);
    const ticking = setInterval(() => document.hidden || refresh(), TICK);
    return () => {
      hangUp();
      document.removeEventListener('visibilitychange', listen);
      clearInterval(ticking);
    };
  }, []);
  return heard;
}
