import type { Field, Layout } from '../../contract/model.ts';
import { isNumeric } from '../../expression/value.ts';
import type { Dialect, Habits, MarkRole } from '../dialect.ts';
import { orderShown } from '../types/loose-date.ts';
import { type Mark, numberReadings } from '../types/loose-number.ts';

/** Rows that are looked at before their spellings are taken to be the file's, if none of them was in doubt. */
const ENOUGH_ROWS = 100;

const only = <T>(seen: ReadonlySet<T>): T | undefined => (seen.size === 1 ? [...seen][0] : undefined);

/**
 * What values that can be read in only one way show about the rest: 31/12/2026 that days come first, and 12,5 that
 * the comma is the decimal mark. 12.5 does not show what 1,234 is, since the two may have been typed by two people.
 */
class Evidence {
  readonly roles = { '.': new Set<MarkRole>(), ',': new Set<MarkRole>() };
  readonly orders = new Set<Habits['dateOrder']>();
  private readonly doubted = new Set<Mark>();
  private doubtedOrder = false;

  get inDoubt(): boolean {
    return (this.doubtedOrder && this.orders.size === 0) || [...this.doubted].some((mark) => !this.roles[mark].size);
  }

  date(text: string): void {
    const order = orderShown(text);
    if (order) this.orders.add(order);
    else this.doubtedOrder ||= /^\D*\d\d?\D\d\d?\D/.test(text);
  }

  number(text: string): void {
    const [decimal, other] = Object.keys(numberReadings(text).readings);
    for (const mark of decimal ? (['.', ','] as const) : []) {
      if (!text.includes(mark)) continue;
      if (other) this.doubted.add(mark);
      else this.roles[mark].add(mark === decimal ? 'decimal' : 'group');
    }
  }
}

function evidenceOf(columns: readonly (Field | undefined)[], rows: Iterable<readonly string[]>): Evidence {
  const evidence = new Evidence();
  let count = 0;
  for (const cells of rows) {
    if (++count > ENOUGH_ROWS && !evidence.inDoubt) break;
    for (const [i, cell] of cells.entries()) {
      const field = columns[i];
      if (!field || field.means.some(([spelling]) => spelling.trim() === cell)) continue;
      const { type, spelling } = field;
      // A column with a format of its own may differ from the others on purpose.
      if ((type.kind === 'date' || type.kind === 'timestamp') && spelling.format === 'iso') evidence.date(cell);
      if (isNumeric(type) && /[.,]/.test(cell)) evidence.number(cell);
    }
  }
  return evidence;
}

function marksShown({ roles }: Evidence, separator: string): Pick<Habits, 'dot' | 'comma' | 'presumed'> {
  const [dot, comma] = [only(roles['.']), only(roles[','])];
  if (roles['.'].size > 1 || roles[','].size > 1 || (dot !== undefined && dot === comma))
    return { dot: undefined, comma: undefined, presumed: false };
  if (dot === 'group') return { dot, comma: 'decimal', presumed: false };
  if (comma === 'group') return { dot: 'decimal', comma, presumed: false };
  const presumed = dot === undefined && comma === undefined && separator !== ';';
  return { dot: presumed ? 'decimal' : dot, comma, presumed };
}

/** How a file spells its values, by the contract or else by its first rows. */
export function habitsShown(
  layout: Layout,
  { habits, separator }: Dialect,
  columns: readonly (Field | undefined)[],
  rows: Iterable<readonly string[]>,
): Habits {
  const evidence = evidenceOf(columns, rows);
  return {
    ...habits,
    ...(layout.decimalMark ? {} : marksShown(evidence, separator)),
    loose: true,
    dateOrder: layout.dateOrder ?? only(evidence.orders),
  };
}
