/** The distinct values that samples hold in one place. */
export class Seen {
  readonly values = new Set<string>();
  filled = 0;

  add(text: string): void {
    if (text === '') return;
    this.filled++;
    // Past the limit, only a value that could change the verdict is worth its memory.
    if (this.values.size < MOST_VALUES || (this.values.size < 2 * MOST_VALUES && !this.shapes.has(shapeOf(text))))
      this.values.add(text);
    if (this.shapes.size < MOST_VALUES) this.shapes.add(shapeOf(text));
  }

  private readonly shapes = new Set<string>();
}

const MOST_VALUES = 2000;
const shapeOf = (text: string): string =>
  text
    .slice(0, 40)
    .replace(/(?!^0)\d/g, '9')
    .replace(/\p{L}+/gu, 'a');
