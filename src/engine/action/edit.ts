// A change to one row of an editable table is an action of one step, which is made from the table.
import { compileAction } from '../../contract/action.ts';
import { Document } from '../../contract/document.ts';
import { FREE_SCALE } from '../../contract/interface/import.ts';
import type { Parameter } from '../../contract/parameter.ts';
import { typeOf } from '../../expression/value.ts';
import { Failure } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { MASK } from '../../load/formula.ts';
import type { Outcome } from '../../load/procedure.ts';
import type { Engine } from '../engine.ts';
import { argumentsText, argumentText, type Settled, settleArguments } from './arguments.ts';
import { bindAction, runCall, transactCall } from './perform.ts';
import { holdRow, type Sheet, type VersionedRow } from './sheet.ts';

export interface Edit {
  readonly change: 'add' | 'edit' | 'remove';
  /** By column. An empty value is null. */
  readonly pairs: ReadonlyMap<string, readonly string[]>;
  /** The row's version when the caller read it. */
  readonly version?: string;
}

function requireAllowed({ name, declared, key, editable, columns }: Sheet, { change, pairs }: Edit): void {
  if (change !== 'edit' && !declared[change])
    throw new Failure('refused', `rows cannot be ${change === 'add' ? 'added to' : 'removed from'} ${name}`);
  const allowed = [...key, ...(change === 'remove' ? [] : editable)];
  const other = [...pairs.keys()].find((column) => !allowed.includes(column));
  if (other === undefined) return;
  if (!columns.some((column) => column.name === other))
    throw new Failure('usage', `${name} has no column \`${other}\`${suggestion(other, allowed)}`);
  if (change === 'remove') throw new Failure('usage', `a row is removed by its key alone: ${key.join(', ')}`);
  throw new Failure('refused', `${name}.${other} cannot be edited`);
}

/** The key, unless the store will make a new row's, and the columns that were given. */
function parametersOf({ columns, key, sensitive }: Sheet, { change, pairs }: Edit): Parameter[] {
  return columns.flatMap(({ name, type, precision, default: own, identity }) => {
    const needed = key.includes(name) && !(change === 'add' && (identity || own !== null));
    if (!needed && !pairs.has(name)) return [];
    const scale = type?.kind === 'decimal' && precision === null ? FREE_SCALE : type?.scale;
    const given = typeOf(type?.kind ?? 'text', scale);
    return { name, label: name, type: given, optional: !needed, sensitive: sensitive.includes(name) };
  });
}

function stepOf({ name: into, key }: Sheet, { change }: Edit, parameters: readonly Parameter[]): object {
  const fields = parameters.map(({ name }) => name);
  if (change === 'edit' && fields.length === key.length)
    throw new Failure('usage', 'give a column to change, beside the key');
  if (change === 'add') return { into, fields };
  return { into, key, missing: 'reject', ...(change === 'remove' ? { remove: true } : { fields }) };
}

function requireAsRead(sheet: Sheet, { change, version }: Edit, key: string, row: VersionedRow | undefined): void {
  if (change === 'add' && row) throw new Failure('refused', `${sheet.name} already has the row ${key}`);
  if (change !== 'add' && !row) throw new Failure('refused', `${sheet.name} has no row ${key}`);
  if (row && version !== undefined && row.version !== version)
    throw new Failure('refused', `someone else has changed the row ${key} since you read it; look at it again`);
}

/** What the audit trail keeps: the values that went, and those that came. */
function summaryOf(
  sheet: Sheet,
  { change }: Edit,
  before: VersionedRow | undefined,
  settled: readonly Settled[],
): string {
  const shown = (name: string, value: unknown): string =>
    sheet.sensitive.includes(name) ? MASK : JSON.stringify(value);
  const given = settled.map((each) => [each.parameter.name, argumentText(each)] as const);
  const parts = (change === 'remove' ? Object.entries(before!.values) : given)
    .filter(([name]) => !sheet.key.includes(name))
    .map(
      ([name, value]) =>
        `${name} ${change === 'edit' ? `${shown(name, before!.values[name])} to ` : ''}${shown(name, value)}`,
    );
  const verb = { add: 'added', edit: 'changed', remove: 'removed' }[change];
  return parts.length > 0 ? `${verb}: ${parts.join(', ')}` : verb;
}

/** Gives the row as it then stands, where its key is known. */
export async function editSheet(
  engine: Engine,
  sheet: Sheet,
  edit: Edit,
): Promise<[Outcome, VersionedRow | undefined]> {
  requireAllowed(sheet, edit);
  const parameters = parametersOf(sheet, edit);
  const filled = new Map([...edit.pairs].map(([name, texts]) => [name, texts.filter((text) => text !== '')]));
  const settled = await settleArguments(parameters, filled, { today: '', query: async () => undefined });
  const document = new Document('edit', JSON.stringify({ steps: [stepOf(sheet, edit, parameters)] }, null, 1));
  const declared = compileAction(document, 'An edit', parameters);
  const bound = await engine.transact((transaction) =>
    bindAction(transaction, declared, new Map([[sheet.name, sheet.table]])),
  );

  const keyed = sheet.key.flatMap((name) =>
    settled.filter(({ parameter, values }) => parameter.name === name && values.length > 0),
  );
  const key = argumentsText(keyed).join(' ');
  const call = { ...bound, settled, subject: `${sheet.name} ${key}`.trim() };
  return transactCall(engine, call, async (transaction) => {
    const find = async (): Promise<VersionedRow | undefined> =>
      keyed.length < sheet.key.length
        ? undefined
        : holdRow(
            transaction,
            sheet,
            keyed.map((each) => argumentText(each)!),
          );
    const before = await find();
    requireAsRead(sheet, edit, key, before);
    return [await runCall(transaction, engine, call, () => summaryOf(sheet, edit, before, settled)), await find()];
  });
}
