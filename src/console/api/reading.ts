import { keepPreviousData, MutationCache, QueryCache, QueryClient, useQuery } from '@tanstack/react-query';
import { ask, type InputOf, type Name, Refused } from './client.ts';

/** Any request may be the first to find that the session has ended. */
function onError(error: Error): void {
  if (error instanceof Refused && error.status === 401) void cache.invalidateQueries({ queryKey: ['about'] });
}

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    // The browser's own idea of being offline says nothing of a server on this machine.
    queries: {
      networkMode: 'always',
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < 1 && !(error instanceof Refused && error.status < 500),
    },
    mutations: { networkMode: 'always' },
  },
});

interface Options {
  enabled?: boolean;
  /** Keeps the last result in view while one for another input is read. */
  steady?: boolean;
}

export function useRead<N extends Name>(name: N, input: InputOf<N>, { enabled, steady }: Options = {}) {
  return useQuery({
    queryKey: [name, input],
    queryFn: ({ signal }) => ask(name, input, { signal }),
    enabled,
    placeholderData: steady ? keepPreviousData : undefined,
  });
}
