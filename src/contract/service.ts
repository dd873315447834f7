import * as z from 'zod';
import { duration } from './duration.ts';

const poll = z
  .strictObject({
    local: duration.default('500 milliseconds').describe('How often `serve` looks at source tables and at folders.'),
    remote: duration.default('10 seconds').describe('How often `serve` lists a server.'),
  })
  .prefault({})
  .describe('How often `serve` looks for work.');

/** The keys of waybill.yaml that govern `serve`. */
export const serviceKeys = {
  poll,
  takeover: duration
    .default('30 seconds')
    .describe('How long a node on PostgreSQL may be silent before the others cut it off and take its work.'),
};
