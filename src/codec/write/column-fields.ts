// Fills records' cells from a query's columns, one field at a time, with no string or object for a usual value.
import type { Field, RecordType } from '../../contract/model.ts';
import { type Code, js, nothing, run } from '../../expression/code.ts';
import { isNumeric, valueText } from '../../expression/value.ts';
import { Alike, isWide } from '../alike.ts';
import { ABSENT, EMPTY, HEAP, type PageColumn, VALUE } from '../batch.ts';
import type { FieldEntry } from '../fields.ts';
import { MARGIN, sharedBytes } from '../memory.ts';
import { isXmlCharacter } from '../xml/characters.ts';
import type { GivenCells } from './given-cells.ts';

/** Where a field's value is: in a column, among the file's `constants`, or given as text. A null is left out. */
export type Inlet = { readonly cell: number } & (
  | { readonly column: number }
  | { readonly constant: string }
  | { readonly text: string }
);

/** Some rows of a query. The one in hand lies in `columns` at `places[at]`, and the next at `places[at + 1]`. */
export interface RowsInHand {
  readonly columns: readonly PageColumn[];
  readonly places: Int32Array;
  readonly at: number;
}

/** Fills `count` of the batch's rows, from `row` on. */
export type Fill = (row: number, count: number, from: RowsInHand) => void;

/** The code before a field's loop over the rows, and inside it. */
interface Loop {
  readonly opening: Code;
  readonly each: Code;
}

/** What `copy` found in a text. */
const [ASCII, FOREIGN, CONTROL] = [0, 1, 2];
const BLANKS = 0x20202020;
const HIGH_BITS = 0x80808080 | 0;

export function textAt({ states, numbers, spans, text, type }: PageColumn, at: number): string {
  if (states[at] === VALUE) return valueText(type.kind === 'flag' ? numbers[at] === 1 : numbers[at]!, type);
  return Buffer.from(text.buffer, text.byteOffset).toString('utf8', spans[2 * at], spans[2 * at + 1]);
}

/** A test that leaves a number in `v`, if it is sound as it stands. `factor` is NaN where none can be. */
function numberTest({ type, codes, pattern, spelling }: Field): { factor: Code; test: Code } {
  if (type.kind === 'text' || pattern !== undefined) return { factor: js`NaN`, test: js`false` };
  const listed = codes ? js`&& ${new Set(codes.map(Number))}.has(v)` : nothing;
  const limit = isNumeric(type) ? Math.min(10 ** type.precision, Number.MAX_SAFE_INTEGER) : Number.POSITIVE_INFINITY;
  const least = isNumeric(type) && spelling.sign === 'none' ? -1 : -limit;
  const powers = Array.from({ length: type.scale + 1 }, (_, scale) => 10 ** (type.scale - scale));
  return {
    factor: isNumeric(type) ? js`${powers}[column.type.scale] ?? NaN` : js`column.type.kind === ${type.kind} ? 1 : NaN`,
    test: js`(v = values[at] * factor) < ${limit} && v > ${least} ${listed}`,
  };
}

/** The members marked `host` are for its compiled code. */
export class ColumnFields {
  /** Values for the whole file, in their plain form. */
  constants: Readonly<Record<string, string>> = {};
  /** host: a view of the batch's bytes. */
  view: DataView = new DataView(new ArrayBuffer(0));
  private readonly cells: GivenCells;
  private readonly mendsXml: boolean;

  constructor(cells: GivenCells, mendsXml: boolean) {
    this.cells = cells;
    this.mendsXml = mendsXml;
  }

  /** Makes room for more of the batch's bytes. */
  reserve(length: number): void {
    const { batch } = this.cells.sink;
    if (batch.used + length + MARGIN > batch.bytes.length)
      batch.bytes = sharedBytes(2 * (batch.used + length + MARGIN), batch.bytes);
    this.view = new DataView(batch.bytes.buffer);
  }

  /** host: appends a text to the batch's bytes, with a line end after it so that a number ends, and says what it holds. */
  copy(text: DataView, from: number, length: number): number {
    const { batch } = this.cells.sink;
    const { used } = batch;
    if (used + length + MARGIN > batch.bytes.length) this.reserve(length);
    const { view } = this;
    let high = 0;
    let low = 0;
    for (let done = 0; done < length; done += 4) {
      const own = length - done < 4 ? (1 << (8 * (length - done))) - 1 : -1;
      const word = (text.getInt32(from + done, true) & own) | (BLANKS & ~own);
      view.setInt32(used + done, word, true);
      high |= word;
      low |= (word - BLANKS) & ~word;
    }
    view.setUint8(used + length, 10);
    batch.used = used + length + 1;
    return low & HIGH_BITS ? CONTROL : high & HIGH_BITS ? FOREIGN : ASCII;
  }

  /** host: whether the foreign text from `from` up to `to` may need mending. U+FFFE and U+FFFF end so. */
  isDoubtful(from: number, to: number): boolean {
    const { bytes } = this.cells.sink.batch;
    for (let at = from; this.mendsXml && at < to; at++) if (bytes[at] === 0xef && bytes[at + 1] === 0xbf) return true;
    return false;
  }

  /** host: the exact path. */
  settle(id: number, row: number, text: string): void {
    if (text === '') this.cells.settleEmpty(id, row, 0);
    else this.cells.sink.settleText(id, row, this.mendsXml ? this.mended(id, row, text) : text, 0, 0);
  }

  compile(record: RecordType, inlets: readonly Inlet[]): Fill {
    const { sink, needed } = this.cells;
    const alike = new Alike<Fill>();
    const loops = record.fields.map((field) => {
      const entry = { id: sink.fields.idOf(field), field, record };
      const inlet = inlets.find(({ cell }) => cell === field.cell);
      const source = (): Code => {
        const { opening, each } = this.field(entry, inlet);
        return js`(first, count, from) => {
          const { batch } = ${sink}, { states, numbers } = batch.rows[${record.index}]; ${opening}
          for (let i = 0; i < count; i++) { const row = first + i, c = row * ${record.fields.length} + shift; ${each} }
        }`;
      };
      const column = inlet && 'column' in inlet ? inlet.column : undefined;
      return alike.of(entry, [needed[entry.id], column === undefined ? inlet : 'column'], source, column);
    });
    return run(js`return (row, count, from) => { ${loops.map((loop) => js`${loop}(row, count, from);`)} };`);
  }

  /** Its column is `own`. */
  private field(entry: FieldEntry, inlet: Inlet | undefined): Loop {
    const { sink, readers } = this.cells;
    const absent = this.cells.leaveOutCode(entry, js`0`, ABSENT);
    if (!inlet) return { opening: nothing, each: absent };
    if (!('column' in inlet))
      return this.constant(entry, 'text' in inlet ? js`${inlet.text}` : js`${this}.constants[${inlet.constant}]`);
    const { factor, test } = numberTest(entry.field);
    const opening = js`const { places, at: start } = from, column = from.columns[own];
      const { states: given, numbers: values, spans, text } = column, factor = ${factor};`;
    const reader = isWide(entry.record) ? js`${readers}[id]` : js`${readers[entry.id]}`;
    const each = js`const at = places[start + i], state = given[at]; let v = 0;
      if (state === ${VALUE} && ${test}) { numbers[c + ${entry.field.cell}] = v; continue; }
      if (state === ${EMPTY}) { ${absent} continue; }
      const length = state === ${HEAP} ? spans[2 * at + 1] - spans[2 * at] : 0, p = batch.used;
      const kind = length > 0 ? ${this}.copy(text, spans[2 * at], length) : ${CONTROL};
      if (kind === ${ASCII}) ${reader}(batch.bytes, ${this}.view, p, p + length, row);
      else if (kind === ${FOREIGN} && !${this}.isDoubtful(p, p + length)) ${sink}.settle(id, row, p, p + length);
      else ${this}.settle(id, row, ${textAt}(column, at));`;
    return { opening, each };
  }

  /** Once a row has taken the value with no finding, the others have a copy of its cell. */
  private constant({ field, record }: FieldEntry, text: Code): Loop {
    const opening = js`const { spans } = batch.rows[${record.index}], { faultCount } = batch;`;
    const each = js`const cell = c + ${field.cell}, before = cell - ${record.fields.length};
      if (i === 0 || batch.faultCount !== faultCount) { ${this}.settle(id, row, ${text}); continue; }
      states[cell] = states[before]; spans[2 * cell] = spans[2 * before]; spans[2 * cell + 1] = spans[2 * before + 1];`;
    return { opening, each };
  }

  private mended(id: number, row: number, text: string): string {
    const { sink } = this.cells;
    const { field, record } = sink.fields.entries[id]!;
    const sound = text.replace(/[^ -\ud7ff]/gu, (found) => (isXmlCharacter(found.codePointAt(0)!) ? found : '\ufffd'));
    const message = `${field.name} holds a character that XML forbids, which is sent as U+FFFD`;
    if (sound !== text)
      sink.fault(sink.batch.rows[record.index]!.records[row]!, -1, 'substituted', 0, 0, message, 'warning');
    return sound;
  }
}
