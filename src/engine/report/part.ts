// One table or chart of a report, made ready to read.
import { labelOf } from '../../contract/parameter.ts';
import type { Part, Report } from '../../contract/report.ts';
import { suggestion } from '../../finding/nearest.ts';
import type { Arguments } from '../../load/bound-sql.ts';
import { MASK } from '../../load/formula.ts';
import { SqlFailure } from '../../store/failures.ts';
import type { Store } from '../../store/store.ts';
import { exposedColumns, type SensitiveColumns } from './exposure.ts';
import { type ColumnKind, kindsOf, openQuery, type Query } from './query.ts';

export interface ReportColumn {
  readonly name: string;
  readonly label: string;
  /** A number with decimals is a string at its full scale. */
  readonly type: ColumnKind;
  /** Whether the caller may not see it, so that every value is `***`. */
  readonly masked: boolean;
}

export interface OpenPart {
  readonly part: Part;
  readonly query: Query;
  readonly columns: readonly ReportColumn[];
  /** A select list. A masked column's values never leave the store. */
  readonly values: string;
}

/** A name that the query lacks is a mistake: a misspelt `sensitive` column would otherwise be shown. */
function checkNames(
  { document, parts }: Report,
  part: Part,
  columns: readonly string[],
  kinds: readonly ColumnKind[],
): void {
  const path = ['parts', parts.indexOf(part)];
  const check = (at: readonly PropertyKey[], name: string, key?: 'key'): void => {
    if (!columns.includes(name))
      document.report([...path, ...at], `the query has no column \`${name}\`${suggestion(name, columns)}`, key);
  };
  for (const name of Object.keys(part.columns)) check(['columns', name], name, 'key');
  if (part.chart) check(['chart', 'x'], part.chart.x);
  for (const [at, name] of (part.chart?.y ?? []).entries()) {
    check(['chart', 'y', at], name);
    if ((kinds[columns.indexOf(name)] ?? 'number') !== 'number')
      document.report([...path, 'chart', 'y', at], `\`${name}\` is not a number, so it cannot be drawn`);
  }
  document.finish();
}

/** `hidden` is what the caller may not see, and is absent for one who may see everything. */
export async function openPart(
  store: Store,
  report: Report,
  part: Part,
  given: Arguments,
  hidden: SensitiveColumns | undefined,
): Promise<OpenPart> {
  const query = await openQuery(store, part.sql, given).catch((error: unknown) => {
    if (error instanceof SqlFailure)
      report.document.report(['parts', report.parts.indexOf(part), 'sql'], error.message);
    report.document.finish();
    throw error;
  });
  const [kinds, exposed] = await store.transaction(
    async (transaction) =>
      [await kindsOf(transaction, query), hidden && (await exposedColumns(transaction, query, hidden))] as const,
    { mode: 'read-only' },
  );
  checkNames(report, part, query.columns, kinds);
  const columns = query.columns.map((name, at) => {
    const { label = labelOf(name), sensitive = exposed?.[at] } = Object.hasOwn(part.columns, name)
      ? part.columns[name]!
      : {};
    const masked = hidden !== undefined && sensitive === true;
    return { name, label, type: masked ? 'text' : kinds[at]!, masked };
  });
  const values = columns.map(({ masked }, at) => (masked ? `cast('${MASK}' as text) as c${at}` : `c${at}`));
  return { part, query, columns, values: values.join(', ') };
}
