import * as z from 'zod';
import { isoDate } from '../../contract/calendar.ts';
import { blameFiles, problemsIn } from '../../engine/verify/archive.ts';
import type { Difference } from '../../engine/verify/difference.ts';
import { checkLedger } from '../../engine/verify/ledger.ts';
import { checkTable, type TableCheck, targetsWritten } from '../../engine/verify/tables.ts';
import { NotFound } from '../../finding/failure.ts';
import { allOf } from '../../load/conditions.ts';
import { quoteText } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { fileId } from '../arguments.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { archiveOf } from '../premises/archive.ts';
import { openLedger } from '../premises/store.ts';

export interface Verified {
  readonly files: number;
  /** Those of them whose bytes were pruned, and so were not looked for. */
  readonly pruned: number;
  readonly contents: number;
  readonly tables: number;
  /** Rows that were looked for, and those that cannot be, as when undo copies have been pruned. */
  readonly compared: number;
  readonly uncompared: number;
  readonly differences: readonly (Difference & { readonly name: string | null })[];
  readonly sound: boolean;
}

const input = z.strictObject({
  interface: z.string().min(1).optional().describe("only this interface's files"),
  date: isoDate.optional().describe('only files for this business date'),
  since: isoDate
    .optional()
    .describe('only files that came or were made from this date on, in UTC')
    .meta({ placeholder: 'date' }),
  file: fileId.optional().describe('only this file').meta({ placeholder: 'id' }),
  quick: z.boolean().default(false).describe('look for each archived file, and do not read it'),
  allowEdits: z
    .boolean()
    .default(false)
    .describe('list rows that were changed outside Waybill, and do not fail for them'),
});
type Asked = z.output<typeof input>;

/** Undefined where all are wanted. */
function conditionOf({ interface: name, date, since, file }: Asked): string | undefined {
  const tests = [
    name && `f.interface = ${quoteText(name)}`,
    date && `f.business_date = date ${quoteText(date)}`,
    since && `f.received_at >= date ${quoteText(since)}`,
    file !== undefined && `f.id = ${file}`,
  ];
  return tests.some(Boolean) ? allOf(...tests) : undefined;
}

async function checkStore(transaction: Transaction, context: Context, asked: Asked) {
  const wanted = conditionOf(asked);
  const [totals] = await transaction.query<{ files: number; pruned: number; bytes: number }>(
    `select count(*) as files, count(c.pruned_at) as pruned, (select coalesce(sum(size), 0) from waybill.content
       where pruned_at is null and hash in (select f.content from waybill.file f where ${wanted ?? 'true'})) as bytes
     from waybill.file f left join waybill.content c on c.hash = f.content where ${wanted ?? 'true'}`,
  );
  const { bytes, ...counts } = totals!;
  if (counts.files === 0 && asked.file !== undefined) throw new NotFound(`the ledger has no such file ${asked.file}`);
  // A name that only the ledger still knows is as good as one that has a contract.
  if (counts.files === 0 && asked.interface) context.workspace.contracts.interfaceName(asked.interface);
  const tables: TableCheck[] = [];
  for (const target of await targetsWritten(transaction, wanted)) {
    context.caller.progress({ label: `Checking ${target.replaceAll('"', '')}`, done: 0, total: 0 });
    tables.push(await checkTable(transaction, target, wanted));
  }
  const onBytes = asked.quick ? undefined : context.meter('Reading the archive', bytes);
  const reading = { archive: archiveOf(context.workspace), onBytes, signal: context.signal };
  const ledger = await checkLedger(transaction, wanted ?? 'true');
  return { counts, tables, ledger, ...(await problemsIn(transaction, reading, wanted)) };
}

async function named(transaction: Transaction, differences: readonly Difference[]): Promise<Verified['differences']> {
  const ids = new Set(differences.map(({ file_id }) => file_id ?? 0)).add(0);
  const rows = await transaction.query<{ id: number; name: string }>(
    `select id, name from waybill.file where id in (${[...ids].join(', ')})`,
  );
  const names = new Map(rows.map(({ id, name }) => [id, name]));
  return differences
    .map((difference) => ({ ...difference, name: names.get(difference.file_id!) ?? null }))
    .sort((a, b) => (a.file_id ?? 0) - (b.file_id ?? 0));
}

export const verify = operation({
  summary: 'Check the ledger against the archive and the tables. It changes nothing.',
  role: 'operator',
  input,

  async run(asked, context): Promise<Verified> {
    const store = await openLedger(context);
    const read = <T>(work: (transaction: Transaction) => Promise<T>) => store.transaction(work, { mode: 'read-only' });
    const { counts, tables, ledger, contents, problems } = await read((one) => checkStore(one, context, asked));
    const differences = await read(async (transaction) =>
      named(transaction, [
        ...ledger,
        ...(await blameFiles(transaction, problems, conditionOf(asked) ?? 'true')),
        ...tables.flatMap((table) => table.differences),
      ]),
    );
    const total = (of: 'compared' | 'uncompared'): number => tables.reduce((sum, table) => sum + table[of], 0);
    return {
      ...counts,
      contents,
      tables: tables.length,
      compared: total('compared'),
      uncompared: total('uncompared'),
      differences,
      sound: differences.every(({ kind }) => kind === 'edit' && asked.allowEdits),
    };
  },
  outcome: ({ sound }) => (sound ? 'well' : 'refused'),
});
