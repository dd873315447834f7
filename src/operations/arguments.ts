// The keys that many operations' inputs have.
import * as z from 'zod';

export const dryRun = z.boolean().default(false).describe('show what would change, and change nothing');
export const reason = z
  .string()
  .trim()
  .min(1)
  .optional()
  .describe('why, for the audit trail')
  .meta({ placeholder: 'text' });
export const fileId = z
  .union([z.int().min(1), z.string().regex(/^[1-9]\d{0,14}$/, "expected a file's number, as `waybill files` lists it")])
  .transform(Number)
  .describe("the file's number in the ledger");
export const interfaceName = z.string().min(1).describe("one of the workspace's interfaces");
export const onlyInterface = z.string().min(1).optional().describe('only this interface');
export const outFile = z
  .string()
  .min(1)
  .optional()
  .describe('the file to write (default: stdout)')
  .meta({ placeholder: 'file' });
