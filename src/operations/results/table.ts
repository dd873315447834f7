import type { VersionedRow } from '../../engine/action/sheet.ts';
import type { Kind } from '../../expression/value.ts';
import type { Role } from '../operation.ts';
import type { Performed } from './action.ts';

export type { VersionedRow };

export interface EditableColumn {
  readonly name: string;
  readonly type: Kind;
  /** Whether a new row must be given a value for it. */
  readonly required: boolean;
  /** Whether it can be changed in a stored row. A new row takes these and the key. */
  readonly editable: boolean;
  readonly masked: boolean;
}

export interface EditableTable {
  readonly name: string;
  readonly title: string;
  readonly description: string | null;
  /** The least that may change it. */
  readonly role: Role;
  readonly add: boolean;
  readonly remove: boolean;
  readonly key: readonly string[];
  readonly columns: readonly EditableColumn[];
}

export interface TableRows {
  readonly table: EditableTable;
  /** In the key's order. */
  readonly rows: readonly VersionedRow[];
  readonly offset: number;
  /** Of the rows that the filter finds. */
  readonly total: number;
}

export interface EditResult extends Performed {
  readonly table: string;
  /** As it now stands, or null if it was removed. */
  readonly row: VersionedRow | null;
}
