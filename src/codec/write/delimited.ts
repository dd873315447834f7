import type { DelimitedFraming, Field, Layout, RecordType } from '../../contract/model.ts';
import { type Code, js, nothing } from '../../expression/code.ts';
import { decimalMarkOf } from '../dialect.ts';
import { locatedFields } from '../fields.ts';
import { bytesAt } from '../types/digits.ts';
import { DelimitedCells } from './delimited-cells.ts';
import { type Encoder, hasValue, putValue, refresh } from './encoder.ts';
import { LineCode, type Step } from './line-code.ts';
import type { Output } from './output.ts';
import { TextCopier } from './text-copier.ts';

const ANY_LENGTH = 2 ** 30;
/** The first byte of a byte order mark, which a reader would drop from the start of a file. */
const BOM_START = 0xef;

class DelimitedCode {
  readonly code: LineCode;
  readonly cells: DelimitedCells;
  /** Holds whether the record in hand has a cell yet. */
  private readonly begun: Code;
  private readonly output: Output;
  private readonly marks: string;
  private readonly bare: TextCopier;
  /** For text that needs quotes around it and has none in it. Where a mark is longer, only the exact path can tell. */
  private readonly quoting?: { readonly copier: TextCopier; readonly quote: number };

  constructor(layout: Layout, output: Output) {
    const framing = layout.framing as DelimitedFraming;
    const { separator, quote, terminator } = framing;
    const marks = [separator, quote ?? '', terminator ?? ''];
    this.output = output;
    this.code = new LineCode(layout, output);
    this.cells = new DelimitedCells(framing, output);
    this.begun = this.code.keep();
    this.marks = marks.join('');
    this.bare = new TextCopier(output, this.marks);
    if (quote && marks.every((mark) => Buffer.byteLength(mark) <= 1))
      this.quoting = { copier: new TextCopier(output, quote), quote: quote.charCodeAt(0) };
  }

  steps(record: RecordType): Step[] {
    return record.items.flatMap((item): Step | [] => {
      if (item.item === 'repeat') return () => this.code.repeat(record, item);
      return item.value || item.location.redefines ? [] : () => this.cell(record, item);
    });
  }

  frame(write: Code): Code {
    return js`const start = o; ${this.begun} = false;
      ${write}
      o = ${this.cells}.close(type, row, start, o); ${refresh(this.output)} ${this.mark(this.cells.ending())}`;
  }

  private mark(bytes: Buffer): Code {
    if (bytes.length > 4) return js`o = ${this.output}.put(o, ${bytes}); ${refresh(this.output)}`;
    return js`${bytesAt(0, bytes)} o += ${bytes.length};`;
  }

  private cell(record: RecordType, field: Field): Code {
    const instead = locatedFields(record.items)
      .filter((other) => field.name && other.location.redefines === field.name)
      .map((overlay) => js`if (${hasValue(overlay)} && !(${hasValue(field)})) { ${this.value(overlay)} } else`);
    const separator = js`if (${this.begun} === true) { ${this.mark(this.cells.separator)} } else ${this.begun} = true;`;
    return this.code.guarded(field, js`${separator} ${instead} { ${this.value(field)} }`);
  }

  private value(field: Field): Code {
    return this.code.value(field, field.location.rest, (id) => this.put(field, id));
  }

  private put(field: Field, id: Code): Code {
    const { output } = this;
    const exact = js`o = ${this.cells}.write(${id}, row, o); ${refresh(output)}`;
    if (field.means.length || (field.cell >= 0 && field.constants && field.type.kind !== 'text')) return exact;
    if (field.cell < 0) {
      const [text = ''] = field.constants ?? [];
      return /^\w+$/.test(text) && !/\w/.test(this.marks) ? this.mark(Buffer.from(text)) : exact;
    }
    const otherwise = field.constants ? js`else { ${exact} }` : nothing;
    if (field.type.kind === 'text') return js`if (${hasValue(field)}) { ${this.text(field, exact)} } ${otherwise}`;
    const spelt = `${field.spelling.format}${decimalMarkOf(output.dialect.habits)}+-:`;
    const clashes = [...this.marks].some((mark) => /\w/.test(mark) || spelt.includes(mark));
    return js`if (${hasValue(field)}) ${clashes ? js`{ ${exact} }` : putValue(output, field, undefined, nothing, exact)}`;
  }

  private text(field: Field, exact: Code): Code {
    const { quoting } = this;
    const copied = (copier: TextCopier, at: Code): Code =>
      js`size = ${copier}.copy(rows, c + ${field.cell}, ${at}, ${ANY_LENGTH}); ${refresh(this.output)}`;
    const quoted =
      quoting && !field.location.rest
        ? js`${copied(quoting.copier, js`o + 1`)}
          if (size > 0 && out[o + 1] !== ${BOM_START}) { out[o] = out[o + size + 1] = ${quoting.quote}; o += size + 2; } else`
        : nothing;
    return js`${copied(this.bare, js`o`)}
      if (size > 0 && out[o] !== 32 && out[o] !== ${BOM_START} && out[o + size - 1] !== 32) o += size;
      else { ${quoted} { ${exact} } }`;
  }
}

export function delimitedEncoder(layout: Layout, output: Output): Encoder {
  const framing = layout.framing as DelimitedFraming;
  const delimited = new DelimitedCode(layout, output);
  const { code, cells } = delimited;
  const { reset, encode } = code.compile(
    (record) => delimited.steps(record),
    (write) => delimited.frame(write),
  );

  function start(): void {
    reset();
    if (!framing.header) return;
    const names = locatedFields(layout.records[0]!.items).flatMap(({ location }) =>
      location.redefines ? [] : [cells.quoted(location.columns[0]!, true)],
    );
    const header = output.charset.encode(names.join(framing.separator)) ?? Buffer.alloc(0);
    output.length = output.put(0, Buffer.concat([header, cells.ending()]));
  }
  return { start, encode, finish: () => {} };
}
