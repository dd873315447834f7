// The sum of a few rows gives their values away, so a viewer sees none of a sensitive column.
import { tableKey } from '../../contract/interface/sensitive.ts';
import type { MaySum } from '../../engine/reconcile/inbound.ts';
import { Failure } from '../../finding/failure.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import type { Context } from '../context.ts';
import { hiddenFrom } from './masking.ts';

/** While a contract is broken, nothing can be ruled out. */
export function summableBy(context: Context): MaySum {
  try {
    const hidden = hiddenFrom(context);
    return (table, column) =>
      ![...(hidden?.get(tableKey(table)) ?? [])].some((name) => name.toLowerCase() === column.toLowerCase());
  } catch (error) {
    if (error instanceof Failure && error.kind === 'usage') return () => false;
    throw error;
  }
}

/** Leaves out the balances that the caller may not see, and those whose source no contract names any more. */
export function withShownSums(context: Context, files: readonly FileEntry[]): readonly FileEntry[] {
  if (context.caller.role !== 'viewer' || files.every(({ balances }) => balances.length === 0)) return files;
  const maySum = summableBy(context);
  const contracts = context.workspace.contracts.soundInterfaces();
  return files.map((file) => {
    const { messages = [] } = contracts.find(({ name }) => name === file.interface)?.send ?? {};
    const tables = messages.filter(({ name }) => name === file.kind).map(({ due }) => due.table);
    const isShown = (column: string): boolean => tables.length > 0 && tables.every((table) => maySum(table, column));
    return { ...file, balances: file.balances.filter(({ name }) => isShown(name)) };
  });
}
