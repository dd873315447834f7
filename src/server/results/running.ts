// The results that concern the workspace as a whole, as the OpenAPI document gives them.
import * as z from 'zod';
import { roles } from '../../contract/server.ts';
import { ledgerFiles, problem, text } from './files.ts';

export const role = z.enum(roles);

export const passResult = z.object({
  dry_run: z.boolean(),
  files: ledgerFiles,
  faults: z.array(z.object({ task: z.string(), interface: text, kind: z.string(), message: z.string() })),
  paused: z.array(z.string()),
});
export const sendingResult = passResult.omit({ paused: true }).extend({
  unsent: z.array(z.looseObject({})).describe('the rows that were withheld or held'),
  waiting: z.array(z.string()).describe('the dates whose source is not ready'),
});
export const pausedResult = z.object({
  interface: z.string(),
  paused: z.boolean(),
  acted: z.boolean(),
  dry_run: z.boolean(),
});
export const lintResult = z.object({ contracts: z.array(z.string()), problems: z.array(problem) });

export const namedResult = z.object({ name: z.string() });
export const userResult = namedResult.extend({ role, password: text.describe('given this once') });
export const tokenResult = namedResult.extend({
  role,
  token: z.string().describe('given this once'),
  expires_at: text,
});
export const accountsResult = z.object({
  accounts: z.array(
    namedResult.extend({ kind: z.enum(['user', 'token']), role, made_at: z.string(), expires_at: text }),
  ),
});

export const doctorResult = z.object({
  checks: z.array(
    z.object({ name: z.string(), problems: z.array(z.object({ kind: z.string(), message: z.string() })) }),
  ),
});
export const seenResult = z.object({
  interface: z.string(),
  endpoint: z.string(),
  seen: z.array(z.object({ name: z.string(), size: z.number() })),
  dry_run: z.boolean(),
});
