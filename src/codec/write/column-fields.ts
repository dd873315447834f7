// Fills a record's cells from a row of a query's columns, with no string or object for a usual value.
import type { DelimitedFraming, Field, Layout, RecordType } from '../../contract/model.ts';
import { isNeeded } from '../../contract/uses.ts';
import { type Code, js, nothing, run } from '../../expression/code.ts';
import { isNumeric, valueText } from '../../expression/value.ts';
import { ABSENT, EMPTY, HEAP, type PageColumn, VALUE } from '../batch.ts';
import type { Dialect } from '../dialect.ts';
import { MARGIN, sharedBytes } from '../memory.ts';
import { RecordCode } from '../record-code.ts';
import { rowCode } from '../registers.ts';
import type { Sink } from '../sink.ts';
import { type SpanReader, spanReaders } from '../span-readers.ts';
import { isXmlCharacter } from '../xml/characters.ts';
import { leaveOut } from './made-records.ts';

/** Where a field's value is: in a column, or among the file's `constants`. A null is left out. */
export type Inlet = { readonly cell: number } & ({ readonly column: number } | { readonly constant: string });

/** Fills the batch's row `row` from the row `at` of some columns. */
export type Fill = (row: number, columns: readonly PageColumn[], at: number) => void;

const POWERS = Array.from({ length: 16 }, (_, digits) => 10 ** digits);

export function textAt({ states, numbers, spans, bytes, type }: PageColumn, at: number): string {
  if (states[at] === VALUE) return valueText(type.kind === 'flag' ? numbers[at] === 1 : numbers[at]!, type);
  return Buffer.from(bytes.buffer, bytes.byteOffset).toString('utf8', spans[2 * at], spans[2 * at + 1]);
}

/** A test that leaves a number in `v`, if it is sound as it stands. */
function numberTest({ type, codes, pattern, spelling }: Field): Code {
  if (type.kind === 'text' || pattern !== undefined) return js`false`;
  const listed = codes ? js`&& ${new Set(codes.map(Number))}.has(v)` : nothing;
  if (!isNumeric(type)) return js`(v = column.numbers[at], column.type.kind === ${type.kind}) ${listed}`;
  const limit = Math.min(10 ** type.precision, Number.MAX_SAFE_INTEGER);
  return js`(v = column.numbers[at] * ${POWERS}[${type.scale} - column.type.scale]) < ${limit}
    && v > ${spelling.sign === 'none' ? -1 : -limit} ${listed}`;
}

/** The members marked `host` are for its compiled code. */
export class ColumnFields {
  /** Values for the whole file, in their plain form. */
  constants: Readonly<Record<string, string>> = {};
  /** host: a view of the batch's bytes. */
  view: DataView = new DataView(new ArrayBuffer(0));
  private readonly layout: Layout;
  private readonly sink: Sink;
  private readonly readers: readonly SpanReader[];
  private readonly mendsXml: boolean;

  constructor(layout: Layout, dialect: Dialect, sink: Sink, mendsXml: boolean) {
    this.layout = layout;
    this.sink = sink;
    this.readers = spanReaders(new RecordCode(layout, dialect, sink, true));
    this.mendsXml = mendsXml;
  }

  /** host: makes room for more of the batch's bytes, and gives them. */
  reserve(length: number): Buffer {
    const { batch } = this.sink;
    if (batch.used + length + MARGIN > batch.bytes.length)
      batch.bytes = sharedBytes(2 * (batch.used + length + MARGIN), batch.bytes);
    this.view = new DataView(batch.bytes.buffer);
    return batch.bytes;
  }

  private mended(id: number, row: number, text: string): string {
    const { field, record } = this.sink.fields.entries[id]!;
    const sound = text.replace(/[^ -\ud7ff]/gu, (found) => (isXmlCharacter(found.codePointAt(0)!) ? found : '\ufffd'));
    const message = `${field.name} holds a character that XML forbids, which is sent as U+FFFD`;
    if (sound !== text)
      this.sink.fault(this.sink.batch.rows[record.index]!.records[row]!, -1, 'substituted', 0, 0, message, 'warning');
    return sound;
  }

  /** host: the exact path. */
  settle(id: number, row: number, text: string): void {
    const { sink } = this;
    const { field, record } = sink.fields.entries[id]!;
    if (text !== '') sink.settleText(id, row, this.mendsXml ? this.mended(id, row, text) : text, 0, 0);
    else if (field.type.kind === 'text' && (this.layout.framing as DelimitedFraming).quotedEmpty === 'text')
      sink.settleValue(id, row, '', 0, 0, '');
    else leaveOut(sink, id, row, 0, isNeeded(record, field), EMPTY);
  }

  private field(record: RecordType, field: Field, inlet: Inlet | undefined): Code {
    const { sink } = this;
    const id = sink.fields.idOf(field);
    const needed = isNeeded(record, field);
    const absent =
      needed || field.constants
        ? js`${leaveOut}(${sink}, ${id}, row, 0, ${needed}, ${ABSENT});`
        : js`states[c + ${field.cell}] = ${ABSENT};`;
    if (!inlet) return absent;
    if ('constant' in inlet) return js`${this}.settle(${id}, row, ${this}.constants[${inlet.constant}]);`;
    // Only printable ASCII may go to a span reader. The byte after it ends a number.
    return js`column = columns[${inlet.column}]; state = column.states[at];
      done: {
        if (state === ${EMPTY}) { ${absent} break done; }
        if (state === ${VALUE} && ${numberTest(field)}) { numbers[c + ${field.cell}] = v; break done; }
        if (state === ${HEAP}) {
          const { bytes } = column, from = batch.used, end = column.spans[2 * at + 1];
          let next = column.spans[2 * at], to = from, b = batch.bytes;
          if (to + end - next + ${MARGIN} > b.length) b = ${this}.reserve(end - next);
          while (next < end && (v = bytes[next]) >= 32 && v < 127) { b[to++] = v; next++; }
          if (next === end && to > from) {
            b[to] = 10; batch.used = to + 1;
            ${this.readers[id]}(b, ${this}.view, from, to, row);
            break done;
          }
        }
        ${this}.settle(${id}, row, ${textAt}(column, at));
      }`;
  }

  compile(record: RecordType, inlets: readonly Inlet[]): Fill {
    const inletOf = (field: Field): Inlet | undefined => inlets.find(({ cell }) => cell === field.cell);
    return run(js`return (row, columns, at) => {
      const { batch } = ${this.sink}; ${rowCode(record, true)} let column, v = 0;
      ${record.fields.map((field) => this.field(record, field, inletOf(field)))}
    };`);
  }
}
