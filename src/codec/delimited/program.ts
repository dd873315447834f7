import type { DelimitedFraming, Field, RecordType } from '../../contract/model.ts';
import { fieldNamed } from '../../contract/uses.ts';
import { any, type Code, js, nothing, variable } from '../../expression/code.ts';
import { ABSENT, EMPTY, END, ENTRY } from '../batch.ts';
import { decimalMarkOf } from '../dialect.ts';
import { locatedFields } from '../fields.ts';
import type { RecordCode } from '../record-code.ts';
import { holds } from '../types/pairs.ts';
import { textTests } from '../types/text-code.ts';
import { codecs } from '../types/value.ts';
import type { Cells } from './cells.ts';
import type { Cursor } from './cursor.ts';
import type { TextStops } from './stops.ts';

export interface DelimitedProgram {
  reset(): void;
  identify(b: Buffer, view: DataView, s: number, line: number): number;
  /** Gives the delimiter after the last field's cell. */
  read(type: number, b: Buffer, view: DataView, s: number, line: number): number;
}

const P = js`p`;

class DelimitedCode {
  private readonly code: RecordCode;
  private readonly framing: DelimitedFraming;
  private readonly cursor: Cursor;
  private readonly cells: Cells;
  /** The separator's byte, or -1 if it has several. */
  private readonly separator: number;
  private readonly stops: TextStops;
  /** Whether the code cannot tell beforehand which field takes a record's first cell. */
  private readonly opensLate: boolean;

  constructor(code: RecordCode, cursor: Cursor, cells: Cells, stops: TextStops) {
    this.code = code;
    this.framing = code.layout.framing as DelimitedFraming;
    this.cursor = cursor;
    this.cells = cells;
    this.stops = stops;
    const separator = code.sink.charset.encode(code.dialect.separator)!;
    this.separator = separator.length === 1 ? separator[0]! : -1;
    this.opensLate = code.layout.records.some(({ items }) => items.some((item) => item.item === 'repeat' || item.when));
  }

  /** A test that a delimiter is at `at`. */
  private delimiterAt(at: Code): Code {
    const { newline, terminator } = this.cursor;
    const terminates =
      terminator < 0 ? nothing : js`|| (state === ${terminator} && ${this.cursor}.lineEndAt(${at} + 1) > 0)`;
    return js`((state = b[${at}]) === ${this.separator} || state === ${newline} || (state === 13 && b[${at} + 1] === ${newline}) ${terminates})`;
  }

  private scan(record: RecordType, field: Field): Code | undefined {
    const setting = this.code.setting(record, field);
    const { separator, habits } = this.code.dialect;
    if (field.type.kind === 'text') {
      const { sink } = this.code;
      const { bare, quoted } = sink.freeText[sink.fields.idOf(field)] ? this.stops.free : this.stops.ascii;
      return js`from = q;
        if (quoted) while (${quoted}[b[q]] === 0) q++; else while (${bare}[b[q]] === 0) q++;
        to = q;
        if (from === to || b[from] === 32 || b[to - 1] === 32) break fast;
        ${textTests(field, setting)}`;
    }
    // A value must not be able to swallow the separator.
    const spelt = `${field.spelling.format}${field.spelling.flags.join('')}${decimalMarkOf(habits)}+-:`;
    return /\w/.test(separator) || spelt.includes(separator[0]!)
      ? undefined
      : codecs[field.type.kind].scan?.(field, setting);
  }

  /** Takes an empty cell where that is no fault and means nothing else. It ends in `else`. */
  private ifEmpty(field: Field): Code {
    if (field.required === true || field.means.length > 0 || field.type.kind === 'flag') return nothing;
    const { quote } = this.cursor;
    const empty = this.code.state(field, EMPTY);
    const bare = js`if (${this.delimiterAt(P)}) { ${empty} end = p; } else`;
    if (quote < 0 || field.constants || this.framing.quotedEmpty === 'text') return bare;
    return js`${bare} if (b[p] === ${quote} && b[p + 1] === ${quote} && ${this.delimiterAt(js`p + 2`)}) { ${empty} end = p + 2; } else`;
  }

  /** Reads the cell that starts at `p`, and leaves `p` at its delimiter. */
  private cell(record: RecordType, field: Field): Code {
    const { code, cells } = this;
    const id = code.sink.fields.idOf(field);
    if (field.location.rest) return js`p = ${cells}.readRest(${id}, row, p);`;
    if (!field.name && !field.constants && !field.mustBeBlank) return js`p = ${cells}.skip(p);`;
    const scan = this.scan(record, field);
    const { quote } = this.cursor;
    const fast = js`const quoted = b[p] === ${quote};
      q = quoted ? p + 1 : p;
      { ${scan} }
      if ((quoted && b[q++] !== ${quote}) || !${this.delimiterAt(js`q`)}) break fast;
      end = q;`;
    const exact = js`${this.ifEmpty(field)} end = ${cells}.read(${id}, row, p);`;
    return js`${code.attempt(record, field, scan && fast, exact)} p = end;`;
  }

  /** Moves `p` from a delimiter into the next cell and runs `present`, or else runs `lacking`. */
  private enter(first: boolean, present: Code, lacking: Code): Code {
    if (first) return js`{ p = s; ${present} }`;
    return js`if ((q = ${this.opensLate ? js`p < opened ? opened :` : nothing} b[p] === ${this.separator} ? p + 1 : ${this.cursor}.next(p)) >= 0) { p = q; ${present} } else { ${lacking} }`;
  }

  private field(record: RecordType, field: Field, first: boolean): Code {
    const { code, cells, cursor } = this;
    const overlays = locatedFields(record.items).filter(
      (other) => field.name && other.location.redefines === field.name,
    );
    const family = [field, ...overlays];
    const gone = (own: Field): Code =>
      js`${code.state(own, ABSENT)} ${code.place(record, own, P, P)} ${code.remember(record, own)}`;
    const guarded = (own: Field, read: Code, otherwise: Code): Code =>
      own.when ? js`if (${code.expression(own.when)}) { ${read} } else { ${otherwise} }` : read;
    const reread = (overlay: Field): Code =>
      js`${cursor}.peek(() => ${cells}.read(${code.sink.fields.idOf(overlay)}, row, start)); ${code.place(record, overlay, js`start`, P)} ${code.remember(record, overlay)}`;
    const present = js`const start = p; ${this.cell(record, field)} ${code.place(record, field, js`start`, P)} ${code.remember(record, field)}
      ${overlays.map((overlay) => guarded(overlay, js`{ ${reread(overlay)} }`, gone(overlay)))}`;
    const absent = js`${family.map(gone)}`;
    return guarded(
      field,
      this.enter(first, present, js`${cells}.lack(${code.sink.fields.idOf(field)}, row, p); ${absent}`),
      absent,
    );
  }

  private steps(record: RecordType): (() => Code)[] {
    const { code, cells } = this;
    const { columns } = code.dialect;
    if (!columns) {
      const items = record.items.filter((item) => item.item === 'repeat' || !(item.value || item.location.redefines));
      return items.map(
        (item, i) => () =>
          item.item === 'repeat'
            ? code.repeat(item, js`(p < opened || ${cells}.hasMore(p))`)
            : this.field(record, item, i === 0 && record.repeatOf === undefined),
      );
    }
    const named = columns.flatMap((column) => (typeof column === 'object' ? [column.field] : []));
    const unsent = locatedFields(record.items).filter(
      (field) => !named.includes(field.location.redefines ?? field.name!),
    );
    return [
      ...unsent.map(
        (field) => () =>
          js`${code.state(field, ABSENT)} ${code.place(record, field, js`s`, js`s`)} ${code.remember(record, field)}`,
      ),
      ...columns.map((column, i) => () => {
        if (typeof column === 'object') return this.field(record, fieldNamed(record, column.field), i === 0);
        if (column === 'unnamed') return this.enter(i === 0, js`p = ${cells}.unnamed(rows.records[row], p);`, nothing);
        return this.enter(
          i === 0,
          js`p = ${cells}.skip(p);`,
          this.framing.shortRecords === 'reject' ? js`${cells}.missing++;` : nothing,
        );
      }),
    ];
  }

  /** Until a record's first cell is read, `p` is just before `opened`, the record's start. */
  reader(record: RecordType): Code {
    const { code, cursor } = this;
    const top = record.repeatOf === undefined;
    const line = top || code.dialect.rowsAreLines ? js`line` : js`line + ${cursor}.lines`;
    const opening = js`const row = ${code.sink}.add(batch.rows[${record.index}], ${record.index}, ${top ? js`s` : js`s + 1`}, s, ${line}, 0);
      ${top ? js`opened = s; p = s - 1;` : nothing}`;
    return code.reader(record, 0, this.steps(record), opening, js`batch.index[own * ${ENTRY} + ${END}] = p;`);
  }

  holdsConstant(field: Field): Code {
    const nth = field.location.start!;
    const general = js`${new Set(field.constants!.map((text) => text.trim()))}.has(${this.cells}.textAt(s, ${nth}))`;
    if (nth > 0) return general;
    const plain = field.constants!.map((text) => this.code.sink.charset.encode(text.trim())!);
    const tests = plain.map(
      (bytes) =>
        js`${holds(js`s`, 0, bytes)} && (b[s + ${bytes.length}] === ${this.separator} || ${this.cursor}.endsCell(s + ${bytes.length}))`,
    );
    return js`(b[s] > 32 && b[s] !== ${this.cursor.quote} ? ${any(tests)} : ${general})`;
  }
}

export function delimitedProgram(code: RecordCode, cursor: Cursor, cells: Cells, stops: TextStops): Code {
  const delimited = new DelimitedCode(code, cursor, cells, stops);
  const { records } = code.layout;
  const calls = records
    .filter((record) => record.repeatOf === undefined)
    .map(({ index }) => js`case ${index}: return ${variable(js`read`, index, 0)}(b, view, s, 0, line);`);
  return js`${code.steering()}
    var opened = 0;
    ${records.map((record) => delimited.reader(record))}
    return {
      reset,
      identify(b, view, s, line) { ${code.identify((field) => delimited.holdsConstant(field))} },
      read(type, b, view, s, line) { switch (type) { ${calls} } },
    };`;
}
