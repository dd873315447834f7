import type { Field, RecordType, Repeat } from '../../contract/model.ts';
import { all, any, type Code, join, js, nothing, variable } from '../../expression/code.ts';
import { ABSENT, EMPTY, END, ENTRY } from '../batch.ts';
import { byteOf } from '../dialect.ts';
import type { RecordCode } from '../record-code.ts';
import { holds } from '../types/pairs.ts';
import { patternOf } from '../types/text.ts';
import { afterCharacters, isAll } from './bytes.ts';
import { countsCharacters, fastPath, padded } from './field-code.ts';
import { inRuns, runCode } from './run-code.ts';
import { canSweep, mayBeOtherForm, type Sweep, sweepCode } from './sweep-code.ts';
import { isEmptyWhenBlank, type Windows } from './windows.ts';

export interface FixedProgram {
  reset(): void;
  identify(b: Buffer, view: DataView, s: number, e: number, line: number): number;
  /** Gives the place after the record's last field. */
  read(type: number, b: Buffer, view: DataView, s: number, e: number, line: number): number;
  /** By type. */
  readonly sweeps: readonly (Sweep | undefined)[];
}

const P = js`p`;

class FixedCode {
  private readonly code: RecordCode;
  private readonly windows: Windows;
  private readonly blank: number;
  private readonly byCharacter: boolean;
  /** By type. */
  readonly sweeps: Code[] = [];

  constructor(code: RecordCode, windows: Windows) {
    this.code = code;
    this.windows = windows;
    this.blank = byteOf(code.sink.charset, ' ');
    this.byCharacter = countsCharacters(code);
  }

  private after(from: Code, count: Code | number): Code {
    return this.byCharacter ? js`${afterCharacters}(b, view, ${from}, ${count}, e)` : js`${from} + ${count}`;
  }

  private field(record: RecordType, field: Field, start: Code): Code {
    const { code, windows } = this;
    const { width, rest, redefines } = field.location;
    const id = code.sink.fields.idOf(field);
    const constant = typeof width === 'number' && !rest ? width : undefined;
    const size = typeof width === 'object' ? js`${windows}.width(${id}, row, p, ${code.expression(width)})` : width;
    let end = size === undefined ? js`e` : this.after(P, size);
    if (rest) end = js`Math.max(p, Math.min(${end}, e))`;

    const nothingLeft =
      rest && isEmptyWhenBlank(field) ? js`if (end === p) { ${code.state(field, EMPTY)} } else` : nothing;
    const exact = js`${nothingLeft} ${windows}.mend(${id}, row, p, end, e);`;
    const fast = fastPath(code, record, field, constant);
    const whole = js`end > e ${this.byCharacter && constant ? js`|| end - p !== ${constant}` : nothing} ${constant ? nothing : js`|| end === p`}`;
    const read = js`end = ${end};
      ${code.attempt(record, field, fast && js`if (${whole}) break fast; ${fast}`, exact)}
      ${code.place(record, field, P, js`end`)} p = end;`;
    const guarded = field.when
      ? js`if (${code.expression(field.when)}) { ${read} } else { ${code.state(field, ABSENT)} ${code.place(record, field, P, P)} }`
      : read;
    const step = js`p = ${start}; ${guarded} ${code.remember(record, field)}`;
    return redefines ? js`{ const resume = p; ${step} p = resume; }` : step;
  }

  private repeat(repeat: Repeat, start: Code): Code {
    const { length = 0 } = this.code.layout.records[repeat.record]!;
    const room = repeat.reserved ? js`p = ${this.after(js`first`, length * repeat.max!)};` : nothing;
    return js`{ const first = p = ${start}; ${this.code.repeat(repeat, js`!${isAll}(b, p, e, ${this.blank})`)} ${room} }`;
  }

  reader(record: RecordType, form: number, items: RecordType['items']): Code {
    const { code } = this;
    const located = items.filter((item) => item.item === 'repeat' || !item.value);
    const overlaid = located.flatMap((item) =>
      item.item === 'field' && item.location.redefines ? [item.location.redefines] : [],
    );
    const mark = (name: string): Code => variable(js`start`, record.index, form, overlaid.indexOf(name));
    const runs: Code[] = [];
    const steps = inRuns(code, record, located).map((item, i) => () => {
      if (Array.isArray(item)) {
        const run = runCode(code, this.windows, record, item, variable(js`run`, record.index, form, i));
        runs.push(run.declaration);
        return run.step;
      }
      const fixed = item.item === 'field' ? item.location.start : item.start;
      const before = located[located.indexOf(item) - 1];
      const follows =
        before?.item === 'field' &&
        !before.when &&
        !before.location.redefines &&
        Number(before.location.start) + Number(before.location.width) === fixed;
      let start = fixed === undefined || (follows && this.byCharacter) ? P : this.after(js`s`, fixed);
      if (item.item === 'repeat') return this.repeat(item, start);
      if (item.location.redefines && fixed === undefined) start = mark(item.location.redefines);
      return this.field(record, item, overlaid.includes(item.name!) ? js`${mark(item.name!)} = ${start}` : start);
    });
    const opening = js`const row = ${code.sink}.add(batch.rows[${record.index}], ${record.index}, s, e, line, ${form});`;
    const closing = js`${record.length !== undefined && form === 0 ? js`p = ${this.after(js`s`, record.length)};` : nothing}
      ${record.repeatOf === undefined ? nothing : js`batch.index[own * ${ENTRY} + ${END}] = Math.min(p, e);`}`;
    const parts = code.parts(record, form, steps);
    if (form === 0)
      this.sweeps.push(canSweep(record) ? sweepCode(code, record, this.fits(record), parts) : js`undefined`);
    return js`${[...new Set(overlaid)].map((name) => js`let ${mark(name)} = 0;`)} ${code.reader(record, form, parts, opening, closing)} ${runs}`;
  }

  /** A test that the line from `s` on is of this type. Where its constants rule out every other, they alone are tried. */
  private fits(record: RecordType): Code {
    const differ = (own: Field, other: Field): boolean =>
      own.location.start === other.location.start &&
      own.location.width === other.location.width &&
      !own.constants!.some((text) =>
        other.constants!.some((rival) => padded(this.code, text, own) === padded(this.code, rival, other)),
      );
    const isApart = (other: RecordType): boolean =>
      other === record ||
      other.repeatOf !== undefined ||
      record.identifiers.some((own) => other.identifiers.some((field) => differ(own, field)));
    return !record.when && this.code.layout.records.every(isApart)
      ? all(record.identifiers.map((field) => this.holdsConstant(field)))
      : js`identify(b, view, s, e, line) === ${record.index}`;
  }

  /** A sender may have trimmed the blanks that end a constant. */
  holdsConstant(field: Field): Code {
    const start = this.after(js`s`, field.location.start!);
    const tests = field.constants!.map((text) => {
      const [whole, core] = [padded(this.code, text, field), padded(this.code, text, field).trimEnd()].map(
        (part) => this.code.sink.charset.encode(part)!,
      );
      const blanks =
        whole!.length > core!.length
          ? js`&& ${isAll}(b, ${start} + ${core!.length}, Math.min(${start} + ${whole!.length}, e), ${this.blank})`
          : nothing;
      return js`${core!.length ? js`${start} + ${core!.length} <= e &&` : nothing} ${holds(start, 0, core!)} ${blanks}`;
    });
    return any(tests);
  }

  call(record: RecordType): Code {
    const read = (form: number): Code => js`return ${variable(js`read`, record.index, form)}(b, view, s, e, line);`;
    const forms = record.forms.map(({ pattern }, i) => js`if (${patternOf(pattern)}.test(text)) ${read(i + 1)}`);
    const other = js`if (${mayBeOtherForm(record, this.blank)}) { const text = ${this.windows}.trimmedText(s, e); if (text.length !== ${record.length}) { ${forms} } }`;
    return js`case ${record.index}: ${forms.length ? other : nothing} ${read(0)}`;
  }
}

export function fixedProgram(code: RecordCode, windows: Windows): Code {
  const fixed = new FixedCode(code, windows);
  const { records } = code.layout;
  return js`${code.steering()}
    ${records.flatMap((record) => [record, ...record.forms].map(({ items }, form) => fixed.reader(record, form, items)))}
    function identify(b, view, s, e, line) { ${code.identify((field) => fixed.holdsConstant(field))} }
    return {
      reset,
      identify,
      sweeps: [${join(fixed.sweeps, js`, `)}],
      read(type, b, view, s, e, line) { switch (type) { ${records.filter((record) => record.repeatOf === undefined).map((record) => fixed.call(record))} } },
    };`;
}
