import { siblingGroup } from '../../contract/groups.ts';
import type { Layout } from '../../contract/model.ts';
import { either, suggestion } from '../../finding/nearest.ts';
import { Automaton, BEGINNING } from '../automaton.ts';
import { type Batch, DETAIL, END, ENTRY } from '../batch.ts';
import { cutsByType, type Decoder, MAX_BATCH_RECORDS } from '../decoder.ts';
import type { Dialect } from '../dialect.ts';
import { isIdle } from '../fixed/bytes.ts';
import { quoted } from '../judge/wording.ts';
import { tooLong } from '../limits.ts';
import { Sink } from '../sink.ts';
import { JsonObject, NULL } from './json-object.ts';
import { continuations, madeBefore } from './made-records.ts';
import { plainLayout } from './plain-layout.ts';
import { RowFields, spells } from './row-fields.ts';

const RECORD_KEY = Buffer.from('_record');
const PARENT_KEY = Buffer.from('_in');

/** JSONL rows as a framing. It also puts in the records that the structure needs and the layout can work out. */
export class RowsDecoder implements Decoder {
  private readonly layout: Layout;
  private readonly sink: Sink;
  private readonly fields: RowFields;
  private readonly automaton: Automaton;
  private readonly object = new JsonObject();
  private readonly names: readonly Buffer[];
  private readonly cuts: readonly boolean[];
  /** XML alone can have one type in several places, so there the judge is told the position. */
  private readonly placed: boolean;
  private readonly continues: boolean;
  private position = BEGINNING;
  /** The entry of the last record that is no repeat. */
  private top = 0;

  constructor(target: Layout, dialect: Dialect) {
    const layout = plainLayout(target);
    this.layout = layout;
    this.sink = new Sink(layout, dialect);
    this.fields = new RowFields(layout, dialect, this.sink);
    this.automaton = new Automaton(layout);
    this.names = layout.records.map(({ name }) => Buffer.from(name));
    this.cuts = cutsByType(layout);
    this.placed = target.framing.format === 'xml';
    this.continues = target.framing.format === 'delimited' && target.framing.continuation !== undefined;
  }

  reset(): void {
    this.position = BEGINNING;
  }

  /** The type that a key of the row names: -1 if the row lacks the key, and -2 if there is no such type. */
  private typeUnder(b: Buffer, key: Buffer): number {
    const { object, names } = this;
    for (let pair = 0; pair < object.count; pair++) {
      if (!spells(b, object.keyFrom(pair), object.keyTo(pair), key) || object.valueKind(pair) === NULL) continue;
      for (let type = 0; type < names.length; type++)
        if (spells(b, object.valueFrom(pair), object.valueTo(pair), names[type]!)) return type;
      const name = b.toString('utf8', object.valueFrom(pair), object.valueTo(pair));
      Object.assign(object, {
        faultAt: object.valueFrom(pair),
        fault: `${quoted(name)} is no record type${suggestion(name, names.map(String))}`,
      });
      return -2;
    }
    return -1;
  }

  private add(type: number, position: number, start: number, end: number, view: DataView, object?: JsonObject): void {
    const { sink } = this;
    const { batch } = sink;
    const record = this.layout.records[type]!;
    const rows = batch.rows[type]!;
    if (record.repeatOf === undefined || batch.count === 0) this.top = batch.count;
    const row = sink.add(rows, type, start, end, batch.lines, this.placed ? position : 0);
    batch.index[this.top * ENTRY + END] = end;
    this.fields.fill(type, row, start, view, object);
    if (position >= 0) this.position = position;
    if (this.continues) batch.index[this.top * ENTRY + DETAIL]! += continuations(batch, record, row);
  }

  private lead(type: number, at: number, view: DataView): void {
    for (const position of madeBefore(this.layout, this.automaton, this.position, type))
      this.add(this.layout.structure.positions[position]!.record, position, at, at, view);
  }

  private positionOf(type: number, parent: number): number {
    const { structure } = this.layout;
    const outermost = this.placed
      ? structure.first.find((position) => structure.positions[position]!.record === type)
      : undefined;
    if (parent < 0) return outermost ?? this.automaton.next(this.position, type);
    const under = (position: number): boolean =>
      structure.positions.some(
        ({ record, head, group }) => record === parent && head && group === siblingGroup(structure, position),
      );
    return (
      this.automaton
        .after(this.position)
        .find((position) => structure.positions[position]!.record === type && under(position)) ?? -1
    );
  }

  decode(batch: Batch, end: number, stop: number, final: boolean): boolean {
    const { sink, object, layout } = this;
    const b = batch.bytes;
    const view = new DataView(b.buffer);
    sink.batch = batch;
    b[end] = 10;
    for (; batch.used < end; batch.lines++) {
      const s = batch.used;
      const read = object.read(b, s);
      const e = read < 0 ? b.indexOf(10, s) : read;
      if (e - s > layout.limits.recordBytes) return sink.halt('too-long', s, batch.lines, tooLong('This row', layout));
      if (e === end && !final) return false;
      if (read >= 0 || !isIdle(b, s, e, 32, 9)) {
        const named = read < 0 ? -2 : this.typeUnder(b, RECORD_KEY);
        const parent = this.placed && named > -2 ? this.typeUnder(b, PARENT_KEY) : -1;
        const type = named === -1 && layout.records.length === 1 ? 0 : named;
        if (type === -1)
          return sink.halt(
            'unknown-record',
            s,
            batch.lines,
            `This row needs "_record": ${either(this.names.map(String))}`,
          );
        if (type < 0 || parent < -1)
          return sink.halt(
            read < 0 ? 'malformed' : 'unknown-record',
            s,
            batch.lines,
            `This is not a row: ${object.fault}`,
            object.faultAt,
            e,
          );
        if ((s >= stop || batch.count >= MAX_BATCH_RECORDS) && this.cuts[type]) return true;
        if (this.automaton.next(this.position, type) < 0) this.lead(type, s, view);
        const position = this.positionOf(type, parent);
        if (position < 0 && (this.placed || layout.records[type]!.repeatOf !== undefined)) {
          return sink.halt(
            'misplaced-record',
            s,
            batch.lines,
            `This ${layout.records[type]!.name} row does not follow the record that holds it`,
            s,
            e,
          );
        }
        if (position < 0) this.position = this.automaton.missing(this.position, type)?.at(-1) ?? this.position;
        this.add(type, position < 0 ? this.automaton.next(this.position, type) : position, s, e, view, object);
      }
      batch.used = Math.min(e + 1, end);
    }
    if (final) this.lead(-1, end, view);
    return final;
  }
}
