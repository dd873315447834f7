import * as z from 'zod';

export const aboutResult = z.object({
  name: z.string().describe('who is asking'),
  role: z.enum(['viewer', 'operator', 'admin']),
  via: z.enum(['link', 'password', 'token', 'proxy']),
  can_sign_out: z.boolean(),
  workspace: z.string(),
  env: z.string().nullable(),
  time_zone: z.string(),
  now: z.string().describe("the server's clock"),
  version: z.string(),
  max_upload: z.int().describe('in bytes'),
  siblings: z
    .array(z.object({ name: z.string(), description: z.string().optional(), url: z.string() }))
    .describe('every workspace on this server, where it has several'),
});

export type About = z.output<typeof aboutResult>;
