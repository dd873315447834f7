import type { DelimitedFraming, Field, RecordType } from '../../contract/model.ts';
import { fieldNamed } from '../../contract/uses.ts';
import { any, type Code, js, nothing, variable } from '../../expression/code.ts';
import { ABSENT, END, ENTRY } from '../batch.ts';
import { locatedFields } from '../fields.ts';
import type { RecordCode } from '../record-code.ts';
import { holds } from '../types/pairs.ts';
import { CellCode } from './cell-code.ts';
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
  private readonly separator: number;
  private readonly cellCode: CellCode;
  /** Whether the code cannot tell beforehand which field takes a record's first cell. */
  private readonly opensLate: boolean;

  constructor(code: RecordCode, cursor: Cursor, cells: Cells, cellCode: CellCode) {
    this.code = code;
    this.framing = code.layout.framing as DelimitedFraming;
    this.cursor = cursor;
    this.cells = cells;
    this.cellCode = cellCode;
    this.separator = cellCode.separator;
    this.opensLate = code.layout.records.some(({ items }) => items.some((item) => item.item === 'repeat' || item.when));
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
    const present = js`const start = p; ${this.cellCode.read(record, field)} ${code.place(record, field, js`start`, P)} ${code.remember(record, field)}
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
    const closing = js`batch.index[own * ${ENTRY} + ${END}] = p;`;
    return code.reader(record, 0, code.parts(record, 0, this.steps(record)), opening, closing);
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
  const cellCode = new CellCode(code, cursor, cells, stops);
  const delimited = new DelimitedCode(code, cursor, cells, cellCode);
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
