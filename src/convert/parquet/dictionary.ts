import { Room } from '../../codec/step.ts';
import { copy, putText, TEXT } from './plain.ts';

const FIRST_SLOTS = 256;
const GOLDEN = 0x9e3779b1 | 0;

function hashOf(source: DataView, start: number, end: number): number {
  let hash = end - start;
  let at = start;
  for (; at + 4 <= end; at += 4) hash = Math.imul((hash >>> 15) ^ hash ^ source.getInt32(at, true), GOLDEN);
  for (; at < end; at++) hash = Math.imul(hash ^ source.getUint8(at), GOLDEN);
  return hash ^ (hash >>> 16);
}

function isSame(one: DataView, at: number, other: DataView, start: number, end: number): boolean {
  const shift = at - start;
  let from = start;
  for (; from + 4 <= end; from += 4) if (one.getInt32(from + shift, true) !== other.getInt32(from, true)) return false;
  for (; from < end; from++) if (one.getUint8(from + shift) !== other.getUint8(from)) return false;
  return true;
}

/** Numbers distinct values by their bytes, in the order in which they come, and keeps them in the PLAIN encoding. */
export class Dictionary {
  readonly entries = new Room(new ArrayBuffer(0));
  length = 0;
  count = 0;
  private readonly prefix: number;
  /** Each entry's code plus one, or 0. */
  private slots = new Int32Array(FIRST_SLOTS);
  /** Where each entry starts, and where the last ends. */
  private starts = new Int32Array(FIRST_SLOTS);

  constructor(width: number) {
    this.prefix = width === TEXT ? 4 : 0;
  }

  clear(): void {
    this.slots.fill(0);
    this.length = this.count = 0;
  }

  /** Text is given without its length. */
  codeOf(source: DataView, start: number, end: number): number {
    const { slots, starts, prefix } = this;
    const mask = slots.length - 1;
    for (let slot = hashOf(source, start, end) & mask; ; slot = (slot + 1) & mask) {
      const code = slots[slot]! - 1;
      if (code < 0) return this.add(slot, source, start, end);
      const at = starts[code]! + prefix;
      if (starts[code + 1]! - at === end - start && isSame(this.entries.view, at, source, start, end)) return code;
    }
  }

  private add(slot: number, source: DataView, start: number, end: number): number {
    this.entries.reserve(this.length, this.prefix + end - start);
    this.length = (this.prefix ? putText : copy)(this.entries.view, this.length, source, start, end);
    this.slots[slot] = ++this.count;
    this.starts[this.count] = this.length;
    if (2 * this.count > this.slots.length) this.grow();
    return this.count - 1;
  }

  private grow(): void {
    const slots = new Int32Array(4 * this.slots.length);
    const starts = new Int32Array(slots.length);
    starts.set(this.starts);
    for (let code = 0; code < this.count; code++) {
      let slot = hashOf(this.entries.view, starts[code]! + this.prefix, starts[code + 1]!) & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = code + 1;
    }
    this.slots = slots;
    this.starts = starts;
  }
}
