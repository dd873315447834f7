import type { DelimitedFraming } from '../../contract/model.ts';
import type { Output } from './output.ts';

/** The exact path for delimited cells. Values are written as they are: one that starts with = is no formula to a partner. */
export class DelimitedCells {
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
  close(type: number, row: number, start: number, end: number): number {
    const { output, separator } = this;
    for (let at = start; at < end; at++)
      if (output.bytes[at] !== separator[(at - start) % separator.length]) return end;
    if (start === end && this.framing.header && this.framing.quote)
      return output.put(end, Buffer.from(this.framing.quote.repeat(2)));
    output.report(type, row, 'unwritable', 'A row with no value at all would be read as an empty line');
    return end;
  }
}
