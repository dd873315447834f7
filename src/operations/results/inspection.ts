import * as z from 'zod';
import { findingResult } from './finding.ts';

const stretch = { from: z.int().describe("where it starts in the record's `text`, from 0"), width: z.int() };

const inspectedRecord = z.object({
  line: z.int().describe("where it starts; in a file with no line ends, the record's number"),
  last_line: z.int(),
  record: z.string().nullable().describe('its type, or null for a line that is no record'),
  text: z.string().describe('printable; an XML element or a quoted cell may hold line ends'),
  cut: z.boolean().describe('whether it was too long to give whole'),
  fields: z.array(
    z.object({
      name: z.string(),
      record: z.string().describe("differs from the line's own for a field of a repeat"),
      ...stretch,
      column: z.int().describe("its first byte's place in the record, from 1"),
      type: z.string(),
      state: z.enum(['value', 'empty', 'absent', 'invalid', 'masked']),
      value: z.string().nullable().describe('as it was read; for an invalid one, as it was sent'),
      hex: z.string().optional().describe('its bytes, where they are not plain text'),
    }),
  ),
  marks: z.array(z.object({ ...stretch, finding: findingResult })).describe('the bad bytes'),
  outcome: z.object({ status: z.enum(['rejected', 'ignored']), reason: z.string() }).nullable(),
});

export const inspectionResult = z.object({
  id: z.int(),
  name: z.string(),
  format: z.enum(['fixed', 'delimited', 'xml']),
  encoding: z.string(),
  masked: z.boolean().describe('whether sensitive values were hidden from this caller'),
  lines: z.int().nullable().describe("the file's last line, where that is known"),
  records: z.array(inspectedRecord),
  next: z.int().nullable().describe('the line after these, or null at the end'),
  skip: z.int().describe('give this with `next`, since many records may share a line'),
});

export type Inspection = z.output<typeof inspectionResult>;
export type InspectedRecord = Inspection['records'][number];
