// A small valid file, with the place of every record and field, so that one of them can be spoiled.
import { cellValue, END, ENTRY, START } from '../../codec/batch.ts';
import { plainDialect } from '../../codec/dialect.ts';
import { placesOf } from '../../codec/inspect/places.ts';
import { Sites } from '../../codec/judge/site.ts';
import { readStream } from '../../codec/read.ts';
import { type Charset, charsetNamed } from '../../contract/charset.ts';
import type { Field, Layout, RecordType } from '../../contract/model.ts';
import type { Value } from '../../expression/value.ts';
import type { Made } from './break.ts';

export interface Stretch {
  readonly from: number;
  readonly to: number;
}

export interface FieldSpot extends Stretch {
  readonly field: Field;
  readonly value: Value;
}

interface Spot extends Stretch {
  readonly record: RecordType;
  readonly fields: FieldSpot[];
}

export class Specimen {
  readonly name: string;
  readonly spots: Spot[] = [];
  /** As the reader sees them, which for some encodings is in UTF-8. */
  readonly bytes: Buffer;
  readonly charset: Charset;
  /** Whether it has not even a warning. */
  isClean = false;
  private readonly fileCharset: Charset;

  private constructor(layout: Layout, { name, bytes }: Made) {
    this.name = name;
    this.charset = charsetNamed(plainDialect(layout).encoding)!;
    this.fileCharset = charsetNamed(layout.encoding)!;
    this.bytes = this.charset === this.fileCharset ? bytes : Buffer.from(this.fileCharset.decode(bytes) ?? '');
  }

  /** `placing` is the layout with `placesEveryField`. */
  static async of(placing: Layout, made: Made): Promise<Specimen> {
    const specimen = new Specimen(placing, made);
    const sites = new Sites(placing, plainDialect(placing));
    const reading = readStream(placing, made.name, [made.bytes], { values: true });
    for await (const batch of reading) {
      const { offset, index, rows } = batch;
      for (let at = 0; at < batch.count; at++) {
        const site = sites.of(batch, at);
        const { record } = site;
        if (!record) continue;
        const fields = placesOf(sites, batch, at, site)
          .filter(({ absent }) => !absent)
          .map(({ field, from, to, cell }) => ({
            field,
            from: offset + from,
            to: offset + to,
            value: cellValue(batch, rows[record.index]!, cell, field.type),
          }));
        specimen.spots.push({
          record,
          from: offset + index[at * ENTRY + START]!,
          to: offset + index[at * ENTRY + END]!,
          fields,
        });
      }
    }
    specimen.isClean = reading.report.findings.length === 0;
    return specimen;
  }

  text({ from, to }: Stretch): string {
    return this.charset.decode(this.bytes.subarray(from, to)) ?? '';
  }

  /** The file with one stretch replaced. */
  with({ from, to }: Stretch, part: string | Buffer): Made {
    const put = typeof part === 'string' ? (this.charset.encode(part) ?? Buffer.alloc(0)) : part;
    const bytes = Buffer.concat([this.bytes.subarray(0, from), put, this.bytes.subarray(to)]);
    return {
      name: this.name,
      bytes: this.charset === this.fileCharset ? bytes : (this.fileCharset.encode(bytes.toString()) ?? bytes),
    };
  }
}
