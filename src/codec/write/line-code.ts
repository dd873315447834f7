// Compiles the writer of a format in which repeats lie inside their record.
import type { Field, Layout, LayoutExpression, RecordType, Repeat, Target } from '../../contract/model.ts';
import { fieldNamed, steeringExpressions, targetsOf } from '../../contract/uses.ts';
import { type Code, js, nothing, run, variable } from '../../expression/code.ts';
import { Emitter } from '../../expression/javascript.ts';
import { Alike, isWide, shifted } from '../alike.ts';
import { type Batch, ENTRY, ROW, TYPE } from '../batch.ts';
import { cellCode, register } from '../registers.ts';
import { hasValue, inParts, prologue, refresh } from './encoder.ts';
import type { Output } from './output.ts';

/** Code that writes part of the record which starts at `s`, and moves `o`. It may hold expressions, so it is made late. */
export type Step = () => Code;

interface LineProgram {
  reset(): void;
  /** Gives the count of the file's records so far. */
  encode(batch: Batch): number;
}

export class LineCode {
  readonly layout: Layout;
  readonly output: Output;
  private readonly steered: readonly Target[];
  private readonly kept: Code[] = [];
  private readonly alike = new Alike();
  private emitter!: Emitter<Target>;

  constructor(layout: Layout, output: Output) {
    this.layout = layout;
    this.output = output;
    this.steered = targetsOf(layout.records.flatMap(steeringExpressions));
  }

  /** A new variable that lasts from one step to another. */
  keep(): Code {
    this.kept.push(variable(js`kept`, this.kept.length));
    return this.kept.at(-1)!;
  }

  expression(expression: LayoutExpression): Code {
    return this.emitter.emit(expression);
  }

  /** A fault of the record in hand as a whole. */
  fault(record: RecordType, code: string, message: Code | string): Code {
    return js`${this.output}.report(${record.index}, row, ${code}, ${message});`;
  }

  /** `write` gives the code for a field's value from the code for its id. `also` is whatever else it depends on. */
  value(field: Field, also: unknown, write: (id: Code) => Code): Code {
    const { output } = this;
    const entry = output.fields.entries[output.fields.idOf(field)]!;
    if (!isWide(entry.record) || field.cell < 0 || typeof field.location.width === 'object')
      return write(js`${entry.id}`);
    const source = (): Code =>
      js`(row, o) => { ${prologue(output, entry.record)} ${shifted(write(js`id`))} return o; }`;
    return js`o = ${this.alike.of(entry, also, source)}(row, o); ${refresh(output)}`;
  }

  /** A field that exists on a condition. A value where it does not exist would be lost, so that is a fault. */
  guarded(field: Field, write: Code): Code {
    if (!field.when) return write;
    const id = this.output.fields.idOf(field);
    const lost =
      field.cell < 0 || field.location.redefines || field.default
        ? nothing
        : js`else if (${hasValue(field)}) ${this.output}.refuse(${id}, row, 'unwritable', 'this record has no such field');`;
    return js`if (${this.expression(field.when)}) { ${write} } ${lost}`;
  }

  /** Writes the children that follow in the batch, which must be as many as the layout says. */
  repeat(record: RecordType, repeat: Repeat): Code {
    const { name } = this.layout.records[repeat.record]!;
    const most = repeat.max ?? Number.POSITIVE_INFINITY;
    const count = repeat.count ? this.expression(repeat.count) : js`Math.min(times, ${most})`;
    const message = js`${`This ${record.name} row has `} + times + ${` ${name} rows, and has room for `} + Math.min(Number(wanted), ${most})`;
    return js`{ let times = 0;
      for (; next < batch.count && batch.index[next * ${ENTRY} + ${TYPE}] === ${repeat.record}; times++)
        o = ${variable(js`write`, repeat.record)}(batch.index[next++ * ${ENTRY} + ${ROW}], o);
      const wanted = ${repeat.when ? this.expression(repeat.when) : true} ? ${count} : 0;
      if (times !== wanted || times > ${most}) ${this.fault(record, 'repeat-count', message)}
      ${refresh(this.output)}
    }`;
  }

  /** `frame` gives the code around a record that is no repeat, which has `type`, `row`, `o`, `out` and `view`. */
  compile(stepsOf: (record: RecordType) => Step[], frame: (write: Code) => Code): LineProgram {
    const { output, layout } = this;
    const writers = layout.records.map((record) => this.writer(record, stepsOf(record)));
    const calls = layout.records.map(
      ({ index }) => js`case ${index}: o = ${variable(js`write`, index)}(row, o); break;`,
    );
    const registers = layout.records.flatMap((record) =>
      this.steering(record).map((field) => register(record.index, field)),
    );
    return run(js`var next = 0, written = 0;
      ${[...registers, ...this.kept].map((name) => js`var ${name} = null;`)}
      ${writers}
      function reset() { written = 0; ${registers.map((name) => js`${name} = null;`)} }
      function encode(batch) {
        ${output}.pointAt(batch);
        let o = ${output}.length, out, view;
        for (next = 0; next < batch.count; written++) {
          const type = batch.index[next * ${ENTRY} + ${TYPE}], row = batch.index[next++ * ${ENTRY} + ${ROW}];
          ${frame(js`switch (type) { ${calls} } ${refresh(output)}`)}
        }
        ${output}.length = o;
        return written;
      }
      return { reset, encode };`);
  }

  /** Declares `write_TYPE(row, s)`, which gives the place after the record. */
  private writer(record: RecordType, steps: readonly Step[]): Code {
    const steer: Step = () =>
      js`${this.steering(record).map((field) => js`${register(record.index, field)} = ${cellCode(field)} ?? null;`)}`;
    const parts = inParts([steer, ...steps]).map((some, part) => {
      this.emitter = new Emitter((target) => this.variableFor(target));
      const body = some.map((step) => step());
      return js`function ${variable(js`part`, record.index, part)}(row, s, o) {
        ${prologue(this.output, record)} ${this.emitter.declarations()} ${body} return o;
      }`;
    });
    const calls = parts.map((_, part) => js`o = ${variable(js`part`, record.index, part)}(row, s, o);`);
    return js`${parts} function ${variable(js`write`, record.index)}(row, s) { let o = s; ${calls} return o; }`;
  }

  private steering(record: RecordType): Field[] {
    return record.fields.filter(({ name }) =>
      this.steered.some((target) => target.of === 'field' && target.record === record.index && target.field === name),
    );
  }

  private variableFor(target: Target): Code {
    if (target.of === 'field')
      return register(target.record, fieldNamed(this.layout.records[target.record]!, target.field));
    return target.of === 'file' ? js`${this.output}.file[${target.field}].value` : js`(written + 1)`;
  }
}
