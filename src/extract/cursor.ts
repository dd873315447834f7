import { type PageColumn, VALUE } from '../codec/batch.ts';
import type { RowsInHand } from '../codec/write/column-fields.ts';
import type { Stage } from './stage.ts';

/** A whole number from 0, which one store gives as a number and the other as digits. */
export function wholeAt({ states, numbers, spans, text }: PageColumn, at: number): number {
  if (states[at] === VALUE) return numbers[at]!;
  let whole = 0;
  for (let digit = spans[2 * at]!; digit < spans[2 * at + 1]!; digit++) whole = 10 * whole + text.getUint8(digit) - 48;
  return whole;
}

/** Reads a stage in the order of its numbers, a page at a time. */
export abstract class Cursor implements RowsInHand {
  /** The number of the row in hand. */
  number = 1;
  columns: readonly PageColumn[] = [];
  /** Where each of the page's rows lies in `columns`, or -1 if a rule has left it out. */
  places = new Int32Array(0);
  /** The page's first number. */
  protected first = 0;
  protected readonly stage: Stage;
  protected readonly values: string[] = [];

  constructor(stage: Stage) {
    this.stage = stage;
  }

  /** Fetches the page that has the row in hand. */
  abstract load(): Promise<void>;

  /** The number of the row that encloses the page's row `at`, or 0 if that is left out. */
  abstract parentAt(at: number): number;

  /** Frees the transaction for other statements. `whole` says that every row was to be read. */
  async close(_whole: boolean): Promise<void> {}

  /** Asks for a value of each row, before any is read, and gives its place in `columns`. */
  select(sql: string): number {
    return this.values.includes(sql) ? this.values.indexOf(sql) : this.values.push(sql) - 1;
  }

  get ended(): boolean {
    return this.number > this.stage.count;
  }

  /** Which of the page's rows is in hand. */
  get at(): number {
    return this.number - this.first;
  }

  /** Whether the row in hand can be read with no `load`. */
  get loaded(): boolean {
    return this.at >= 0 && this.at < this.places.length;
  }

  get place(): number {
    return this.places[this.at]!;
  }

  /** How many of the page's rows, from the one in hand on, have this parent. */
  runOf(parent: number, most: number): number {
    const { at } = this;
    const end = Math.min(at + most, this.places.length);
    let next = at;
    while (next < end && this.parentAt(next) === parent) next++;
    return next - at;
  }
}
