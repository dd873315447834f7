import * as z from 'zod';
import { duration } from '../duration.ts';

export const keepSchema = z
  .strictObject({
    bytes: duration
      .optional()
      .describe(
        'The archived file. Once it has gone, `replay`, `redeliver`, `download`, `inspect` and `export` refuse the file.',
      ),
    undo: duration
      .optional()
      .describe(
        'The copies of the rows that it replaced. Once they have gone, `backout` refuses the file, and `verify` and `reconcile` no longer compare its rows.',
      ),
    findings: duration
      .optional()
      .describe('Its findings, and why each record failed or was ignored. Its counts and its own reason remain.'),
    rows: duration
      .optional()
      .describe(
        'Its rows in tables with `_file_id`, with the same effects as `undo`. A table stays whole if files write it by key, a rule looks rows up in it, or `send` names it or has ever sent from it.',
      ),
  })
  .describe("How long each part of a file is kept, from the file's last change of status. By default, for ever.");

export type Keep = Readonly<z.output<typeof keepSchema>>;
