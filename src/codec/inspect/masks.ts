// Hides the bytes that may be part of a sensitive value.
import { charsetNamed } from '../../contract/charset.ts';
import type { Layout } from '../../contract/model.ts';
import type { Batch } from '../batch.ts';
import { byteOf, type Dialect } from '../dialect.ts';
import { Sites } from '../judge/site.ts';
import { showableNames } from '../xml/decoder.ts';
import { type Place, placesOf } from './places.ts';

const MARKUP = /<!\[CDATA\[[\s\S]*?\]\]>|<!--[\s\S]*?-->|<\?(?!xml\s)[\s\S]*?\?>|(<(?:"[^"]*"|'[^']*'|[^"'>])*>)/g;
const IN_TAG = /([^\s<>/=?"']+)(\s*=\s*["'](?:(?<=")[^"]*|(?<=')[^']*))?/g;

/** One batch's bytes as a viewer may see them. It must have been read with a layout from `forInspection`. */
export class Masks {
  /** Offsets are the batch's own. */
  readonly bytes: Buffer;
  private readonly hidden: Uint8Array;
  private readonly batch: Batch;

  constructor(layout: Layout, dialect: Dialect, batch: Batch) {
    this.batch = batch;
    this.hidden = new Uint8Array(batch.used);
    const sites = new Sites(layout, dialect);
    const isXml = layout.framing.format === 'xml';
    // A column that the layout lacks may be a sensitive one under a wrong name.
    const hasStrangers = dialect.columns?.some((column) => typeof column === 'string') ?? false;
    if (isXml) this.hideAllButTags(batch.halted ? showableNames(layout) : () => true);
    const places: Place[] = [];
    const doubts: [number, number][] = [];
    for (let at = 0; at < batch.count; at++) {
      const site = sites.of(batch, at);
      const end = site.base + site.bytes.length;
      if (hasStrangers) this.hide(site.base, end, dialect.separator.charCodeAt(0));
      if (site.trusted < site.bytes.length) doubts.push([site.base + site.trusted, end]);
      places.push(...placesOf(sites, batch, at, site));
    }
    for (const { from, to } of places) this.hidden.fill(0, from, to);
    for (const { field, from, to } of places) if (field.sensitive) this.hidden.fill(1, from, to);
    for (const [from, to] of doubts) this.hidden.fill(1, from, to);

    const star = byteOf(charsetNamed(dialect.encoding)!, '*');
    const kept = dialect.unbroken ? -1 : dialect.newline;
    this.bytes = Buffer.from(batch.bytes.subarray(0, batch.used));
    for (let at = batch.start; at < batch.used; at++)
      if (this.hidden[at] && this.bytes[at] !== kept) this.bytes[at] = star;
  }

  conceals({ field, from, to }: Place): boolean {
    return field.sensitive || this.hidden.subarray(from, to).includes(1);
  }

  private hide(from: number, to: number, ...except: number[]): void {
    for (let at = from; at < to; at++) this.hidden[at] = Number(!except.includes(this.batch.bytes[at]!));
  }

  /** Text that no field takes is hidden too, since nothing says that it is safe. */
  private hideAllButTags(mayShow: (name: string) => boolean): void {
    const { bytes, start, used } = this.batch;
    this.hide(start, used, 9, 10, 13, 32);
    for (const { index, 1: tag } of bytes.toString('latin1', start, used).matchAll(MARKUP)) {
      if (tag === undefined) continue;
      this.hidden.fill(0, start + index, start + index + tag.length);
      if (tag.startsWith('<?')) continue;
      for (const { index: inside, 0: whole, 1: name = '', 2: value } of tag.matchAll(IN_TAG)) {
        const from = start + index + inside;
        if (name.startsWith('xmlns')) continue;
        if (!mayShow(name.split(':').at(-1)!)) this.hidden.fill(1, from, from + name.length);
        if (value) this.hidden.fill(1, from + whole.search(/["']/) + 1, from + whole.length);
      }
    }
  }
}
