// `import` is a load like any other, under a contract that is made from the table.
import type { ValueType } from '../../expression/value.ts';
import { Document } from '../document.ts';
import { compileLayout } from '../layout/compile.ts';
import { compileInterface } from './compile.ts';
import type { Interface } from './model.ts';

interface ImportColumn {
  readonly name: string;
  readonly type: ValueType | null;
  /** Null where a number may have any scale. */
  readonly precision: number | null;
}

export interface ImportPlan {
  readonly table: string;
  readonly columns: readonly ImportColumn[];
  /** With none, rows are only added. */
  readonly key: readonly string[];
  readonly replace: boolean;
  readonly sheet?: string;
  readonly encoding?: string;
  readonly dateOrder?: string;
  readonly decimalMark?: string;
}

/** The most decimals that a column with no scale of its own is given. */
export const FREE_SCALE = 10;

function typeKeys({ type, precision }: ImportColumn): object {
  if (type?.kind === 'decimal')
    return { type: 'decimal', precision: 38, scale: precision === null ? FREE_SCALE : type.scale };
  return type?.kind === 'integer' ? { type: 'integer', precision: 38 } : { type: type?.kind ?? 'text' };
}

export function importContract(plan: ImportPlan): Interface {
  const { table, columns, key, replace } = plan;
  const isPlain = (name: string): boolean => /^[A-Za-z]\w*$/.test(name);
  const fields = columns.map((column, at) => ({
    name: isPlain(column.name) ? column.name : `column_${at + 1}`,
    column: column.name,
    optional: !key.includes(column.name),
    ...typeKeys(column),
  }));
  const layout = {
    format: 'delimited',
    header: true,
    unknown_columns: 'reject',
    sheet: plan.sheet,
    encoding: plan.encoding,
    date_order: plan.dateOrder,
    decimal_mark: plan.decimalMark,
    defaults: {
      flag: { means: { true: 'true', TRUE: 'true', 1: 'true', false: 'false', FALSE: 'false', 0: 'false' } },
    },
    records: { row: fields },
  };
  const step = {
    from: 'row',
    into: table,
    set: Object.fromEntries(fields.flatMap(({ name, column }) => (name === column ? [] : [[column, name]]))),
    ...(key.length > 0 && { key, keep: 'absent', repeats: 'identical' }),
    ...(replace && { replace: 'all' }),
  };
  const document = (name: string, data: object): Document => new Document(name, JSON.stringify(data, null, 1));
  const compiled = compileLayout(document(`the layout for ${table}`, layout), table);
  return compileInterface(document('import', { layout: table, identity: 'none', load: [step] }), () => compiled);
}
