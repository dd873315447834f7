// From the records in a day's files to the rows in their tables.
import { amountsOf, type Outline } from '../../codec/inspect/outline.ts';
import type { FileKind, Step } from '../../contract/interface/model.ts';
import type { Field, RecordType } from '../../contract/model.ts';
import { isNumeric } from '../../expression/value.ts';
import { standingEffects } from '../../store/ledger/effects.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import { parseTableName, quoteTable } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { outlinesOf } from '../inspect/outlines.ts';
import { isPruned } from '../prune/pruned.ts';
import { isStanding, sharesOf, wholeOf } from './shares.ts';
import { type Account, type Amount, isNothing, minus, plus, Statement } from './statement.ts';
import { type Stored, storedOf } from './stored.ts';

export type MaySum = (table: string, column: string) => boolean;

/** A record type's way into one table. Each measure is an amount that goes into a column as it is. */
interface Route {
  readonly record: RecordType;
  readonly table: string | null;
  readonly measures: readonly { readonly field: Field; readonly column: string }[];
}

const labels: Readonly<Record<string, string>> = {
  rejected: 'Rejected',
  ignored: 'Ignored',
  superseded: 'Superseded by a later file',
  'backed-out': 'Backed out',
  held: 'Held for an operator',
  waiting: 'Waiting for other parts',
  duplicate: 'Duplicates of earlier files',
};

/** Steps that only keep a copy of what was sent, or only add rows that are missing, are not what a file is for. */
function routesOf({ layout, steps }: FileKind, maySum: MaySum): Route[] {
  const routeOf = (step: Step): Route[] => {
    if (step.source.of !== 'record' || step.asSent || step.keep === 'all') return [];
    const record = layout.records[step.source.record]!;
    const isAlone = steps.every((other) => other === step || other.into !== step.into);
    const measures = amountsOf(layout, record).flatMap((field) => {
      const kept = step.assignments.find(
        ({ value, default: fallback }) =>
          !fallback &&
          value?.only?.of === 'field' &&
          value.only.record === record.index &&
          value.only.field.name === field.name,
      );
      return kept && isAlone && maySum(step.into, kept.column) ? [{ field, column: kept.column }] : [];
    });
    return steps.find(({ into }) => into === step.into) === step ? [{ record, table: step.into, measures }] : [];
  };
  const routes = steps.flatMap(routeOf);
  return routes.length > 0 ? routes : layout.records.map((record) => ({ record, table: null, measures: [] }));
}

async function storedBy(
  transaction: Transaction,
  route: Route,
  files: readonly FileEntry[],
  statement: Statement,
): Promise<Stored | 'pruned' | undefined> {
  const table = await transaction.describe(parseTableName(route.table!));
  const isSummable = (name: string): boolean =>
    table!.columns.some((column) => column.name === name && column.type && isNumeric(column.type));
  const fileIds = [0, ...files.filter(isStanding).map(({ id }) => id)];
  if (!table) return undefined;
  const effects = await standingEffects(transaction, `target = $1 and file_id in (${fileIds.join(', ')})`, [
    quoteTable(table.table),
  ]);
  if (effects.some(isPruned)) return 'pruned';
  const summable = route.measures.filter(({ column }) => isSummable(column));
  const measures = summable.map(({ field, column }) => ({ name: column, scale: field.type.scale }));
  const { written, present, displaced } = await storedOf({
    transaction,
    table,
    measures,
    fileIds: fileIds.slice(1),
    effects,
  });
  const spread = ({ count, sums }: Amount): Amount => ({
    count,
    sums: route.measures.map((measure, at) =>
      summable.includes(measure) ? sums[summable.indexOf(measure)]! : statement.counted(count).sums[at]!,
    ),
  });
  return { written, present: spread(present), displaced: displaced && spread(displaced) };
}

/** Gives whether the table is as Waybill left it. */
function enterTarget(statement: Statement, table: string, loaded: Amount, stored: Stored | undefined): boolean {
  const { written = loaded.count, present = statement.counted(0), displaced = statement.counted(0) } = stored ?? {};
  const idle = statement.counted(loaded.count - written);
  const rest = minus(minus(loaded, idle), present);
  const outside = displaced ? minus(rest, displaced) : statement.counted(0);
  const differences = [
    ['unchanged', idle.count > 0 ? 'Made no row of their own' : 'Further rows that steps made', idle],
    ['changed-since', 'Since changed or removed through Waybill', displaced ?? rest],
    ['changed-outside', 'Changed outside Waybill', outside],
  ] as const;
  for (const [name, label, amount] of differences)
    if (!isNothing(amount)) statement.enter('difference', name, label, amount);
  statement.enter('total', 'target', `In ${table}`, present);
  return isNothing(outside);
}

async function accountOf(
  engine: Engine,
  kind: FileKind,
  route: Route,
  files: readonly FileEntry[],
  outlines: ReadonlyMap<number, Outline>,
): Promise<Account> {
  const { record, table, measures } = route;
  const counted = { kind, record, fields: measures.map(({ field }) => field) };
  const statement = new Statement(counted.fields.map(({ name, type }) => ({ name: name!, scale: type.scale })));
  let loaded = statement.counted(0);
  statement.enter('total', 'file', "In the day's files", loaded);
  for (const file of files) {
    const whole = wholeOf(file, counted, outlines.get(file.id));
    statement.enter('total', 'file', "In the day's files", whole, [file.id]);
    for (const { fate, ...share } of await sharesOf(engine, file, counted, whole)) {
      if (fate === 'loaded') loaded = plus(loaded, share);
      else statement.enter('difference', fate, labels[fate]!, share, [file.id]);
    }
  }
  statement.enter('total', 'loaded', 'Loaded', loaded);
  if (table === null) return { record: record.name, table, statement, balanced: true };
  const stored = await engine.transact((transaction) => storedBy(transaction, route, files, statement), {
    mode: 'read-only',
  });
  const balanced = stored === 'pruned' || enterTarget(statement, table, loaded, stored);
  return { record: record.name, table, statement, balanced };
}

const holds = ({ tally }: FileEntry, { record }: Route): boolean =>
  tally.some((line) => line.record === record.name && line.count > 0);

export async function inboundAccounts(
  engine: Engine,
  kind: FileKind,
  files: readonly FileEntry[],
  maySum: MaySum,
): Promise<Account[]> {
  const routes = routesOf(kind, maySum);
  const summed = routes.some(({ measures }) => measures.length > 0)
    ? files.filter(({ tally }) => tally.length > 0)
    : [];
  const outlines = await outlinesOf(
    engine,
    summed.map((file) => [file, kind.layout]),
  );
  const accounts: Account[] = [];
  // A file with no such records at all, being empty or unread, may be meant for any of them.
  const isBare = (file: FileEntry): boolean => !routes.some((route) => holds(file, route));
  for (const route of routes) {
    const own = files.filter((file) => holds(file, route) || isBare(file));
    accounts.push(await accountOf(engine, kind, route, own, outlines));
  }
  return accounts;
}
