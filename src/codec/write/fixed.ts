import type { Field, FixedFraming, Layout, LengthPrefix, RecordType, Repeat } from '../../contract/model.ts';
import { type Code, js, nothing, run, variable } from '../../expression/code.ts';
import { byteOf } from '../dialect.ts';
import { type Encoder, hasValue, LineCode, type LineProgram, putValue } from './encoder.ts';
import { FixedFields } from './fixed-fields.ts';
import type { Output } from './output.ts';

class FixedCode {
  private readonly code: LineCode;
  private readonly fields: FixedFields;
  /** Printable ASCII in the file's encoding. */
  private readonly table: Uint8Array;

  constructor(code: LineCode, fields: FixedFields) {
    this.code = code;
    this.fields = fields;
    const encoded = (byte: number): number => code.output.charset.encode(String.fromCharCode(byte))?.[0] ?? 0;
    this.table = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 32 && byte < 127 ? encoded(byte) : 0));
  }

  private value(field: Field): Code {
    const { code, fields, table } = this;
    const { output } = code;
    const { width = Number.POSITIVE_INFINITY, rest } = field.location;
    const exact = js`o = ${fields}.write(${output.fields.idOf(field)}, row, o, ${typeof width === 'number' ? width : code.expression(width)}); out = ${output}.bytes;`;
    if (typeof width !== 'number') return exact;
    const { align, pad, usage } = field.spelling;
    const laid = rest ? nothing : js`if (o + ${width} > ${fields}.blanked) out = ${fields}.blankTo(o + ${width});`;
    const constant =
      field.cell < 0 && !rest && align === 'left' && pad === ' '
        ? output.charset.encode(field.constants?.[0] ?? '')
        : undefined;
    if (constant?.length === (field.constants?.[0] ?? '').length)
      return js`${laid} ${[...constant].map((byte, i) => js`out[o + ${i}] = ${byte};`)} o += ${width};`;

    const empty =
      field.cell < 0 || field.means.length || field.constants || usage !== 'text'
        ? nothing
        : js`if (!(${hasValue(field)})) o += ${rest ? 0 : width}; else`;
    if (field.type.kind !== 'text') {
      const recoded =
        output.charset.family === 'ebcdic'
          ? js`for (let i = o - ${width}; i < o; i++) out[i] = ${table}[out[i]];`
          : nothing;
      return js`${laid} ${empty} ${rest ? js`{ ${exact} }` : putValue(output, field, width, recoded, exact)}`;
    }
    if (empty === nothing || align !== 'left' || pad !== ' ' || field.location.redefines) return js`{ ${exact} }`;
    // A copy that stops part of the way leaves bytes that the exact path then writes over.
    const fits = js`rows.spans[2 * (c + ${field.cell}) + 1] - rows.spans[2 * (c + ${field.cell})] <= ${width}`;
    return js`${laid} ${empty} if (${fits} && (size = ${output}.copyText(rows, c + ${field.cell}, o, ${table})) >= 0) {
        o += ${rest ? js`size` : width}; out = ${output}.bytes; ${rest ? js`${fields}.blanked = Math.max(${fields}.blanked, o);` : nothing}
      } else { ${exact} }`;
  }

  private startOf(start: number | undefined): Code {
    return start === undefined ? js`o` : js`s + ${start} + ${this.fields}.skew - skew`;
  }

  private field(record: RecordType, field: Field): Code {
    const { start, redefines } = field.location;
    const mark = (name?: string): Code =>
      variable(
        js`start`,
        record.fields.findIndex((other) => other.name === name),
      );
    const write = this.code.guarded(field, this.value(field));
    if (redefines) {
      const base = record.fields.find((other) => other.name === redefines)!;
      return js`if (${hasValue(field)} && !(${hasValue(base)})) { const resume = o; o = ${start === undefined ? mark(redefines) : this.startOf(start)}; ${write} o = resume; }`;
    }
    const overlaid = record.fields.some((other) => field.name && other.location.redefines === field.name);
    return js`o = ${this.startOf(start)}; ${overlaid ? js`const ${mark(field.name)} = o;` : nothing} ${write}`;
  }

  private repeat(record: RecordType, repeat: Repeat): Code {
    const { length = 0 } = this.code.layout.records[repeat.record]!;
    const room = repeat.reserved
      ? js`o = first + ${length * repeat.max!} + ${this.fields}.skew - before; out = ${this.fields}.blankTo(o);`
      : nothing;
    return js`{ const first = o = ${this.startOf(repeat.start)}, before = ${this.fields}.skew; ${this.code.repeat(record, repeat)} ${room} }`;
  }

  record(record: RecordType): Code {
    const steps = record.items.map((item) =>
      item.item === 'repeat' ? this.repeat(record, item) : item.value ? nothing : this.field(record, item),
    );
    const end = js`s + ${record.length} + ${this.fields}.skew - skew`;
    const overrun = js`${this.code.output}.report(${record.index}, row, 'overflow', ${`This ${record.name} record is longer than ${record.length} columns`}, undefined, ${record.name});`;
    return js`const s = o, { skew } = ${this.fields};
      ${record.length === undefined ? nothing : js`out = ${this.fields}.blankTo(s + ${record.length});`}
      ${steps}
      ${record.length === undefined ? js`${this.fields}.blankTo(o);` : js`if (o > ${end}) ${overrun} o = ${end};`}`;
  }
}

/** Fills in the prefix that stands before the record from `start` up to `end`. Gives false if its length does not fit. */
function putPrefix(
  output: Output,
  { form, width, size, includesItself }: LengthPrefix,
  start: number,
  end: number,
): boolean {
  const length = end - start + (includesItself ? size : 0);
  if (length >= (form === 'digits' ? 10 : 256) ** width) return false;
  const prefix = output.bytes.subarray(start - size, start).fill(0);
  if (form === 'digits') prefix.set(output.charset.encode(String(length).padStart(width, '0'))!);
  else prefix[form === 'big-endian' ? 'writeUIntBE' : 'writeUIntLE'](length, 0, width);
  return true;
}

export function fixedEncoder(layout: Layout, output: Output): Encoder {
  const { lineEnd, prefix, filler, recordLength = 0 } = layout.framing as FixedFraming;
  const ending = output.charset.encode({ lf: '\n', crlf: '\r\n', none: '' }[lineEnd])!;
  const code = new LineCode(layout, output);
  const fields = new FixedFields(layout, output);
  const fixed = new FixedCode(code, fields);
  const tooLong = (type: number, row: number): void =>
    output.report(
      type,
      row,
      'overflow',
      'This record is too long for its length prefix',
      undefined,
      layout.records[type]!.name,
    );
  const frame = (write: Code): Code => js`const start = ${fields}.blanked = o += ${prefix?.size ?? 0};
    ${write}
    ${prefix ? js`if (!${putPrefix}(${output}, ${prefix}, start, o)) ${tooLong}(type, row);` : js`o = ${output}.put(o, ${ending});`}`;
  const { reset, encode } = run<LineProgram>(code.program((record) => fixed.record(record), frame));
  let written = 0;
  return {
    start: reset,
    encode(batch) {
      written = encode(batch);
    },
    finish() {
      for (; filler && written % filler.block !== 0; written++) {
        const start = output.length + (prefix?.size ?? 0);
        output.length = output.put(
          start,
          Buffer.concat([Buffer.alloc(recordLength, byteOf(output.charset, filler.character)), ending]),
        );
        if (prefix) putPrefix(output, prefix, start, output.length);
      }
    },
  };
}
