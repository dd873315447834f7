import type { Field, Layout } from '../../contract/model.ts';
import { isNumeric } from '../../expression/value.ts';
import type { Habits, MarkRole } from '../dialect.ts';
import { orderShown } from '../types/loose-date.ts';
import { type Mark, numberReadings } from '../types/loose-number.ts';

/** Rows that are looked at before their spellings are taken to be the file's, if none of them was in doubt. */
const ENOUGH_ROWS = 100;

const only = <T>(seen: ReadonlySet<T>): T | undefined => (seen.size === 1 ? [...seen][0] : undefined);

/**
 * What the first rows of a file settle about the rest: 31/12/2026 shows that days come first, and 12,5 that
 * the comma is the decimal mark. A mark's role is taken only from values that hold that mark.
 */
export function habitsShown(
  layout: Layout,
  separator: string,
  columns: readonly (Field | undefined)[],
  rows: () => Iterable<{ readonly cells: readonly string[]; readonly end: number }>,
  sampleEnd: number,
): Habits {
  const roles = { '.': new Set<MarkRole>(), ',': new Set<MarkRole>() };
  const orders = new Set<Habits['dateOrder']>();
  let [count, inDoubt] = [0, false];
  for (const { cells, end } of rows()) {
    // The sample may end inside its last row.
    if ((++count > ENOUGH_ROWS && !inDoubt) || (count > ENOUGH_ROWS && end >= sampleEnd)) break;
    for (const [i, cell] of cells.entries()) {
      const type = columns[i]?.type;
      if (type?.kind === 'date' || type?.kind === 'timestamp') {
        if (orderShown(cell)) orders.add(orderShown(cell));
        inDoubt = orders.size === 0 && (inDoubt || /^\d\d?\D\d\d?\D/.test(cell));
      }
      if (!type || !isNumeric(type) || !/[.,]/.test(cell)) continue;
      const [decimal, other] = Object.keys(numberReadings(cell).readings) as Mark[];
      if (other) inDoubt ||= cell.includes(',') || separator === ';';
      else
        for (const mark of decimal ? (['.', ','] as const) : [])
          if (cell.includes(mark)) roles[mark].add(mark === decimal ? 'decimal' : 'group');
    }
  }

  const habits = { loose: true, padded: false, presumed: false, dateOrder: layout.dateOrder ?? only(orders) };
  if (layout.decimalMark)
    return {
      ...habits,
      ...(layout.decimalMark === '.' ? { dot: 'decimal', comma: 'group' } : { dot: 'group', comma: 'decimal' }),
    };
  const [dot, comma] = [only(roles['.']), only(roles[','])];
  const mixed = roles['.'].size > 1 || roles[','].size > 1 || (dot !== undefined && dot === comma);
  if (mixed) return { ...habits, dot: undefined, comma: undefined };
  const presumed = dot === undefined && comma !== 'decimal' && (separator !== ';' || comma === 'group');
  return { ...habits, dot: presumed ? 'decimal' : dot, comma, presumed };
}
