// What the encoders of all formats share.
import type { Field, Layout, LayoutExpression, RecordType, Repeat, Target } from '../../contract/model.ts';
import { fieldNamed, steeringExpressions, targetsOf } from '../../contract/uses.ts';
import { type Code, js, nothing, variable } from '../../expression/code.ts';
import { Emitter } from '../../expression/javascript.ts';
import { type Batch, ENTRY, HEAP, ROW, TYPE, VALUE } from '../batch.ts';
import { cellCode, register, rowCode } from '../registers.ts';
import { codecs } from '../types/value.ts';
import type { Output } from './output.ts';

/** Turns judged batches into a format's bytes, in its `Output`. */
export interface Encoder {
  /** Forgets the last file, and writes what opens the next. */
  start(): void;
  encode(batch: Batch): void;
  finish(): void;
  /** Whether it will still read cells of this batch. */
  holds?(batch: Batch): boolean;
}

export const hasValue = (field: Field): Code => js`states[c + ${field.cell}] <= ${HEAP}`;

/** Writes a number, date or flag by its fast path and then runs `after`; or else runs `exact`. */
export function putValue(output: Output, field: Field, width: number | undefined, after: Code, exact: Code): Code {
  const put =
    field.cell < 0 || field.means.length
      ? undefined
      : codecs[field.type.kind].put?.(field, output.dialect.habits, width);
  if (!put) return js`{ ${exact} }`;
  return js`done: { fast: { if (states[c + ${field.cell}] !== ${VALUE}) break fast; const v = numbers[c + ${field.cell}]; { ${put} } ${after} break done; } ${exact} }`;
}

export function cellsOf(output: Output, record: RecordType): Code {
  return js`const { batch } = ${output}; ${rowCode(record, true)}`;
}

export interface LineProgram {
  reset(): void;
  /** Gives the count of the file's records so far. */
  encode(batch: Batch): number;
}

/** Compiles `write_TYPE(row, o)` for each type of a format in which repeats lie inside their record. */
export class LineCode {
  readonly layout: Layout;
  readonly output: Output;
  private readonly steered: readonly Target[];
  private emitter!: Emitter<Target>;

  constructor(layout: Layout, output: Output) {
    this.layout = layout;
    this.output = output;
    this.steered = targetsOf(layout.records.flatMap(steeringExpressions));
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

  expression(expression: LayoutExpression): Code {
    return this.emitter.emit(expression);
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
    const count = repeat.count
      ? this.expression(repeat.count)
      : js`Math.min(times, ${repeat.max ?? Number.POSITIVE_INFINITY})`;
    return js`{ let times = 0;
      for (; next < batch.count && batch.index[next * ${ENTRY} + ${TYPE}] === ${repeat.record}; times++) {
        o = ${variable(js`write`, repeat.record)}(batch.index[next++ * ${ENTRY} + ${ROW}], o);
      }
      const wanted = ${repeat.when ? this.expression(repeat.when) : true} ? ${count} : 0;
      if (times !== wanted || times > ${repeat.max ?? Number.POSITIVE_INFINITY}) {
        ${this.output}.report(${record.index}, row, 'repeat-count', ${`This ${record.name} row has `} + times + ${` ${name} rows, and has room for `} + Math.min(Number(wanted), ${repeat.max ?? Number.POSITIVE_INFINITY}), undefined, ${record.name});
      }
      out = ${this.output}.bytes;
    }`;
  }

  /** `body` gives a record's code, and `frame` the code around that of one that is no repeat. It compiles to a `LineProgram`. */
  program(body: (record: RecordType) => Code, frame: (write: Code) => Code): Code {
    const { output, layout } = this;
    const writers = layout.records.map((record) => {
      this.emitter = new Emitter((target) => this.variableFor(target));
      const code = body(record);
      return js`function ${variable(js`write`, record.index)}(row, o) {
        ${cellsOf(output, record)} let out = ${output}.bytes, size; ${this.emitter.declarations()}
        ${this.steering(record).map((field) => js`${register(record.index, field)} = ${cellCode(field)} ?? null;`)}
        ${code}
        return o;
      }`;
    });
    const calls = layout.records.map(
      ({ index }) => js`case ${index}: o = ${variable(js`write`, index)}(row, o); break;`,
    );
    const registers = layout.records.flatMap((record) =>
      this.steering(record).map((field) => register(record.index, field)),
    );
    return js`let next = 0, written = 0;
      ${registers.map((name) => js`let ${name} = null;`)}
      ${writers}
      function reset() { written = 0; ${registers.map((name) => js`${name} = null;`)} }
      function encode(batch) {
        ${output}.batch = batch;
        let o = ${output}.length;
        for (next = 0; next < batch.count; written++) {
          const type = batch.index[next * ${ENTRY} + ${TYPE}], row = batch.index[next++ * ${ENTRY} + ${ROW}];
          ${frame(js`switch (type) { ${calls} }`)}
        }
        ${output}.length = o;
        return written;
      }
      return { reset, encode };`;
  }
}
