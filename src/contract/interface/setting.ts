import type { Expression } from '../../expression/tree.ts';
import type { ValueType } from '../../expression/value.ts';
import { suggestion } from '../../finding/nearest.ts';
import type { Document, Path } from '../document.ts';
import type { Layout } from '../model.ts';
import type { Assignment, Catalogue, CatalogueColumn, Match, Nesting } from './model.ts';

/** What every expression of one kind of file is compiled against. */
export interface Setting {
  readonly document: Document;
  readonly catalogue: Catalogue | undefined;
  /** The contract's `settings`, by their full names. */
  readonly constants: ReadonlyMap<string, Expression<never>>;
  readonly layout: Layout;
  readonly nesting: readonly Nesting[];
  /** The types of `file.…`, `batch.…` and `last.…`. */
  readonly facts: ReadonlyMap<string, ValueType>;
  /** Tables that exist only while the steps run, such as an action's parameters. */
  readonly offered?: Offered;
  /** Those that every expression may read. */
  readonly lookups?: Lookups;
}

/** What an interface's parts share, whatever their layouts. */
export type Base = Pick<Setting, 'document' | 'catalogue' | 'constants'>;

export type Offered = ReadonlyMap<string, readonly CatalogueColumn[]>;

/** By the name that expressions give the row. */
export type Lookups = ReadonlyMap<string, { readonly table: string; readonly match: readonly Match[] }>;

/** A table, with what a step writes to it. */
export interface Written {
  readonly table: string;
  readonly assignments: readonly Assignment[];
}

/** Which names an expression may use, beside the file's facts. */
export interface Reach {
  /** The record type in hand. With `any`, the expression's own names say which. */
  readonly record?: number | 'any';
  /** The source, where it is not a record type. */
  readonly input?: Written & { readonly changes: boolean };
  /** Lets it read `old`, and where it is `merged`, `new`. A bare name is then the merged value. */
  readonly target?: Written & { readonly old: boolean; readonly merged: boolean };
  readonly lookups?: Lookups;
  /** Lets it read `rows.added` and the like. */
  readonly rows?: boolean;
  /** It is worked out as the file is opened, with no store. */
  readonly early?: boolean;
}

/**
 * A column as the store spells it, or else what is wrong. Undefined before the interface is bound, when any name will do.
 */
export function findColumn(
  { catalogue, offered }: Setting,
  table: string,
  name: string,
): CatalogueColumn | string | undefined {
  const own = offered?.get(table);
  const columns = own ?? catalogue?.(table);
  if (!columns && !catalogue) return undefined;
  if (!columns) return `the store has no table \`${table}\`; create it in schema/`;
  const names = columns.map((column) => column.name);
  return (
    columns.find((column) => column.name === name) ??
    columns.find((column) => column.name.toLowerCase() === name.toLowerCase()) ??
    `${own ? `\`${table}\` has no` : `the table \`${table}\` has no column`} \`${name}\`${suggestion(name, names)}`
  );
}

/** Columns of a table, as the store spells them. */
export function columnsNamed(setting: Setting, path: Path, table: string, names: readonly string[] = []): string[] {
  return names.map((name, at) => {
    const found = findColumn(setting, table, name);
    if (typeof found === 'string') setting.document.report([...path, at], found);
    return typeof found === 'object' ? found.name : name;
  });
}
