import type { Layout } from '../../contract/model.ts';
import type { Batch } from '../batch.ts';
import type { Decoder } from '../decoder.ts';
import type { Dialect } from '../dialect.ts';
import type { Report } from '../report.ts';
import { Lines } from './lines.ts';
import { FixedRecords } from './records.ts';
import { Unbroken } from './unbroken.ts';

export class FixedDecoder implements Decoder {
  private readonly records: FixedRecords;
  private readonly finder: Lines | Unbroken;

  constructor(layout: Layout, dialect: Dialect, values: boolean) {
    this.records = new FixedRecords(layout, dialect, values);
    this.finder = new (dialect.unbroken ? Unbroken : Lines)(layout, dialect, this.records);
  }

  reset(file: Report['file']): void {
    this.records.reset(file);
  }

  decode(batch: Batch, end: number, stop: number, final: boolean): boolean {
    this.records.sink.batch = batch;
    return this.finder.decode(batch, new DataView(batch.bytes.buffer), end, stop, final);
  }
}
