import * as z from 'zod';
import { passagesFrom } from '../../engine/inspect/inspect.ts';
import { outlinesOf } from '../../engine/inspect/outlines.ts';
import { findingsOf, type Outcome } from '../../store/ledger/findings.ts';
import type { Transaction } from '../../store/store.ts';
import { fileId } from '../arguments.ts';
import { operation } from '../operation.ts';
import type { InspectedRecord, Inspection } from '../results/inspection.ts';
import { withArchivedFile } from './archived-file.ts';

async function withOutcomes(
  transaction: Transaction,
  id: number,
  records: InspectedRecord[],
): Promise<InspectedRecord[]> {
  const outcomes = await transaction.query<Outcome>(
    'select record, line, status, reason from waybill.outcome where file_id = $1 and line between $2 and $3',
    [id, records[0]?.line ?? 0, records.at(-1)?.line ?? 0],
  );
  return records.map((record) => {
    const [own, ...others] = outcomes.filter(
      ({ line, record: type }) => line === record.line && type === record.record,
    );
    // An outcome is known by its line, which says too little where several records share one.
    const alone =
      others.length === 0 &&
      records.every((one) => one === record || one.line !== record.line || one.record !== record.record);
    return own && alone ? { ...record, outcome: { status: own.status, reason: own.reason } } : record;
  });
}

export const inspect = operation({
  summary: "Show some of an archived file's lines, with their fields named and their faults marked.",
  role: 'viewer',
  input: z.strictObject({
    id: fileId,
    line: z.int().min(1).default(1).describe('the first line to show').meta({ placeholder: 'number' }),
    count: z.int().min(1).max(500).default(20).describe('how many records to show'),
    ordinal: z
      .int()
      .min(0)
      .default(0)
      .describe("start at this record, as a finding's `ordinal` gives it")
      .meta({ placeholder: 'number' }),
    skip: z.int().min(0).default(0).describe("go on from an earlier result's `skip`").meta({ placeholder: 'number' }),
  }),

  run: ({ id, line, count, ordinal, skip }, context) =>
    withArchivedFile(context, 'inspect', id, async (engine, subject): Promise<Inspection> => {
      const { file, layout, masked } = subject;
      const outline = layout && (await outlinesOf(engine, [[file, layout]])).get(id);
      const kept = (await engine.transact((transaction) => findingsOf(transaction, [id]))).get(id) ?? [];
      const records: InspectedRecord[] = [];
      let rest: Pick<Inspection, 'next' | 'skip'> = { next: null, skip: 0 };
      for await (const passage of passagesFrom(engine, { ...subject, outline }, { line, ordinal, offset: skip })) {
        if (records.length === count) {
          rest = { next: passage.line, skip: passage.from };
          break;
        }
        records.push({
          line: passage.line,
          last_line: passage.lastLine,
          record: passage.record,
          ...passage.draw(kept),
          outcome: null,
        });
      }
      return {
        id,
        name: file.name,
        format: layout?.framing.format ?? 'fixed',
        encoding: layout?.encoding ?? 'utf-8',
        masked,
        lines: outline?.lines ?? null,
        records: await engine.transact((transaction) => withOutcomes(transaction, id, records)),
        ...rest,
      };
    }),
});
