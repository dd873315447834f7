// A reconciliation reads like a statement: a total, the differences that come off it, and the next total.
import { add, decimalText, type Exact, negate } from '../../expression/exact.ts';

/** Some records, with a sum for each measure. A sum is null where it cannot be told. */
export interface Amount {
  readonly count: number;
  readonly sums: readonly (Exact | null)[];
}

export interface Measure {
  readonly name: string;
  readonly scale: number;
}

export interface Entry {
  readonly kind: 'total' | 'difference';
  readonly name: string;
  readonly label: string;
  readonly count: number;
  readonly sums: (string | null)[];
  readonly files: number[];
}

const FILES_NAMED = 20;

export const plus = (a: Amount, b: Amount): Amount => ({
  count: a.count + b.count,
  sums: a.sums.map((sum, at) => (sum === null || b.sums[at] === null ? null : add(sum, b.sums[at]!))),
});

export const minus = (a: Amount, b: Amount): Amount =>
  plus(a, { count: -b.count, sums: b.sums.map((sum) => (sum === null ? null : negate(sum))) });

export const isNothing = ({ count, sums }: Amount): boolean => count === 0 && sums.every((sum) => !sum);

export class Statement {
  readonly measures: readonly Measure[];
  readonly #lines = new Map<string, Pick<Entry, 'kind' | 'name' | 'label'> & { amount: Amount; files: Set<number> }>();

  constructor(measures: readonly Measure[]) {
    this.measures = measures;
  }

  /** So many records whose sums are not known. None sum to nothing. */
  counted(count: number): Amount {
    return { count, sums: this.measures.map(() => (count === 0 ? 0 : null)) };
  }

  /** Adds to a line. Lines stand in the order in which they were first named. */
  enter(kind: Entry['kind'], name: string, label: string, amount: Amount, files: readonly number[] = []): void {
    const key = `${name}\n${label}`;
    const line = this.#lines.get(key) ?? { kind, name, label, amount: this.counted(0), files: new Set() };
    line.amount = plus(line.amount, amount);
    for (const id of files) if (line.files.size < FILES_NAMED) line.files.add(id);
    this.#lines.set(key, line);
  }

  entries(): Entry[] {
    return [...this.#lines.values()].map(({ amount, files, ...names }) => ({
      ...names,
      count: amount.count,
      sums: amount.sums.map((sum, at) => (sum === null ? null : decimalText(sum, this.measures[at]!.scale))),
      files: [...files],
    }));
  }
}

export interface Account {
  readonly record: string;
  readonly table: string | null;
  readonly statement: Statement;
  readonly balanced: boolean;
}
