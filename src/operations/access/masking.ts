// What a viewer may not see. Each of these throws where a broken contract leaves that in doubt.
import { sensitiveColumns, tableKey } from '../../contract/interface/sensitive.ts';
import type { SensitiveColumns } from '../../engine/report/exposure.ts';
import type { TableDescription } from '../../store/description.ts';
import { tableText } from '../../store/names.ts';
import { actions } from '../../workspace/declared.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Context } from '../context.ts';

/** The columns that `editable` marks, and those that interfaces and actions fill with sensitive values. */
export function sensitiveIn(workspace: Workspace): SensitiveColumns {
  const acting = actions.all(workspace).map(({ procedure }) => ({ kinds: [procedure.kind] }));
  const marked = Object.entries(workspace.settings().editable).flatMap(([table, { sensitive }]) =>
    sensitive.map((column) => [table, column] as const),
  );
  return sensitiveColumns([...workspace.contracts.interfaces(), ...acting], marked);
}

/** Undefined for a caller who may see everything. */
export function hiddenFrom({ caller, workspace }: Context): SensitiveColumns | undefined {
  return caller.role === 'viewer' ? sensitiveIn(workspace) : undefined;
}

export function hiddenColumns(context: Context, { table, columns }: TableDescription): ReadonlySet<string> {
  const hidden = hiddenFrom(context);
  const sensitive = [tableText(table), table.name]
    .flatMap((name) => [...(hidden?.get(tableKey(name)) ?? [])])
    .map((name) => name.toLowerCase());
  return new Set(columns.map(({ name }) => name).filter((name) => sensitive.includes(name.toLowerCase())));
}
