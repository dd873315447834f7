import { HEAP, type Rows, VALUE } from '../../codec/batch.ts';

/** The numbers of one column of a batch that are not null, side by side. */
export class Gathered {
  values = new Float64Array(0);
  count = 0;
  least = Number.POSITIVE_INFINITY;
  most = Number.NEGATIVE_INFINITY;
  /** Whether the column has a number past 2^53, which is not among these. */
  wide = false;

  begin(rows: number): void {
    if (this.values.length < rows) this.values = new Float64Array(2 * rows);
    this.count = 0;
    this.least = Number.POSITIVE_INFINITY;
    this.most = Number.NEGATIVE_INFINITY;
    this.wide = false;
  }

  /** Takes the cell `first` of each row from `from` up to `to`. */
  add({ stride, states, numbers }: Rows, first: number, from: number, to: number): void {
    const { values } = this;
    let { count, least, most } = this;
    for (let cell = from * stride + first, end = to * stride; cell < end; cell += stride) {
      if (states[cell] === VALUE) {
        const value = numbers[cell]!;
        if (value < least) least = value;
        if (value > most) most = value;
        values[count++] = value;
      } else if (states[cell] === HEAP) this.wide = true;
    }
    this.count = count;
    this.least = least;
    this.most = most;
  }
}
