// Makes a record's strings. They are most of the cost of an object, so each kind has its own cheap way.
import { isAscii } from 'node:buffer';
import { typeOf, valueText } from '../expression/value.ts';

/** V8 copies a shorter substring. A longer one points into its source, and would keep all of that alive. */
const COPIED = 12;

/** Text from a batch's bytes. A window of them is decoded once, and what lies inside it is cut from that. */
export class Texts {
  private bytes: Buffer = Buffer.alloc(0);
  private window = '';
  private start = 0;
  private end = 0;
  private ascii = true;

  use(bytes: Buffer, start: number, end: number): void {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    this.window = bytes.toString('latin1', start, end);
    this.ascii = isAscii(bytes.subarray(start, end));
  }

  at(from: number, to: number): string {
    const { start } = this;
    if (from < start || to > this.end || !(this.ascii || isAsciiFrom(this.bytes, from, to)))
      return this.bytes.toString('utf8', from, to);
    return to - from <= COPIED ? this.window.substring(from - start, to - start) : this.long(from, to);
  }

  private long(from: number, to: number): string {
    if (to - from > 2 * COPIED) return this.bytes.toString('latin1', from, to);
    const middle = from - this.start + COPIED;
    return this.window.substring(middle - COPIED, middle) + this.window.substring(middle, to - this.start);
  }
}

function isAsciiFrom(bytes: Buffer, from: number, to: number): boolean {
  let bits = 0;
  for (let at = from; at < to; at++) bits |= bytes[at]!;
  return bits < 128;
}

/** Room for any number, time or timestamp that a cell holds as a number. */
const VALUE_BYTES = 48;

/**
 * Values that are spelt into bytes one after another, and then taken as strings in the same order.
 * Cutting a string from one long one costs a third of joining two short ones.
 */
export class Spelt {
  view = new DataView(new ArrayBuffer(0));
  /** Where the next value goes. */
  end = 0;
  private ends = new Int32Array(1);
  private count = 0;
  private readonly texts = new Texts();

  begin(most: number): void {
    if (most >= this.ends.length) {
      this.ends = new Int32Array(2 * most);
      this.view = new DataView(new ArrayBuffer(2 * most * VALUE_BYTES));
    }
    this.end = this.count = 0;
  }

  add(end: number): void {
    this.ends[++this.count] = this.end = end;
  }

  finish(): void {
    this.texts.use(Buffer.from(this.view.buffer), 0, this.end);
    this.count = 0;
  }

  next(): string {
    return this.texts.at(this.ends[this.count]!, this.ends[++this.count]!);
  }
}

const DATE = typeOf('date');
/** From 1970 into 2059. A file has few dates, so each is spelt once. */
const days: (string | undefined)[] = Array(1 << 15).fill(undefined);

export function dateString(day: number): string {
  if (day < 0 || day >= days.length) return valueText(day, DATE);
  days[day | 0] ??= valueText(day, DATE);
  return days[day | 0]!;
}
