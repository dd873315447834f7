// Drawing what actions, reports and editable tables share.

import { counted, grouped } from '../../finding/quantity.ts';
import type { Performed } from '../../operations/results/action.ts';
import type { Plain } from '../../operations/tables/sql.ts';
import { drawWarning } from './diagnostic.ts';
import { changeText, DRY_RUN } from './ledger.ts';
import { type Line, type Span, styled } from './line.ts';

export const drawValue = (value: Plain | undefined): Span => (value === null ? '' : String(value));

export function drawPerformed({ changes, sql_rows, warnings, dry_run }: Performed): Line[] {
  const done = [
    ...changes.map((change) => `${change.table}: ${changeText(change)}`),
    ...(sql_rows > 0 ? [`${counted(sql_rows, 'row')} written by SQL`] : []),
  ];
  return [
    ...warnings.map(drawWarning),
    ...(done.length > 0 ? done : ['Nothing needed to change.']),
    ...(dry_run ? [DRY_RUN] : []),
  ];
}

/** Under a page of rows. `next` is the option that gives the rest, if there is more. */
export function drawPaging(offset: number, rows: number, next: string | false, total?: number): Line {
  if (offset === 0 && !next) return styled(counted(rows, 'row'), 'dim');
  const range = rows === 0 ? 'No more rows' : `Rows ${grouped(offset + 1)} to ${grouped(offset + rows)}`;
  return styled(
    `${range}${total === undefined ? '' : ` of ${grouped(total)}`}${next ? `; for more, add ${next}` : ''}`,
    'dim',
  );
}
