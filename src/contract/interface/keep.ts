import * as z from 'zod';
import { duration } from '../duration.ts';

export const keepSchema = z
  .strictObject({
    bytes: duration.optional().describe('The archived file, which a replay, a redelivery and a download need.'),
    undo: duration.optional().describe('The copies of the rows that it replaced, which a back-out needs.'),
    findings: duration.optional().describe('Its findings, and why each record failed or was ignored.'),
    rows: duration.optional().describe('The rows that it appended to, or replaced in, tables with `_file_id`.'),
  })
  .describe("How long each part of a file is kept, from the file's last change of status. By default, for ever.");

export type Keep = Readonly<z.output<typeof keepSchema>>;
