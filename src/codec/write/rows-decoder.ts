import { siblingGroup } from '../../contract/groups.ts';
import type { Layout } from '../../contract/model.ts';
import { either, suggestion } from '../../finding/nearest.ts';
import type { Batch } from '../batch.ts';
import { type Decoder, MAX_BATCH_RECORDS } from '../decoder.ts';
import { isIdle } from '../fixed/bytes.ts';
import { quoted } from '../judge/wording.ts';
import { tooLong } from '../limits.ts';
import type { Sink } from '../sink.ts';
import { PARENT_KEY, RECORD_KEY } from './json-keys.ts';
import { FROM, JsonObject, TO, VALUE_ENTRY } from './json-object.ts';
import { RecordRun } from './record-run.ts';
import { RowFields } from './row-fields.ts';

/** JSONL rows as a framing. It also puts in the records that the structure needs and the layout can work out. */
export class RowsDecoder implements Decoder {
  private readonly layout: Layout;
  private readonly run: RecordRun;
  private readonly sink: Sink;
  private readonly object: JsonObject;
  private readonly fields: RowFields;
  private view!: DataView;

  constructor(target: Layout) {
    this.run = new RecordRun(target);
    this.layout = this.run.layout;
    this.sink = this.run.cells.sink;
    this.object = new JsonObject(this.layout);
    this.fields = new RowFields(this.layout, this.run.cells, this.object);
  }

  reset(): void {
    this.run.restart();
  }

  decode(batch: Batch, end: number, stop: number, final: boolean): boolean {
    const { sink, object, layout } = this;
    const b = batch.bytes;
    this.view = new DataView(b.buffer);
    sink.batch = batch;
    object.forget();
    b[end] = 10;
    for (; batch.used < end; batch.lines++) {
      const s = batch.used;
      const read = object.read(b, this.view, s);
      const e = read < 0 ? b.indexOf(10, s) : read;
      if (e - s > layout.limits.recordBytes) return sink.halt('too-long', s, batch.lines, tooLong('This row', layout));
      if (e === end && !final) return false;
      if (read < 0 && !isIdle(b, s, e, 32, 9))
        return sink.halt('malformed', s, batch.lines, `This is not a row: ${object.fault}`, object.faultAt, e);
      if (read >= 0 && this.row(s, e, s >= stop || batch.count >= MAX_BATCH_RECORDS)) return true;
      batch.used = Math.min(e + 1, end);
    }
    if (final) this.lead(-1, end);
    return final;
  }

  /** Takes the object in hand. Gives true if the batch ends before it, which it may if it is `full`. */
  private row(s: number, e: number, full: boolean): boolean {
    const { run, object, layout, view } = this;
    const { lines } = this.sink.batch;
    const named = object.type;
    const parent = run.placed ? object.typeUnder(PARENT_KEY, view, s) : -1;
    const type = named === -1 && layout.records.length === 1 ? 0 : named;
    if (type < 0 || parent < -1)
      return this.refuseType(type === -1 ? undefined : type < 0 ? RECORD_KEY : PARENT_KEY, s, e);
    if (full && run.cuts[type]) return true;
    this.lead(type, s);
    let position = run.placed ? this.placeOf(type, parent) : run.automaton.next(run.position, type);
    if (position < 0) {
      const { name, repeatOf } = layout.records[type]!;
      const orphan = `This ${name} row does not follow the record that holds it`;
      if (run.placed || repeatOf !== undefined) return this.sink.halt('misplaced-record', s, lines, orphan, s, e);
      run.position = run.automaton.missing(run.position, type)?.at(-1) ?? run.position;
      position = run.automaton.next(run.position, type);
    }
    const row = run.add(type, position, s, e, lines);
    this.fields.fill(type, row, s, view);
    run.countLines(type, row);
    return false;
  }

  /** `key` is the one that names no type, if the row has it. */
  private refuseType(key: number | undefined, s: number, e: number): true {
    const { sink, object } = this;
    const { bytes, lines } = sink.batch;
    const names = this.layout.records.map(({ name }) => name);
    if (key === undefined) return sink.halt('unknown-record', s, lines, `This row needs "_record": ${either(names)}`);
    const from = object.values[key * VALUE_ENTRY + FROM]!;
    const name = bytes.toString('utf8', from, object.values[key * VALUE_ENTRY + TO]);
    const message = `This is not a row: ${quoted(name)} is no record type${suggestion(name, names)}`;
    return sink.halt('unknown-record', s, lines, message, from, e);
  }

  private lead(type: number, at: number): void {
    const { run } = this;
    const positions = run.toMake(type);
    for (let i = 0; i < positions.length; i++) {
      const made = run.typeAt(positions[i]!);
      this.fields.make(made, run.add(made, positions[i]!, at, at, this.sink.batch.lines), at, this.view);
    }
  }

  /** The position of an XML record, which stands at the top if it can and names no parent. */
  private placeOf(type: number, parent: number): number {
    const { run } = this;
    const { structure } = this.layout;
    const isOwn = (position: number): boolean => run.typeAt(position) === type;
    if (parent < 0) return structure.first.find(isOwn) ?? run.automaton.next(run.position, type);
    const isUnder = (position: number): boolean =>
      structure.positions.some(
        ({ record, head, group }) => record === parent && head && group === siblingGroup(structure, position),
      );
    return run.automaton.after(run.position).find((position) => isOwn(position) && isUnder(position)) ?? -1;
  }
}
