import type { ReactNode } from 'react';

export interface Column<Row> {
  readonly title: string;
  readonly kind?: 'number' | 'short' | 'prose' | 'controls';
  cell(row: Row): ReactNode;
}

interface Props<Row> {
  label: string;
  /** A column that does not apply is given as false. */
  columns: readonly (Column<Row> | false)[];
  rows: readonly Row[];
  /** Rows with controls need one, so that an open dialog stays with its row as the list changes. */
  rowKey?(row: Row): string | number;
}

/** A keyboard must be able to scroll whatever is wider than the page. */
function Scroller({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    // biome-ignore lint/a11y/useSemanticElements: it is not a form's fieldset
    <div className="scroller" role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}

export function Table<Row>({ label, columns, rows, rowKey }: Props<Row>) {
  const shown = columns.filter((column) => column !== false);
  const classOf = ({ kind }: Column<Row>) => kind && `cell-${kind}`;
  return (
    <Scroller label={label}>
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map((column, at) => (
              <th key={at} scope="col" className={classOf(column)}>
                <span className={column.kind === 'controls' ? 'unseen' : undefined}>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey?.(row) ?? index}>
              {shown.map((column, at) => (
                <td key={at} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
