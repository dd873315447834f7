import * as z from 'zod';
import { duration } from './duration.ts';

/** The `poll` key of waybill.yaml. */
export const pollSchema = z
  .strictObject({
    local: duration.default('500 milliseconds').describe('How often `serve` looks at source tables and at folders.'),
    remote: duration.default('10 seconds').describe('How often `serve` lists a server.'),
  })
  .prefault({})
  .describe('How often `serve` looks for work.');
