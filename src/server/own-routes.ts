// The routes that are the server's own and no operation's, as the OpenAPI document gives them.
import * as z from 'zod';
import { newPassword } from '../operations/access/accounts.ts';
import { aboutResult } from './about.ts';
import type { Address } from './route.ts';

export const signIn = z.union(
  [
    z.strictObject({ name: z.string().max(200), password: z.string().max(1000) }),
    z.strictObject({ token: z.string() }),
  ],
  'give `name` and `password`, or the `token` of the printed link',
);

export const passwordChange = z.strictObject({ password: z.string().max(1000), new_password: newPassword });

export interface OwnRoute extends Address {
  readonly summary: string;
  readonly body?: z.ZodType;
  /** A media type, where it is not JSON. */
  readonly result: z.ZodType | string;
  readonly open?: boolean;
}

const nothing = z.object({});

export const ownRoutes: Readonly<Record<string, OwnRoute>> = {
  'sign-in': {
    method: 'POST',
    path: '/api/session',
    summary: 'Sign in, and get a cookie.',
    body: signIn,
    result: aboutResult,
    open: true,
  },
  'sign-out': { method: 'DELETE', path: '/api/session', summary: 'End this session.', result: nothing },
  password: {
    method: 'POST',
    path: '/api/password',
    summary: 'Change your own password, and end your other sessions.',
    body: passwordChange,
    result: nothing,
  },
  about: { method: 'GET', path: '/api/about', summary: 'Who is asking, and of which workspace.', result: aboutResult },
  events: {
    method: 'GET',
    path: '/api/events',
    summary: 'A `change` event whenever the ledger has changed.',
    result: 'text/event-stream',
  },
  openapi: {
    method: 'GET',
    path: '/api/openapi.json',
    summary: 'This document.',
    result: z.looseObject({ openapi: z.string() }),
  },
  metrics: { method: 'GET', path: '/metrics', summary: 'Figures for Prometheus.', result: 'text/plain' },
  health: {
    method: 'GET',
    path: '/healthz',
    summary: 'Whether the store answers; 503 if not.',
    result: z.object({ status: z.string() }),
    open: true,
  },
};
