// Fills a record's cells from a JSON object.
import type { Layout, RecordType } from '../../contract/model.ts';
import { type Code, js, nothing, run } from '../../expression/code.ts';
import { suggestion } from '../../finding/nearest.ts';
import { Alike, isWide } from '../alike.ts';
import { ABSENT, EMPTY } from '../batch.ts';
import { type FieldEntry, needsPlace } from '../fields.ts';
import { quoted } from '../judge/wording.ts';
import { inParts } from './encoder.ts';
import type { GivenCells } from './given-cells.ts';
import { ASCII, FOREIGN, FROM, type JsonObject, KIND, NULL, TO, VALUE_ENTRY } from './json-object.ts';

/** Takes the values that lie past `after`, and gives how many. `start` is the place of a field that is absent. */
type Fill = (view: DataView, row: number, start: number, after: number) => number;

const NOWHERE = 2 ** 30;

/** The text between a string's quotes, or undefined if an escape in it is not JSON's or not a whole character. */
function unescaped(text: string): string | undefined {
  try {
    const value: string = JSON.parse(`"${text}"`);
    return value.isWellFormed() ? value : undefined;
  } catch {
    return undefined;
  }
}

export class RowFields {
  private readonly layout: Layout;
  private readonly cells: GivenCells;
  private readonly object: JsonObject;
  private readonly fills: Fill[] = [];

  constructor(layout: Layout, cells: GivenCells, object: JsonObject) {
    this.layout = layout;
    this.cells = cells;
    this.object = object;
  }

  /** From the object that was read from `start`. */
  fill(type: number, row: number, start: number, view: DataView): void {
    const { object } = this;
    const taken = this.fillOf(type)(view, row, start, start);
    if (taken < object.fieldCount || object.strays.length > 0) this.refuseStrays(type, row, start, view);
  }

  /** Every field is absent. */
  make(type: number, row: number, start: number, view: DataView): void {
    this.fillOf(type)(view, row, start, NOWHERE);
  }

  /** host: a string that has an escape. */
  unescape(id: number, row: number, from: number, to: number): void {
    const { sink } = this.cells;
    const raw = sink.charset.decode(sink.batch.bytes.subarray(from, to));
    const text = raw && unescaped(raw);
    if (raw === undefined) sink.settle(id, row, from, to);
    else if (text === undefined) sink.refuse(sink.fields.entries[id]!, row, 'bad-text', from, to, raw);
    else sink.settleText(id, row, text, from, to);
  }

  private fillOf(type: number): Fill {
    this.fills[type] ??= this.compile(this.layout.records[type]!);
    return this.fills[type];
  }

  private compile(record: RecordType): Fill {
    const { fields } = this.cells.sink;
    const entries = record.fields.map((field) => ({ id: fields.idOf(field), field, record }));
    const keyOf = ({ field }: FieldEntry): number => this.object.keys.numberOf(field.name!) * VALUE_ENTRY;
    const fill = (shift: Code, steps: Code): Code => js`(view, row, start, after) => {
      const { batch } = ${this.cells.sink}, rows = batch.rows[${record.index}], { states } = rows, b = batch.bytes;
      const values = ${this.object.values}, c = row * ${record.fields.length} + ${shift};
      let taken = 0, from, to, kind;
      ${steps}
      return taken;
    }`;
    if (isWide(record)) {
      const alike = new Alike<Fill>();
      const fills = entries.map((entry) => {
        const also = [this.cells.needed[entry.id], needsPlace(this.layout, record, entry.field)];
        const source = (): Code => fill(js`shift`, this.field(entry, js`${this.cells.readers}[id]`));
        return alike.of(entry, also, source, keyOf(entry));
      });
      return (view, row, start, after) => fills.reduce((taken, each) => taken + each(view, row, start, after), 0);
    }
    const step = (entry: FieldEntry): Code =>
      js`{ const id = ${entry.id}, own = ${keyOf(entry)}; ${this.field(entry, js`${this.cells.readers[entry.id]}`)} }`;
    const parts = inParts(entries).map((some) => run<Fill>(js`return ${fill(js`0`, js`${some.map(step)}`)};`));
    return run(
      js`return (view, row, start, after) => 0 ${parts.map((part) => js`+ ${part}(view, row, start, after)`)};`,
    );
  }

  /** Its key's entries in `values` start at `own`. */
  private field(entry: FieldEntry, reader: Code): Code {
    const { cells } = this;
    const { record, field } = entry;
    const place = (from: Code, to: Code): Code =>
      needsPlace(this.layout, record, field)
        ? js`rows.places[2 * c + ${2 * field.cell}] = ${from}; rows.places[2 * c + ${2 * field.cell + 1}] = ${to};`
        : nothing;
    const empty = cells.leaveOutCode(entry, js`start`, EMPTY);
    const value = js`kind = values[own + ${KIND}];
      if (kind === ${ASCII} && to > from) ${reader}(b, view, from, to, row);
      else if (kind === ${NULL}) { ${empty} }
      else if (to === from) ${cells}.settleEmpty(id, row, start);
      else if (kind === ${FOREIGN}) ${cells.sink}.settle(id, row, from, to);
      else ${this}.unescape(id, row, from, to);`;
    return js`if ((from = values[own + ${FROM}]) > after) {
        to = values[own + ${TO}]; taken++; ${place(js`from`, js`to`)} ${field.value ? empty : value}
      } else { ${place(js`start`, js`start`)} ${cells.leaveOutCode(entry, js`start`, ABSENT)} }`;
  }

  /** Keys that the record lacks, or that come twice. */
  private refuseStrays(type: number, row: number, start: number, view: DataView): void {
    const { object } = this;
    const { sink } = this.cells;
    const { bytes, rows } = sink.batch;
    const record = this.layout.records[type]!;
    const names = record.fields.map(({ name }) => name!);
    const others = object.keys.names.flatMap((name, key) =>
      names.includes(name) || name.startsWith('_') || object.placeOf(key, start) < 0 ? [] : object.placeOf(key, start),
    );
    for (const from of [...object.strays, ...others].sort((a, b) => a - b)) {
      const to = object.string(bytes, view, from);
      const key = bytes.toString('utf8', from, to);
      const [code, message] = names.includes(key)
        ? (['repeated-column', `The key ${quoted(key)} comes twice`] as const)
        : (['unknown-column', `${record.name} has no field ${quoted(key)}${suggestion(key, names)}`] as const);
      sink.fault(rows[type]!.records[row]!, -1, code, from, to, message);
    }
  }
}
