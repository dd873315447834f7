/** Seeded chance. Each label has a stream of its own, so a change to one field leaves the others' values alone. */
export class Dice {
  private state = 0x811c9dc5;

  constructor(seed: number, label = '') {
    for (const character of `${seed} ${label}`)
      this.state = Math.imul(this.state ^ character.charCodeAt(0), 0x01000193);
  }

  /** From 0 up to 1, by Mulberry32. */
  fraction(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  chance(share: number): boolean {
    return this.fraction() < share;
  }

  pick<T>(choices: ArrayLike<T>): T {
    return choices[this.between(0, choices.length - 1)]!;
  }

  text(alphabet: string, length: number): string {
    let text = '';
    while (text.length < length) text += this.pick(alphabet);
    return text;
  }

  digits(length: number): string {
    return this.text('0123456789', length);
  }
}
