// Makes the tables that an interface loads into, where the user has not.
import type { Assignment, Interface, Step } from '../../contract/interface/model.ts';
import { isNumeric } from '../../expression/value.ts';
import type { TableDescription } from '../../store/description.ts';
import { digitsOf } from '../../store/dialect.ts';
import { parseTableName, quoteName, quoteTable } from '../../store/names.ts';
import { ensureTable } from '../../store/schema/layout-tables.ts';
import type { ColumnDefinition, ColumnType, Transaction } from '../../store/store.ts';

const LINEAGE: ColumnDefinition[] = ['_file_id', '_line'].map((name) => ({
  name,
  type: { kind: 'integer', scale: 0 },
}));

export const targetsOf = ({ kinds }: Interface): string[] => [
  ...new Set(kinds.flatMap(({ steps }) => steps.map(({ into }) => into))),
];

/** A field's type has its digits, and an expression's leaves them open. What was sent may be any text. */
function typeOf({ value, default: fallback }: Assignment, asSent: boolean): ColumnType {
  if (asSent && value?.only?.of === 'field' && !value.only.field.value) return { kind: 'text', scale: 0 };
  const { type } = (value ?? fallback)!.tree;
  return value?.tree.node === 'reference' ? type : { kind: type.kind, scale: type.scale };
}

/** Where several steps write a column, it must hold what any of them does. */
function widest(a: ColumnType, b: ColumnType): ColumnType {
  if (!isNumeric(a) || !isNumeric(b)) return a.kind === 'null' ? b : a;
  const scale = Math.max(a.scale, b.scale);
  return {
    kind: scale > 0 ? 'decimal' : a.kind,
    scale,
    precision: Math.max(digitsOf(a) - a.scale, digitsOf(b) - b.scale) + scale,
  };
}

function columnsOf(steps: readonly Step[]): ColumnDefinition[] {
  const types = new Map<string, ColumnType>();
  for (const { assignments, asSent } of steps) {
    for (const assignment of assignments) {
      const [known, type] = [types.get(assignment.column), typeOf(assignment, asSent)];
      types.set(assignment.column, known ? widest(known, type) : type);
    }
  }
  return [...[...types].map(([name, type]) => ({ name, type })), ...LINEAGE];
}

const stepsInto = ({ kinds }: Interface, name: string): Step[] =>
  kinds.flatMap((kind) => kind.steps.filter(({ into }) => into === name));

/** A table that Waybill made also gains the columns that its layout has gained. Any other is left as it is. */
export async function ensureTarget(
  transaction: Transaction,
  contract: Interface,
  name: string,
): Promise<TableDescription> {
  const found = await ensureTable(transaction, parseTableName(name), columnsOf(stepsInto(contract, name)));
  if (found.created) await indexTarget(transaction, contract, name);
  return found;
}

/** For a table that Waybill has just made, where the store needs indexes to find a step's keys and sets. */
export async function indexTarget(transaction: Transaction, contract: Interface, name: string): Promise<void> {
  if (!transaction.dialect.needsIndexes) return;
  const searches = stepsInto(contract, name)
    .flatMap(({ key, replace }) => [key, replace?.columns ?? []])
    .map((columns) => columns.map(quoteName).join(', '));
  for (const columns of new Set(searches.filter(Boolean)))
    await transaction.run(`create index on ${quoteTable(parseTableName(name))} (${columns})`);
}
