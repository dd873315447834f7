import type { Field, Layout } from '../../contract/model.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Severity } from '../../finding/finding.ts';
import { END, ENTRY, NOTE } from '../batch.ts';
import type { Dialect } from '../dialect.ts';
import { locatedFields, needsPlace } from '../fields.ts';
import { BATCH_BYTES } from '../limits.ts';
import { RecordCode } from '../record-code.ts';
import type { Sink } from '../sink.ts';
import { type SpanReader, spanReaders } from '../span-readers.ts';
import type { ValidText } from '../valid-text.ts';

interface OpenRecord {
  readonly type: number;
  position: number;
  /** Its entry in the batch, or -1 once that batch has gone. */
  entry: number;
  row: number;
  start: number;
  serial: number;
  joined: Map<Slot, string[]> | undefined;
}

/** A field, with what filling it needs close at hand. */
interface Slot {
  readonly id: number;
  readonly field: Field;
  readonly owner: OpenRecord;
  /** A field that takes any ASCII text, and is not kept, needs no reader. */
  readonly read: SpanReader | undefined;
  readonly trim: boolean;
  readonly placed: boolean;
  readonly joins: boolean;
  /** The serial of the record in which it last came. */
  seen: number;
}

const isBlank = (byte: number): boolean => byte === 32 || byte === 10 || byte === 9 || byte === 13;

function trimmed(text: string): string {
  let from = 0;
  let to = text.length;
  while (from < to && isBlank(text.charCodeAt(from))) from++;
  while (to > from && isBlank(text.charCodeAt(to - 1))) to--;
  return text.slice(from, to);
}

/** The records whose elements are open, and the filling of their fields. */
export class OpenRecords {
  depth = 0;
  private readonly layout: Layout;
  private readonly sink: Sink;
  private readonly valid: ValidText;
  private readonly stack: OpenRecord[] = [];
  /** By record type, since no record stands inside another of its own type. */
  private readonly byType: readonly OpenRecord[];
  private readonly located: readonly (readonly Slot[])[];
  /** By field. */
  private readonly slots: readonly Slot[];
  private readonly newline: number;
  private serial = 0;

  constructor(layout: Layout, dialect: Dialect, sink: Sink, valid: ValidText, values: boolean) {
    this.layout = layout;
    this.sink = sink;
    this.valid = valid;
    this.newline = dialect.newline;
    this.byType = layout.records.map(({ index }) => ({
      type: index,
      position: 0,
      entry: 0,
      row: 0,
      start: 0,
      serial: 0,
      joined: undefined,
    }));
    const code = new RecordCode(layout, dialect, sink, values);
    const readers = spanReaders(code);
    this.slots = sink.fields.entries.map(({ id, field, record }) => ({
      id,
      field,
      owner: this.byType[record.index]!,
      read: sink.text.free[id] && !field.type.size && !code.keeps(record, field) ? undefined : readers[id],
      trim: field.spelling.trim || field.type.kind !== 'text',
      placed: needsPlace(layout, record, field),
      joins: field.location.join !== undefined,
      seen: 0,
    }));
    this.located = layout.records.map(({ items }) =>
      locatedFields(items).map((field) => this.slots[sink.fields.idOf(field)]!),
    );
  }

  get innermost(): Readonly<OpenRecord> | undefined {
    return this.depth > 0 ? this.stack[this.depth - 1] : undefined;
  }

  open(position: number, start: number, line: number): void {
    const { sink } = this;
    const type = this.layout.structure.positions[position]!.record;
    const record = this.byType[type]!;
    this.stack[this.depth++] = record;
    record.position = position;
    record.entry = sink.batch.count;
    record.start = start;
    record.serial = ++this.serial;
    record.joined = undefined;
    record.row = sink.add(sink.batch.rows[type]!, type, start, start, line, position);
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
    const { row, start } = record;
    for (const slot of this.located[record.type]!) {
      if (slot.seen === record.serial) continue;
      sink.absent(slot.id, row, start, slot.field.required === true && !sink.batch.halted);
      if (slot.placed) this.place(slot, start, start);
    }
    if (record.joined) {
      for (const [{ id, field }, texts] of record.joined)
        sink.settleText(id, row, texts.join(field.location.join), start, start);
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

  private place({ field, owner }: Slot, from: number, to: number): void {
    const { places, width } = this.sink.batch.rows[owner.type]!;
    const at = 2 * (owner.row * width + field.cell);
    places[at] = from;
    places[at + 1] = to;
  }

  isFilled(id: number): boolean {
    const { seen, owner } = this.slots[id]!;
    return seen === owner.serial;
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
    const slot = this.slots[id]!;
    const { owner, trim } = slot;
    if (owner.entry < 0) {
      this.noteLate(slot, start, end, line);
      return;
    }
    const b = this.sink.batch.bytes;
    let from = start;
    let to = end;
    while (trim && from < to && isBlank(b[from]!)) from++;
    while (trim && to > from && isBlank(b[to - 1]!)) to--;
    const again = slot.seen === owner.serial;
    slot.seen = owner.serial;
    if (slot.placed) this.place(slot, from, to);
    if (again || slot.joins || text !== undefined || from === to) this.fillText(slot, from, to, text, again);
    else if (ascii) slot.read?.(b, view, from, to, owner.row);
    else if (!this.valid.keep(id, owner.row, from, to)) this.sink.settle(id, owner.row, from, to);
  }

  private noteLate({ field, owner }: Slot, from: number, to: number, line: number): void {
    const after = `more than ${BATCH_BYTES >> 20} MiB of its ${this.layout.records[owner.type]!.name} record`;
    const message = `${field.name ?? 'A constant'} comes after ${after}; map it as a nested record, or send it earlier`;
    this.note('late-element', from, to, line, message);
  }

  private fillText(slot: Slot, from: number, to: number, decoded: string | undefined, again: boolean): void {
    const { sink } = this;
    const { id, field, owner } = slot;
    const whole = decoded ?? sink.batch.bytes.toString('utf8', from, to);
    const text = slot.trim ? trimmed(whole) : whole;
    if (slot.joins) {
      owner.joined ??= new Map();
      if (!again) owner.joined.set(slot, []);
      owner.joined.get(slot)!.push(text);
    } else if (!again) {
      sink.settleText(id, owner.row, text, from, to);
    } else if (field.invalid !== 'ignore' && !field.location.redefines) {
      sink.fault(owner.entry, id, 'repeated-element', from, to, text, field.invalid === 'warn' ? 'warning' : 'error');
    }
  }
}
