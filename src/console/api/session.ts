import type { About } from '../../server/about.ts';
import { to } from '../shell/route.ts';
import { Refused, request } from './client.ts';
import { cache } from './reading.ts';

interface Standing {
  /** Absent where nobody is signed in. */
  readonly about?: About;
  /** Why the link's token was not taken. */
  readonly refusal?: Error;
}

type Credentials = { token: string } | { name: string; password: string };

const openSession = (credentials: Credentials) => request<About>('api/session', { method: 'POST', json: credentials });

/** Takes the token out of the address at once, so that it stays out of the browser's history. */
function takeToken(): string | null {
  if (!location.hash.startsWith('#token=')) return null;
  const link = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, '', to([]));
  dispatchEvent(new HashChangeEvent('hashchange'));
  return link.get('token');
}

export async function whoAmI(): Promise<Standing> {
  const token = takeToken();
  try {
    return { about: await (token ? openSession({ token }) : request<About>('api/about')) };
  } catch (error) {
    if (!(error instanceof Refused) || (error.status !== 401 && !token)) throw error;
    cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'about' });
    return token ? { refusal: error } : {};
  }
}

export async function signIn(credentials: Credentials): Promise<void> {
  cache.setQueryData<Standing>(['about'], { about: await openSession(credentials) });
}

/** A fresh page keeps nothing of what this person was shown. */
export async function signOut(): Promise<void> {
  await request('api/session', { method: 'DELETE' });
  location.reload();
}
