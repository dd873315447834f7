import type { DelimitedFraming, Field, RecordType } from '../../contract/model.ts';
import { type Code, js, nothing } from '../../expression/code.ts';
import { Alike, isWide, shifted } from '../alike.ts';
import { EMPTY } from '../batch.ts';
import { decimalMarkOf } from '../dialect.ts';
import type { RecordCode } from '../record-code.ts';
import { markedScan } from '../types/sheet-code.ts';
import { textTests } from '../types/text-code.ts';
import { codecs } from '../types/value.ts';
import { fits } from '../valid-text.ts';
import type { Cells } from './cells.ts';
import type { Cursor } from './cursor.ts';
import type { TextStops } from './stops.ts';

/** The code that reads one cell: its fast path, and the call to `Cells` for all that this leaves. */
export class CellCode {
  /** The separator's byte, or -1 if it has several. */
  readonly separator: number;
  private readonly code: RecordCode;
  private readonly cursor: Cursor;
  private readonly cells: Cells;
  private readonly stops: TextStops;
  private readonly alike = new Alike();

  constructor(code: RecordCode, cursor: Cursor, cells: Cells, stops: TextStops) {
    this.code = code;
    this.cursor = cursor;
    this.cells = cells;
    this.stops = stops;
    const separator = code.sink.charset.encode(code.dialect.separator)!;
    this.separator = separator.length === 1 ? separator[0]! : -1;
  }

  /** A test that a delimiter is at `at`. */
  private delimiterAt(at: Code): Code {
    const { newline, terminator } = this.cursor;
    const terminates =
      terminator < 0 ? nothing : js`|| (state === ${terminator} && ${this.cursor}.lineEndAt(${at} + 1) > 0)`;
    return js`((state = b[${at}]) === ${this.separator} || state === ${newline} || (state === 13 && b[${at} + 1] === ${newline}) ${terminates})`;
  }

  private scanText(record: RecordType, field: Field): Code {
    const { sink } = this.code;
    const { quote } = this.cursor;
    const setting = this.code.setting(record, field);
    const isFree = sink.text.free[sink.fields.idOf(field)];
    const { bare, quoted } = isFree ? this.stops.free : this.stops.ascii;
    const doubled = isFree && !setting.kept ? js`b[q] === ${quote} && b[q + 1] === ${quote}` : js`false`;
    const { size, ...unsized } = field.type;
    return js`from = q;
      if (!quoted) while (${bare}[b[q]] === 0) q++;
      else for (; ; q += 2) { while (${quoted}[b[q]] === 0) q++; if (!(${doubled})) break; }
      to = q;
      if (from === to || b[from] === 32 || b[to - 1] === 32) break fast;
      ${size ? js`if (!${fits}(b, from, to, ${size})) break fast;` : nothing}
      ${textTests({ ...field, type: unsized }, setting)}`;
  }

  private scan(record: RecordType, field: Field): Code | undefined {
    if (field.type.kind === 'text') return this.scanText(record, field);
    const { separator, habits } = this.code.dialect;
    // A value must not be able to swallow the separator.
    const spelt = `${field.spelling.format}${field.spelling.flags.join('')}${decimalMarkOf(habits)}+-:`;
    if (/\w/.test(separator) || spelt.includes(separator[0]!)) return undefined;
    const setting = this.code.setting(record, field);
    const usual = codecs[field.type.kind].scan?.(field, setting);
    const marked = habits.sheet && markedScan(field, setting);
    return marked ? js`if (b[q] > 127) { ${marked} } else { ${usual ?? js`break fast;`} }` : usual;
  }

  /** Takes an empty cell where that is no fault and means nothing else. It ends in `else`. */
  private ifEmpty(field: Field): Code {
    if (field.required === true || field.means.length > 0 || field.type.kind === 'flag') return nothing;
    const { quote } = this.cursor;
    const { quotedEmpty } = this.code.layout.framing as DelimitedFraming;
    const empty = this.code.state(field, EMPTY);
    const bare = js`if (${this.delimiterAt(js`p`)}) { ${empty} end = p; } else`;
    if (quote < 0 || field.constants || quotedEmpty === 'text') return bare;
    return js`${bare} if (b[p] === ${quote} && b[p + 1] === ${quote} && ${this.delimiterAt(js`p + 2`)}) { ${empty} end = p + 2; } else`;
  }

  private attempt(record: RecordType, field: Field, id: Code): Code {
    const scan = this.scan(record, field);
    const { quote } = this.cursor;
    const fast = js`const quoted = b[p] === ${quote};
      q = quoted ? p + 1 : p;
      { ${scan} }
      if ((quoted && b[q++] !== ${quote}) || !${this.delimiterAt(js`q`)}) break fast;
      end = q;`;
    const exact = js`${this.ifEmpty(field)} end = ${this.cells}.read(${id}, row, p);`;
    return this.code.attempt(record, field, scan && fast, exact);
  }

  private sharedCall(record: RecordType, field: Field, id: number): Code {
    const { code } = this;
    const source = (): Code =>
      js`(b, view, p, row) => { ${code.prologue(record)} ${shifted(this.attempt(record, field, js`id`))} return end; }`;
    return js`p = ${this.alike.of({ id, field, record }, code.keeps(record, field), source)}(b, view, p, row);`;
  }

  /** Reads the cell that starts at `p`, and leaves `p` at its delimiter. */
  read(record: RecordType, field: Field): Code {
    const id = this.code.sink.fields.idOf(field);
    if (field.location.rest) return js`p = ${this.cells}.readRest(${id}, row, p);`;
    if (!field.name && !field.constants && !field.mustBeBlank) return js`p = ${this.cells}.skip(p);`;
    if (isWide(record)) return this.sharedCall(record, field, id);
    return js`${this.attempt(record, field, js`${id}`)} p = end;`;
  }
}
