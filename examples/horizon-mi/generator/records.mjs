import { closeSync, openSync, writeFileSync } from 'node:fs';

const CHUNK = 1 << 20;
const LONGEST_RECORD = 1001;
const BLANK = 0x20;

/** Writes fixed-width records field by field into a blank-filled buffer. Strings for a peak day would take minutes. */
export class Records {
  counts = {};
  size = 0;
  #bytes = Buffer.alloc(CHUNK + LONGEST_RECORD, BLANK);
  #at = 0;
  #descriptor;

  constructor(path) {
    this.#descriptor = openSync(path, 'w');
  }

  start(type) {
    this.counts[type] = (this.counts[type] ?? 0) + 1;
    return this.text(type);
  }

  blank(width) {
    this.#at += width;
    return this;
  }

  text(text, width = text.length) {
    for (let index = 0; index < text.length; index++) this.#bytes[this.#at + index] = text.charCodeAt(index);
    return this.blank(width);
  }

  /** Right-aligned, with at least `digits` digits. */
  number(value, width, digits = 1) {
    const first = this.#digitsBefore(this.#at + width, Math.abs(value), digits);
    if (value < 0) this.#bytes[first - 1] = 0x2d;
    return this.blank(width);
  }

  money(pence, width, signed = true) {
    const end = this.#at + width;
    this.#digitsBefore(end, Math.abs(pence) % 100, 2);
    this.#bytes[end - 3] = 0x2e;
    const first = this.#digitsBefore(end - 3, Math.floor(Math.abs(pence) / 100), 1);
    if (signed || pence < 0) this.#bytes[first - 1] = pence < 0 ? 0x2d : 0x2b;
    return this.blank(width);
  }

  end() {
    this.#bytes[this.#at++] = 0x0a;
    if (this.#at >= CHUNK) this.#flush();
  }

  close() {
    this.#flush();
    closeSync(this.#descriptor);
  }

  #digitsBefore(end, value, least) {
    let place = end;
    for (let rest = value; rest > 0 || end - place < least; ) {
      const tens = Math.floor(rest / 10);
      this.#bytes[--place] = 0x30 + rest - 10 * tens;
      rest = tens;
    }
    return place;
  }

  #flush() {
    writeFileSync(this.#descriptor, this.#bytes.subarray(0, this.#at));
    this.#bytes.fill(BLANK, 0, this.#at);
    this.size += this.#at;
    this.#at = 0;
  }
}
