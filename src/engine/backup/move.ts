// A snapshot's tables and definitions as the store that takes them must have them.
import { type Definition, tablesIn } from '../../store/catalogue/catalogue.ts';
import { type Column, sqlIn, typeIn } from '../../store/catalogue/translate.ts';
import { parseTableName, quoteName, quoteTable, quoteText, type TableName, tableText } from '../../store/names.ts';
import type { Dialect } from '../../store/store.ts';
import type { Manifest, SavedTable } from './manifest.ts';

const listed = (names: readonly string[]): string => names.map(quoteName).join(', ');

export const isSameName = (a: TableName, b: TableName): boolean => a.schema === b.schema && a.name === b.name;

export class Move {
  readonly manifest: Manifest;
  readonly dialect: Dialect;
  readonly home: string;
  /** Whether it is from one kind of store to the other. */
  readonly crosses: boolean;

  constructor(manifest: Manifest, dialect: Dialect, home: string) {
    this.manifest = manifest;
    this.dialect = dialect;
    this.crosses = manifest.store !== dialect.name;
    this.home = this.crosses ? home : manifest.home;
  }

  place({ schema = this.manifest.home, name }: TableName): Required<TableName> {
    return { schema: schema === this.manifest.home ? this.home : schema, name };
  }

  sql(text: string): string {
    return this.crosses ? sqlIn(this.dialect, text, { from: this.manifest.home, to: this.home }) : text;
  }

  /** Undefined where the store has no such type, so that its values must be kept as text. */
  typeOf(column: Column): string | undefined {
    return this.crosses ? typeIn(this.dialect, column) : column.nativeType;
  }

  sourceOf({ table }: SavedTable, name: string) {
    return this.manifest.sources.find(
      (source) => source.schema === table.schema && source.table === table.name && source.column === name,
    );
  }

  columnSql(table: SavedTable, column: Column): string {
    const { expression, sequence } = this.sourceOf(table, column.name) ?? {};
    const typed = `${quoteName(column.name)} ${this.typeOf(column) ?? 'text'}`;
    if (expression)
      return `${typed} generated always as (${this.sql(expression)}) ${this.dialect.name === 'postgres' ? 'stored' : ''}`;
    const fallback = sequence ? this.#nextValue(sequence) : column.default && this.sql(column.default);
    return `${typed}${fallback ? ` default (${fallback})` : ''}${column.nullable ? '' : ' not null'}`;
  }

  /** All that the store is to have, each under its new name. */
  definitions(): Definition[] {
    const { definitions, tables } = this.manifest;
    if (!this.crosses) return [...definitions];
    const made = tablesIn(this.manifest).flatMap((definition) => {
      const table = tables.find((saved) => isSameName(saved.table, definition));
      return table ? { ...definition, sql: this.#tableSql(table) } : [];
    });
    const first = definitions.findIndex(({ kind }) => kind === 'table');
    const carried = (some: readonly Definition[]): Definition[] =>
      some.filter((one) => this.#isCarried(one)).map((one) => ({ ...one, sql: this.sql(one.sql) }));
    return [
      ...carried(definitions.slice(0, first)),
      ...this.#identities(),
      ...made,
      ...carried(definitions.slice(first)),
    ].map((definition) => ({ ...definition, ...this.place(definition) }));
  }

  /** A table's own SQL has its keys, and its partitions' rows. An index that only speeds a search is for stores that need one. */
  #isCarried({ kind, schema, sql }: Definition): boolean {
    if (kind === 'schema') return schema !== this.manifest.home;
    if (kind === 'index') return schema !== 'waybill' && (this.dialect.needsIndexes || /^create unique/i.test(sql));
    if (kind === 'comment') return /^comment on (table|view|column|sequence) /.test(sql);
    return !['table', 'partition', 'foreign key', 'extension'].includes(kind);
  }

  /** PostgreSQL's identity columns have sequences that nobody defined. */
  #identities(): Definition[] {
    const isDefined = (sequence: TableName): boolean =>
      this.manifest.definitions.some((one) => one.kind === 'sequence' && isSameName(one, sequence));
    return this.manifest.sequences
      .filter((sequence) => !isDefined(sequence))
      .map((sequence) => ({
        ...sequence,
        kind: 'sequence',
        sql: `create sequence ${quoteTable(this.place(sequence))}`,
      }));
  }

  #nextValue(sequence: string): string {
    const place = this.place(parseTableName(sequence));
    return `nextval(${quoteText(place.schema === this.home ? quoteName(place.name) : quoteTable(place))})`;
  }

  #tableSql(table: SavedTable): string {
    const isIndex = (name: string): boolean =>
      this.manifest.definitions.some((one) => one.kind === 'index' && isSameName(one, { ...table.table, name }));
    const parts = [
      ...table.columns.map((column) => this.columnSql(table, column)),
      ...(table.primaryKey ? [`primary key (${listed(table.primaryKey.columns)})`] : []),
      ...table.uniqueKeys.filter(({ name }) => !isIndex(name)).map(({ columns }) => `unique (${listed(columns)})`),
      ...table.checks.map(({ expression }) => `check (${this.sql(expression)})`),
      ...table.foreignKeys.map(
        ({ columns, references, referencedColumns }) =>
          `foreign key (${listed(columns)}) references ${quoteTable(this.place(references))} (${listed(referencedColumns)})`,
      ),
    ];
    return `create table ${quoteTable(this.place(table.table))} (${parts.join(', ')})`;
  }
}

export const nameOf = ({ kind, schema, name }: Definition): string =>
  `${kind} ${name === '' ? schema : tableText({ schema: schema || undefined, name })}`;
