import type { ValueType } from '../expression/value.ts';
import type { TableName } from './names.ts';

/** A table as the store's catalogue has it. */
export interface TableDescription {
  /** With its schema, and spelt as the catalogue spells it. */
  readonly table: Required<TableName>;
  readonly view: boolean;
  readonly comment: string | null;
  readonly columns: readonly ColumnDescription[];
  readonly primaryKey: Key | null;
  /** Unique constraints, and unique indexes on plain columns of every row. */
  readonly uniqueKeys: readonly Key[];
  readonly foreignKeys: readonly ForeignKey[];
  readonly checks: readonly Check[];
  /** The names of those that are enabled. */
  readonly triggers: readonly string[];
}

export interface ColumnDescription {
  readonly name: string;
  /** Null where no type of ours matches, as for a float, a UUID or a timestamp with a zone. */
  readonly type: ValueType | null;
  /** The store's own name for the type, fit for a cast. */
  readonly nativeType: string;
  /** Text: the most characters, where the store enforces a limit. */
  readonly size: number | null;
  /**
   * Numbers: the digits that always fit, those after the point included; 9 for a 32-bit integer.
   * Null for PostgreSQL's unlimited `numeric`, which takes any scale whatever `type` says.
   */
  readonly precision: number | null;
  /** Integers: 8, 16, 32, 64 or 128 where the type is a signed binary one. */
  readonly bits: number | null;
  readonly nullable: boolean;
  /** As SQL. */
  readonly default: string | null;
  /** Whether the store computes it, so that it cannot be written. */
  readonly generated: boolean;
  /** Whether the store numbers it when no value is given. */
  readonly identity: boolean;
}

export interface Key {
  readonly name: string;
  readonly columns: readonly string[];
}

export interface ForeignKey extends Key {
  readonly references: Required<TableName>;
  readonly referencedColumns: readonly string[];
}

interface Check extends Key {
  /** SQL over the table's bare column names. */
  readonly expression: string;
}
