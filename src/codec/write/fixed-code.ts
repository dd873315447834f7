// The steps that write a fixed-width record.
import type { Field, RecordType, Repeat } from '../../contract/model.ts';
import { type Code, js, nothing } from '../../expression/code.ts';
import { isNumeric } from '../../expression/value.ts';
import { bytesAt } from '../types/digits.ts';
import { hasValue, putValue, refresh } from './encoder.ts';
import type { FixedFields } from './fixed-fields.ts';
import type { LineCode, Step } from './line-code.ts';
import { TextCopier } from './text-copier.ts';

/** What the fields of a layout share. */
export interface FixedTools {
  readonly code: LineCode;
  readonly fields: FixedFields;
  readonly copier: TextCopier;
  /** For EBCDIC, the byte of each ASCII character. */
  readonly recoding?: Uint8Array;
}

export function fixedTools(code: LineCode, fields: FixedFields): FixedTools {
  const { charset } = code.output;
  const encoded = (_: unknown, byte: number): number => charset.encode(String.fromCharCode(byte))?.[0] ?? 0;
  const recoding = charset.family === 'ebcdic' ? Uint8Array.from({ length: 128 }, encoded) : undefined;
  return { code, fields, copier: new TextCopier(code.output, ''), recoding };
}

export class FixedRecordCode {
  private readonly tools: FixedTools;
  private readonly record: RecordType;
  /** Holds the skew as the record began, where widths are in characters. */
  private readonly firstSkew?: Code;
  /** Hold where each field that another redefines began. */
  private readonly marks = new Map<string | undefined, Code>();

  constructor(tools: FixedTools, record: RecordType) {
    this.tools = tools;
    this.record = record;
    if (tools.fields.byCharacter) this.firstSkew = tools.code.keep();
    for (const { location } of record.fields)
      if (location.redefines) this.marks.set(location.redefines, tools.code.keep());
  }

  steps(): Step[] {
    const { code, fields } = this.tools;
    const { record, firstSkew } = this;
    const { length } = record;
    const items = record.items.map((item): Step => {
      if (item.item === 'repeat') return () => this.repeat(item);
      return () => (item.value ? nothing : this.field(item));
    });
    const opening = js`${firstSkew ? js`${firstSkew} = ${fields}.skew;` : nothing}
      ${length === undefined ? nothing : this.blankTo(js`s + ${length}`)}`;
    const overrun = code.fault(record, 'overflow', `This ${record.name} record is longer than ${length} columns`);
    const end = this.placeOf(length);
    const closing = length === undefined ? js`${fields}.blankTo(o);` : js`if (o > ${end}) ${overrun} o = ${end};`;
    return [() => opening, ...items, () => closing];
  }

  private blankTo(end: Code): Code {
    const { fields, code } = this.tools;
    return js`if (${end} > ${fields}.blanked) { ${fields}.blankTo(${end}); ${refresh(code.output)} }`;
  }

  /** The place of a column, or with none the place in hand. */
  private placeOf(column: number | undefined): Code {
    if (column === undefined) return js`o`;
    return js`s + ${column} ${this.firstSkew ? js`+ ${this.tools.fields}.skew - ${this.firstSkew}` : nothing}`;
  }

  private field(field: Field): Code {
    const { start, redefines } = field.location;
    const write = this.tools.code.guarded(field, this.value(field));
    if (redefines) {
      const base = this.record.fields.find((other) => other.name === redefines)!;
      return js`if (${hasValue(field)} && !(${hasValue(base)})) {
        const resume = o; o = ${start === undefined ? this.marks.get(redefines) : this.placeOf(start)}; ${write} o = resume;
      }`;
    }
    const mark = this.marks.get(field.name);
    return js`o = ${this.placeOf(start)}; ${mark ? js`${mark} = o;` : nothing} ${write}`;
  }

  private repeat(repeat: Repeat): Code {
    const { code, fields } = this.tools;
    const { length = 0 } = code.layout.records[repeat.record]!;
    const room = js`o = first + ${length * repeat.max!} + ${fields}.skew - before; ${this.blankTo(js`o`)}`;
    return js`{ const first = o = ${this.placeOf(repeat.start)}, before = ${fields}.skew;
      ${code.repeat(this.record, repeat)} ${repeat.reserved ? room : nothing} }`;
  }

  private value(field: Field): Code {
    const { width, start, rest, redefines } = field.location;
    const blank = rest || (start !== undefined && start + Number(width) <= (this.record.length ?? 0));
    return this.tools.code.value(field, [width, rest, redefines, blank], (id) => this.put(field, id, blank));
  }

  /** `blank` says that the field's place needs no blanks laid. */
  private put(field: Field, id: Code, blank: boolean): Code {
    const { code, fields } = this.tools;
    const { output } = code;
    const { width = Number.POSITIVE_INFINITY } = field.location;
    const given = typeof width === 'number' ? width : code.expression(width);
    const exact = js`o = ${fields}.write(${id}, row, o, ${given}); ${refresh(output)}`;
    const fast = typeof width === 'number' ? this.fast(field, width, exact) : undefined;
    if (!fast) return js`{ ${exact} }`;
    return js`${blank ? nothing : this.blankTo(js`o + ${width}`)} ${fast}`;
  }

  /** It may count on the field's place being blank. */
  private fast(field: Field, width: number, exact: Code): Code | undefined {
    const { code, recoding } = this.tools;
    const { rest, redefines } = field.location;
    const { align, pad, usage } = field.spelling;
    const ragged = align === 'left' && pad === ' ';
    if (field.cell < 0) {
      const text = field.constants?.[0] ?? '';
      const bytes = code.output.charset.encode(text);
      return ragged && !rest && bytes?.length === text.length ? js`${bytesAt(0, bytes)} o += ${width};` : undefined;
    }
    const raw = usage !== 'text';
    if (field.means.length || (raw && !isNumeric(field.type))) return undefined;
    const empty = field.constants || raw ? js`{ ${exact} }` : js`o += ${rest ? 0 : width};`;
    let write = js`{ ${exact} }`;
    if (field.type.kind === 'text' && ragged && !redefines) write = this.text(field, width, exact);
    if (field.type.kind !== 'text' && !rest) {
      const recode = js`for (let i = o - ${width}; i < o; i++) out[i] = ${recoding}[out[i]];`;
      write = putValue(code.output, field, width, recoding && !raw ? recode : nothing, exact);
    }
    return js`if (!(${hasValue(field)})) ${empty} else ${write}`;
  }

  /** A copy that stops part of the way leaves bytes that the exact path then writes over. */
  private text(field: Field, width: number, exact: Code): Code {
    const { code, fields, copier } = this.tools;
    const { rest } = field.location;
    const counted = fields.byCharacter && code.output.charset.family === 'utf-8';
    if (counted && rest) return js`{ ${exact} }`;
    const most = counted ? 4 * width : Math.min(width, 2 ** 30);
    const copied = js`(size = ${copier}.copy(rows, c + ${field.cell}, o, ${most})) >= 0`;
    if (counted)
      return js`if (${copied} && (size = ${fields}.padCharacters(o, size, ${width})) >= 0) {
        o = size; ${refresh(code.output)}
      } else { ${exact} }`;
    const rests = js`o += size; ${fields}.blanked = Math.max(${fields}.blanked, o);`;
    return js`if (${copied}) { ${rest ? rests : js`o += ${width};`} ${refresh(code.output)} } else { ${exact} }`;
  }
}
