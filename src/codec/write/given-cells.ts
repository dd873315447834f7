// What a value that is given, or left out, makes of its cell, whether rows come from JSON or from a query.
import type { DelimitedFraming, Layout } from '../../contract/model.ts';
import { isNeeded } from '../../contract/uses.ts';
import { type Code, js } from '../../expression/code.ts';
import { EMPTY } from '../batch.ts';
import { plainDialect } from '../dialect.ts';
import type { FieldEntry } from '../fields.ts';
import { storeValue } from '../memory.ts';
import { RecordCode } from '../record-code.ts';
import { Sink } from '../sink.ts';
import { type SpanReader, spanReaders } from '../span-readers.ts';

export class GivenCells {
  readonly sink: Sink;
  /** By field, for ASCII. */
  readonly readers: readonly SpanReader[];
  /** By field: whether the row itself must give a value. */
  readonly needed: readonly boolean[];
  private readonly keepsEmptyText: boolean;

  /** `layout` is a `plainLayout`. */
  constructor(layout: Layout) {
    const dialect = plainDialect(layout);
    this.sink = new Sink(layout, dialect);
    this.readers = spanReaders(new RecordCode(layout, dialect, this.sink, true));
    this.needed = this.sink.fields.entries.map(({ record, field }) => isNeeded(record, field));
    this.keepsEmptyText = (layout.framing as DelimitedFraming).quotedEmpty === 'text';
  }

  /** A field that is given as ''. `at` is the place for its findings. */
  settleEmpty(id: number, row: number, at: number): void {
    const isText = this.sink.fields.entries[id]!.field.type.kind === 'text';
    if (isText && this.keepsEmptyText) this.sink.settleValue(id, row, '', at, at, '');
    else this.leaveOut(id, row, at, EMPTY);
  }

  /** A field that the row gives no value. `state` is `EMPTY` or `ABSENT`. */
  leaveOut(id: number, row: number, at: number, state: number): void {
    const { sink } = this;
    const { field, record } = sink.fields.entries[id]!;
    const rows = sink.batch.rows[record.index]!;
    sink.absent(id, row, at, this.needed[id]);
    if (field.constants?.[0]?.trim() && !field.when) storeValue(sink.batch, rows, row, field.cell, field.constants[0]);
    else rows.states[row * rows.width + field.cell] = state;
  }

  /** The same as code, which has `row`, its `states`, its first cell `c`, and the `id` of this field or one alike. */
  leaveOutCode({ id, field }: FieldEntry, at: Code, state: number): Code {
    if (this.needed[id] || field.constants) return js`${this}.leaveOut(id, row, ${at}, ${state});`;
    return js`states[c + ${field.cell}] = ${state};`;
  }
}
