// What running a report and exporting it share.
import * as z from 'zod';
import type { Report } from '../../contract/report.ts';
import { argumentsOf, pairsOf, type Settled, settleArguments } from '../../engine/action/arguments.ts';
import type { SensitiveColumns } from '../../engine/report/exposure.ts';
import { type OpenPart, openPart } from '../../engine/report/part.ts';
import { Failure, NotFound } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { ConstraintFailure, SqlFailure } from '../../store/failures.ts';
import type { Store } from '../../store/store.ts';
import { reports } from '../../workspace/declared.ts';
import { hiddenFrom } from '../access/masking.ts';
import type { Context } from '../context.ts';
import { openReadyStore } from '../premises/store.ts';
import { askingOf, requireRole, values } from './parameters.ts';

export const choice = z.strictObject({
  report: z.string().min(1).describe("the report's name"),
  values,
  part: z.string().min(1).optional().describe('only the part with this name or number').meta({ placeholder: 'name' }),
});

interface Opened {
  readonly store: Store;
  readonly report: Report;
  readonly settled: readonly Settled[];
  readonly parts: readonly OpenPart[];
  readonly hidden: SensitiveColumns | undefined;
}

export async function openReport(asked: z.output<typeof choice>, context: Context): Promise<Opened> {
  const report = reports.named(context.workspace, asked.report);
  requireRole(context, report.role, report.name);
  const chosen = report.parts.filter(({ name }, at) => [undefined, name, String(at + 1)].includes(asked.part));
  if (chosen.length === 0) {
    const advice = suggestion(
      asked.part!,
      report.parts.map(({ name }) => name),
    );
    throw new NotFound(`${report.name} has no part \`${asked.part}\`${advice}`);
  }
  const store = await openReadyStore(context);
  const hidden = hiddenFrom(context);
  const settled = await settleArguments(
    report.parameters,
    pairsOf(asked.values),
    askingOf(context, async () => store, hidden),
  );
  const parts: OpenPart[] = [];
  for (const part of chosen) parts.push(await openPart(store, report, part, argumentsOf(settled), hidden));
  return { store, report, settled, parts, hidden };
}

/** The store's words for a query that fails on some row may quote the row. */
export function withoutValues(error: unknown, { report, hidden }: Opened): never {
  const quotes = error instanceof SqlFailure || error instanceof ConstraintFailure;
  if (!quotes) throw error;
  throw new Failure(
    'usage',
    `${report.name} failed: ${hidden?.size ? 'an operator can run it to see why' : error.message}`,
  );
}
