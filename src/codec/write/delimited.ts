import type { DelimitedFraming, Field, Layout, RecordType } from '../../contract/model.ts';
import { type Code, js, nothing, run } from '../../expression/code.ts';
import { decimalMarkOf } from '../dialect.ts';
import { locatedFields } from '../fields.ts';
import { type Encoder, hasValue, LineCode, type LineProgram, putValue } from './encoder.ts';
import type { Output } from './output.ts';

/** The exact path for delimited cells. Values are written as they are: one that starts with = is no formula to a partner. */
class DelimitedCells {
  /** Whether the record in hand has a cell yet. */
  begun = false;
  readonly separator: Buffer;
  private readonly output: Output;
  private readonly framing: DelimitedFraming;
  private readonly lineEnd: string;

  constructor(framing: DelimitedFraming, output: Output) {
    this.framing = framing;
    this.output = output;
    this.separator = output.charset.encode(framing.separator)!;
    this.lineEnd = (framing.terminator ?? '') + { lf: '\n', crlf: '\r\n', none: '' }[framing.lineEnd];
  }

  ending(): Buffer {
    return this.output.charset.encode(this.lineEnd)!;
  }

  /** Undefined if the text needs quotes and the layout has none. */
  quoted(text: string, trimmed: boolean): string | undefined {
    const { separator, quote, terminator, quotedEmpty } = this.framing;
    const breaks = /[\r\n]/.test(text) || (text + separator).indexOf(separator) < text.length;
    if (quote === null) return breaks ? undefined : text;
    const needed =
      breaks ||
      text.includes(quote) ||
      (terminator && text.includes(terminator)) ||
      (trimmed && /^[ \t]|[ \t]$/.test(text)) ||
      (text === '' && quotedEmpty === 'text');
    return needed || text.startsWith('\uFEFF') ? quote + text.replaceAll(quote, quote + quote) + quote : text;
  }

  private rest(text: string): string | undefined {
    const { continuation, separator } = this.framing;
    if (text.includes('\r') || (continuation === undefined && text.includes('\n'))) return undefined;
    return text.replaceAll('\n', () => `${this.lineEnd}${continuation}${separator}`);
  }

  write(id: number, row: number, at: number): number {
    const { output } = this;
    const { field } = output.fields.entries[id]!;
    const text = output.textOf(id, row);
    if (text === null) return at;
    const cell =
      (field.location.rest ? this.rest(text) : this.quoted(text, true)) ??
      output.refuse(id, row, 'unwritable', 'it holds the separator or a line end, and cannot be quoted');
    const bytes = cell === null ? null : output.encoded(id, row, cell);
    return bytes ? output.put(at, bytes) : at;
  }

  /** A row of nothing but separators would be skipped by its reader. */
  close(type: number, row: number, start: number, end: number, name: string): number {
    const { output, separator } = this;
    for (let at = start; at < end; at++)
      if (output.bytes[at] !== separator[(at - start) % separator.length]) return end;
    if (start === end && this.framing.header && this.framing.quote)
      return output.put(end, Buffer.from(this.framing.quote.repeat(2)));
    output.report(
      type,
      row,
      'unwritable',
      'A row with no value at all would be read as an empty line',
      undefined,
      name,
    );
    return end;
  }
}

export function delimitedEncoder(layout: Layout, output: Output): Encoder {
  const framing = layout.framing as DelimitedFraming;
  const cells = new DelimitedCells(framing, output);
  const code = new LineCode(layout, output);
  const marks = `${framing.separator}${framing.quote ?? ''}${framing.terminator ?? ''}`;
  const inUtf8 = output.fileCharset.family === 'utf-8';
  const plain = Uint8Array.from({ length: 256 }, (_, byte) =>
    byte < 32 || (byte > 126 && !inUtf8) || byte === 0xef || Buffer.from(marks).includes(byte) ? 0 : byte,
  );

  function value(field: Field): Code {
    const exact = js`o = ${cells}.write(${output.fields.idOf(field)}, row, o); out = ${output}.bytes;`;
    if (field.cell < 0 || field.means.length || field.constants) return exact;
    const spelt = `${field.spelling.format}${decimalMarkOf(output.dialect.habits)}+-:`;
    const clashes = [...marks].some((mark) => /\w/.test(mark) || spelt.includes(mark));
    if (field.type.kind !== 'text')
      return js`if (${hasValue(field)}) ${clashes ? js`{ ${exact} }` : putValue(output, field, undefined, nothing, exact)}`;
    return js`if (${hasValue(field)}) {
      size = ${output}.copyText(rows, c + ${field.cell}, o, ${plain}); out = ${output}.bytes;
      if (size > 0 && out[o] !== 32 && out[o + size - 1] !== 32) o += size; else { ${exact} }
    }`;
  }

  function cell(record: RecordType, field: Field): Code {
    const overlays = locatedFields(record.items).filter(
      (other) => field.name && other.location.redefines === field.name,
    );
    const instead = overlays.map(
      (overlay) => js`if (${hasValue(overlay)} && !(${hasValue(field)})) { ${value(overlay)} } else`,
    );
    return code.guarded(
      field,
      js`if (${cells}.begun) o = ${output}.put(o, ${cells.separator}); ${cells}.begun = true; out = ${output}.reserve(o); ${instead} { ${value(field)} }`,
    );
  }

  const body = (record: RecordType): Code =>
    js`${record.items.map((item) => (item.item === 'repeat' ? code.repeat(record, item) : item.value || item.location.redefines ? nothing : cell(record, item)))}`;
  const frame = (write: Code): Code => js`const start = o; ${cells}.begun = false;
    ${write}
    o = ${output}.put(${cells}.close(type, row, start, o, ${layout.records.map(({ name }) => name)}[type]), ${cells.ending()});`;
  const { reset, encode } = run<LineProgram>(code.program(body, frame));

  function start(): void {
    reset();
    if (!framing.header) return;
    const names = locatedFields(layout.records[0]!.items).flatMap(({ location }) =>
      location.redefines ? [] : [cells.quoted(location.columns[0]!, true)],
    );
    output.length = output.put(
      0,
      Buffer.concat([output.charset.encode(names.join(framing.separator)) ?? Buffer.alloc(0), cells.ending()]),
    );
  }
  return { start, encode, finish: () => {} };
}
