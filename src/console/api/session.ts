import type { About } from '../../server/about.ts';
import { Refused, request } from './client.ts';
import { cache } from './reading.ts';

/** Null where nobody is signed in. Whatever the last person was shown is then forgotten. */
export async function whoAmI(): Promise<About | null> {
  try {
    return await request<About>('api/about');
  } catch (error) {
    if (!(error instanceof Refused) || error.status !== 401) throw error;
    cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'about' });
    return null;
  }
}

export async function signIn(json: { token: string } | { name: string; password: string }): Promise<void> {
  cache.setQueryData(['about'], await request<About>('api/session', { method: 'POST', json }));
}

export async function signOut(): Promise<void> {
  await request('api/session', { method: 'DELETE' });
  await cache.invalidateQueries({ queryKey: ['about'] });
}

export async function changePassword(password: string, new_password: string): Promise<void> {
  await request('api/password', { method: 'POST', json: { password, new_password } });
}
