import * as z from 'zod';

export const interfacesResult = z.object({
  interfaces: z.array(
    z.object({
      name: z.string(),
      description: z.string().nullable(),
      inbound: z.boolean(),
      outbound: z.boolean(),
      paused: z.boolean(),
      kinds: z.array(
        z.object({ name: z.string(), match: z.string().nullable(), layout: z.string(), format: z.string() }),
      ),
      tables: z.array(z.string()),
      problem: z.string().nullable().describe('set where its contract has a mistake'),
    }),
  ),
});

export type Interfaces = z.output<typeof interfacesResult>;
