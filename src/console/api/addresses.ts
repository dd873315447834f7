import type { Routes } from '../../server/routes.ts';

/** The routes that the console uses. The compiler holds each to the server's own. */
export const addresses = {
  interfaces: ['GET', '/api/interfaces'],
} as const satisfies { [N in keyof Routes]?: readonly [Routes[N]['method'], Routes[N]['path']] };

export type Name = keyof typeof addresses;
