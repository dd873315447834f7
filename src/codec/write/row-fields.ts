import type { DelimitedFraming, Field, Layout } from '../../contract/model.ts';
import { isNeeded } from '../../contract/uses.ts';
import { suggestion } from '../../finding/nearest.ts';
import { ABSENT, EMPTY } from '../batch.ts';
import type { Dialect } from '../dialect.ts';
import { needsPlace } from '../fields.ts';
import { quoted } from '../judge/wording.ts';
import { RecordCode } from '../record-code.ts';
import type { Sink } from '../sink.ts';
import { type SpanReader, spanReaders } from '../span-readers.ts';
import { ASCII, FOREIGN, type JsonObject, NULL, unescaped } from './json-object.ts';
import { leaveOut } from './made-records.ts';

interface Slot {
  readonly id: number;
  readonly field: Field;
  readonly key: Buffer;
  /** Whether the row itself must give a value. */
  readonly needed: boolean;
  readonly placed: boolean;
}

export function spells(b: Buffer, from: number, to: number, word: Buffer): boolean {
  if (to - from !== word.length) return false;
  for (let i = 0; i < word.length; i++) if (b[from + i] !== word[i]) return false;
  return true;
}

/** Fills a record's cells from a JSON object. */
export class RowFields {
  private readonly layout: Layout;
  private readonly sink: Sink;
  private readonly readers: readonly SpanReader[];
  private readonly slots: readonly (readonly Slot[])[];
  /** By field: the row of the whole input in which it was last given, and in which it last had a value. */
  private readonly given: Float64Array;
  private readonly valued: Float64Array;
  private serial = 0;

  constructor(layout: Layout, dialect: Dialect, sink: Sink) {
    this.layout = layout;
    this.sink = sink;
    this.readers = spanReaders(new RecordCode(layout, dialect, sink, true));
    this.slots = layout.records.map((record) =>
      record.fields.map((field) => ({
        id: sink.fields.idOf(field),
        field,
        key: Buffer.from(field.name!),
        needed: isNeeded(record, field),
        placed: needsPlace(layout, record, field),
      })),
    );
    this.given = new Float64Array(sink.fields.entries.length);
    this.valued = new Float64Array(sink.fields.entries.length);
  }

  private value({ id, field }: Slot, row: number, object: JsonObject, pair: number, view: DataView): boolean {
    const { sink } = this;
    const from = object.valueFrom(pair);
    const to = object.valueTo(pair);
    const kind = object.valueKind(pair);
    if (from === to && field.type.kind === 'text' && (this.layout.framing as DelimitedFraming).quotedEmpty === 'text')
      sink.settleValue(id, row, '', from, to, '');
    else if (kind === NULL || from === to) return false;
    else if (kind === ASCII) this.readers[id]!(sink.batch.bytes, view, from, to, row);
    else {
      const raw = kind === FOREIGN ? undefined : sink.charset.decode(sink.batch.bytes.subarray(from, to));
      const text = raw && unescaped(raw);
      if (raw === undefined) sink.settle(id, row, from, to);
      else if (text === undefined) sink.refuse(sink.fields.entries[id]!, row, 'bad-text', from, to, raw);
      else sink.settleText(id, row, text, from, to);
    }
    return true;
  }

  /** With no object, every field is absent. */
  fill(type: number, row: number, start: number, view: DataView, object?: JsonObject): void {
    const { sink, given, valued } = this;
    const { bytes: b, rows: tables } = sink.batch;
    const rows = tables[type]!;
    const slots = this.slots[type]!;
    const serial = ++this.serial;
    let next = 0;
    for (let pair = 0; object && pair < object.count; pair++) {
      const from = object.keyFrom(pair);
      const to = object.keyTo(pair);
      if (b[from] === 95) continue;
      if (next >= slots.length || !spells(b, from, to, slots[next]!.key))
        next = slots.findIndex(({ key }) => spells(b, from, to, key));
      const slot = slots[next++];
      if (!slot || given[slot.id] === serial) {
        const key = b.toString('utf8', from, to);
        const unknown = `${this.layout.records[type]!.name} has no field ${quoted(key)}${suggestion(
          key,
          slots.map(({ field }) => field.name!),
        )}`;
        sink.fault(
          rows.records[row]!,
          -1,
          slot ? 'repeated-column' : 'unknown-column',
          from,
          to,
          slot ? `The key ${quoted(key)} comes twice` : unknown,
        );
        continue;
      }
      given[slot.id] = serial;
      if (slot.placed)
        rows.places.set([object.valueFrom(pair), object.valueTo(pair)], 2 * (row * rows.width + slot.field.cell));
      if (!slot.field.value && this.value(slot, row, object, pair, view)) valued[slot.id] = serial;
    }
    for (const { id, field, needed, placed } of slots) {
      if (valued[id] === serial) continue;
      if (placed && given[id] !== serial) rows.places.set([start, start], 2 * (row * rows.width + field.cell));
      leaveOut(sink, id, row, start, needed, given[id] === serial ? EMPTY : ABSENT);
    }
  }
}
