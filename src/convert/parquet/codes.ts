// Numbers the distinct values of a slice of numbers.
import type { Gathered } from './gathered.ts';
import { MOST_ENTRIES } from './slice.ts';

/** Twice as many slots as `MOST_ENTRIES`. */
const SLOT_BITS = 15;

/** Past a quarter of the values, merging the entries takes more time than the smaller page is worth. */
const isTooVaried = (entries: number, seen: number, count: number): boolean =>
  entries >= MOST_ENTRIES || 8 * entries > count + seen + 512;

/** Its methods fill `codes`, and give how many `entries` those stand for, or 0 if the values are too varied. */
export class Coder {
  readonly entries = new Float64Array(MOST_ENTRIES);
  /** Zeros between calls. */
  private readonly slots = new Uint16Array(1 << SLOT_BITS);
  private readonly entrySlots = new Uint16Array(MOST_ENTRIES);

  code(gathered: Gathered, codes: Uint16Array): number {
    const { count, least, most } = gathered;
    if (count === 0) return 0;
    this.entries[0] = least;
    if (least === most) return 1;
    return most - least < Math.min(count / 2, MOST_ENTRIES)
      ? this.byPlace(gathered, codes)
      : this.byHash(gathered, codes);
  }

  /** Where the values lie close together, each has a slot of its own. */
  private byPlace({ values, count, least, most }: Gathered, codes: Uint16Array): number {
    const { slots, entries } = this;
    const range = (most - least + 1) | 0;
    for (let at = 0; at < count; at++) slots[(values[at]! - least) | 0] = 1;
    let made = 0;
    for (let slot = 0; slot < range; slot++) {
      if (slots[slot] === 0) continue;
      entries[made] = least + slot;
      slots[slot] = made++;
    }
    for (let at = 0; at < count; at++) codes[at] = slots[(values[at]! - least) | 0]!;
    slots.fill(0, 0, range);
    return made;
  }

  /** A slot holds its entry's code plus one. */
  private byHash({ values, count }: Gathered, codes: Uint16Array): number {
    const { slots, entries, entrySlots } = this;
    let made = 0;
    let at = 0;
    for (; at < count; at++) {
      const value = values[at]!;
      let slot = Math.imul(value ^ (value * 2 ** -32), 0x9e3779b1) >>> (32 - SLOT_BITS);
      while (slots[slot] !== 0 && entries[slots[slot]! - 1] !== value) slot = (slot + 1) & (slots.length - 1);
      if (slots[slot] === 0) {
        if (isTooVaried(made, at, count)) break;
        entries[made] = value;
        entrySlots[made] = slot;
        slots[slot] = ++made;
      }
      codes[at] = slots[slot]! - 1;
    }
    for (let code = 0; code < made; code++) slots[entrySlots[code]!] = 0;
    return at < count ? 0 : made;
  }
}
