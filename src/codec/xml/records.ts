import type { Layout } from '../../contract/model.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Severity } from '../../finding/finding.ts';
import { END, ENTRY, NOTE } from '../batch.ts';
import type { Dialect } from '../dialect.ts';
import { locatedFields, needsPlace } from '../fields.ts';
import { BATCH_BYTES } from '../limits.ts';
import { RecordCode } from '../record-code.ts';
import type { Sink } from '../sink.ts';
import { type SpanReader, spanReaders } from '../span-readers.ts';

interface OpenRecord {
  type: number;
  position: number;
  /** Its entry in the batch, or -1 once that batch has gone. */
  entry: number;
  start: number;
  serial: number;
  joined: Map<number, string[]> | undefined;
}

const isBlank = (byte: number): boolean => byte === 32 || byte === 10 || byte === 9 || byte === 13;

/** The records whose elements are open, and the filling of their fields. */
export class OpenRecords {
  depth = 0;
  private readonly layout: Layout;
  private readonly sink: Sink;
  private readonly readers: readonly SpanReader[];
  private readonly stack: OpenRecord[];
  /** By record type: the open one, its row, and the ids of its fields. */
  private readonly byType: OpenRecord[] = [];
  private readonly rows: Int32Array;
  private readonly ids: readonly (readonly number[])[];
  /** By field: the serial of the record in which it last came. */
  private readonly seen: Float64Array;
  private readonly placed: readonly boolean[];
  private readonly newline: number;
  private serial = 0;

  constructor(layout: Layout, dialect: Dialect, sink: Sink, values: boolean) {
    this.layout = layout;
    this.sink = sink;
    this.newline = dialect.newline;
    this.readers = spanReaders(new RecordCode(layout, dialect, sink, values));
    this.stack = layout.records.map(() => ({ type: 0, position: 0, entry: 0, start: 0, serial: 0, joined: undefined }));
    this.rows = new Int32Array(layout.records.length);
    this.ids = layout.records.map((record) => locatedFields(record.items).map((field) => sink.fields.idOf(field)));
    this.seen = new Float64Array(sink.fields.entries.length);
    this.placed = sink.fields.entries.map(({ record, field }) => needsPlace(layout, record, field));
  }

  get innermost(): Readonly<OpenRecord> | undefined {
    return this.depth > 0 ? this.stack[this.depth - 1] : undefined;
  }

  open(position: number, start: number, line: number): void {
    const { sink } = this;
    const type = this.layout.structure.positions[position]!.record;
    const record = this.stack[this.depth++]!;
    record.type = type;
    record.position = position;
    record.entry = sink.batch.count;
    record.start = start;
    record.serial = ++this.serial;
    record.joined = undefined;
    this.byType[type] = record;
    this.rows[type] = sink.add(sink.batch.rows[type]!, type, start, start, line, position);
  }

  close(end: number): void {
    this.seal(this.stack[--this.depth]!, end);
  }

  /** Settles every open record, because their batch is about to go. */
  sealAll(end: number): void {
    for (let depth = 0; depth < this.depth; depth++) this.seal(this.stack[depth]!, end);
  }

  private seal(record: OpenRecord, end: number): void {
    if (record.entry < 0) return;
    const { sink } = this;
    const row = this.rows[record.type]!;
    for (const id of this.ids[record.type]!) {
      if (this.seen[id] === record.serial) continue;
      sink.absent(id, row, record.start, sink.fields.entries[id]!.field.required === true && !sink.batch.halted);
      if (this.placed[id]) this.place(id, record.start, record.start);
    }
    if (record.joined) {
      for (const [id, texts] of record.joined)
        sink.settleText(id, row, texts.join(sink.fields.entries[id]!.field.location.join), record.start, record.start);
    }
    sink.batch.index[record.entry * ENTRY + END] = end;
    record.entry = -1;
  }

  /** The line of a place near the token in hand, which starts on `line`. */
  private lineAt(at: number, line: number): number {
    const { bytes, used } = this.sink.batch;
    let between = 0;
    for (let i = Math.min(at, used); i < Math.max(at, used); i++) between += Number(bytes[i] === this.newline);
    return at < used ? line - between : line + between;
  }

  /** A fault that is no one field's. It goes to the innermost record, if the batch still has that. */
  note(code: FindingCode, from: number, to: number, line: number, message: string, severity: Severity = 'error'): void {
    const entry = this.innermost?.entry ?? -1;
    this.sink.fault(
      entry < 0 ? this.sink.entry(NOTE, 0, from, to, this.lineAt(from, line), 0) : entry,
      -1,
      code,
      from,
      to,
      message,
      severity,
    );
  }

  private place(id: number, from: number, to: number): void {
    const { field, record } = this.sink.fields.entries[id]!;
    const rows = this.sink.batch.rows[record.index]!;
    rows.places.set([from, to], 2 * (this.rows[record.index]! * rows.width + field.cell));
  }

  isFilled(id: number): boolean {
    return this.seen[id] === this.byType[this.sink.fields.entries[id]!.record.index]!.serial;
  }

  /** Gives a field its value: `text`, or else the bytes from `start` up to `end`, which are `ascii` or else UTF-8. */
  fill(
    id: number,
    view: DataView,
    start: number,
    end: number,
    ascii: boolean,
    text: string | undefined,
    line: number,
  ): void {
    const { sink } = this;
    const { field, record } = sink.fields.entries[id]!;
    const owner = this.byType[record.index]!;
    const b = sink.batch.bytes;
    if (owner.entry < 0) {
      const message = `${field.name ?? 'A constant'} comes after more than ${BATCH_BYTES >> 20} MiB of its ${record.name} record; map it as a nested record, or send it earlier`;
      this.note('late-element', start, end, line, message);
      return;
    }
    const trim = field.spelling.trim || field.type.kind !== 'text';
    let from = start;
    let to = end;
    while (trim && from < to && isBlank(b[from]!)) from++;
    while (trim && to > from && isBlank(b[to - 1]!)) to--;
    const value = trim ? text?.replace(/^[ \t\n\r]+|(?<![ \t\n\r])[ \t\n\r]+$/g, '') : text;
    const again = this.seen[id] === owner.serial;
    const row = this.rows[record.index]!;
    this.seen[id] = owner.serial;
    if (this.placed[id]) this.place(id, from, to);

    if (field.location.join !== undefined) {
      owner.joined ??= new Map();
      if (!again) owner.joined.set(id, []);
      owner.joined.get(id)!.push(value ?? b.toString('utf8', from, to));
    } else if (again) {
      if (field.invalid !== 'ignore' && !field.location.redefines) {
        sink.fault(
          owner.entry,
          id,
          'repeated-element',
          from,
          to,
          value ?? b.toString('utf8', from, to),
          field.invalid === 'warn' ? 'warning' : 'error',
        );
      }
    } else if (value !== undefined || from === to) sink.settleText(id, row, value ?? '', from, to);
    else if (ascii) this.readers[id]!(b, view, from, to, row);
    else sink.settle(id, row, from, to);
  }
}
