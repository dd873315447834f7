// Compiles the code that turns a layout's batches into objects, or into columns.
import {
  ABSENT,
  type Batch,
  cellValue,
  DETAIL,
  ENTRY,
  HEAP,
  LINE,
  ROW,
  type Rows,
  TYPE,
  VALUE,
} from '../codec/batch.ts';
import { parentNames } from '../contract/groups.ts';
import type { Field, Layout, RecordType } from '../contract/model.ts';
import { mayBeAbsent } from '../contract/shape.ts';
import { type Code, js, nothing, run, variable } from '../expression/code.ts';
import { type FieldValue, fieldValue, type ValueType } from '../expression/value.ts';
import { dateString, decimalString, Texts, timeString, timestampString } from './strings.ts';

export interface Builder {
  /** The batch that the other two read. */
  use(batch: Batch): void;
  /** The records from one place up to another, but for those that `skipped` marks. */
  objects(from: number, to: number, skipped?: Uint8Array): object[];
  /** For these rows of one type, the values of each field. */
  columns(type: number, rows: readonly number[]): Record<string, FieldValue[]>;
}

const wideValue = (batch: Batch, rows: Rows, cell: number, type: ValueType): FieldValue =>
  fieldValue(cellValue(batch, rows, cell, type), type);

function numberCode({ kind, scale }: ValueType, number: Code): Code {
  if (kind === 'flag') return js`${number} === 1`;
  if (kind === 'decimal') return js`${decimalString}(${number}, ${scale})`;
  // A number read from a Float64Array would be boxed, where a small integer lies in the object itself.
  if (kind === 'integer') return js`((v = ${number}) === (v | 0) ? v | 0 : v)`;
  return js`${kind === 'date' ? dateString : kind === 'time' ? timeString : timestampString}(${number})`;
}

/** Code for a field's value in the row whose first cell is `c`. */
function valueCode({ cell, type }: Field, optional: boolean): Code {
  const at = js`c + ${cell}`;
  const span = js`spans[2 * c + ${2 * cell}], spans[2 * c + ${2 * cell + 1}]`;
  const [usual, rare] =
    type.kind === 'text'
      ? [js`texts.at(${span})`, js`heap.at(${span})`]
      : [numberCode(type, js`numbers[${at}]`), js`${wideValue}(batch, rows, ${at}, ${type})`];
  const none = optional ? js`state === ${ABSENT} ? undefined : null` : js`null`;
  return js`(state = states[${at}]) === ${VALUE} ? ${usual} : state === ${HEAP} ? ${rare} : ${none}`;
}

const rowsCode = ({ index }: RecordType): Code =>
  js`const rows = batch.rows[${index}], { states, numbers, spans } = rows; let state = 0, v = 0;`;

/** One literal with every key, so that all the records of a type share one hidden class. */
function objectCode(layout: Layout, record: RecordType): Code {
  const parents = parentNames(layout, record.index);
  return js`function ${variable(js`object`, record.index)}(batch, index, entry) {
    ${rowsCode(record)}
    const c = index[entry + ${ROW}] * ${record.fields.length};
    return {
      _record: ${record.name},
      _line: batch.firstLine + index[entry + ${LINE}],
      ${parents ? js`_in: ${parents}.get(index[entry + ${DETAIL}]),` : nothing}
      ${record.fields.map((field) => js`${field.name}: ${valueCode(field, mayBeAbsent(layout, record, field))},`)}
    };
  }`;
}

function columnsCode(record: RecordType): Code {
  const column = (field: Field): Code =>
    js`${field.name}: wanted.map((row) => { const c = row * ${record.fields.length}; return ${valueCode(field, false)}; }),`;
  return js`case ${record.index}: { const batch = current; ${rowsCode(record)} return { ${record.fields.map(column)} }; }`;
}

export function compileBuilder(layout: Layout): Builder {
  const cases = layout.records.map(
    ({ index }) => js`case ${index}: made.push(${variable(js`object`, index)}(batch, index, at * ${ENTRY})); break;`,
  );
  return run(js`const texts = ${new Texts()}, heap = ${new Texts()};
    let current;
    ${layout.records.map((record) => objectCode(layout, record))}
    return {
      use(batch) { current = batch; texts.use(batch.bytes, batch.used); heap.use(batch.heap, batch.heapLength); },
      objects(from, to, skipped) {
        const made = [], batch = current, { index } = batch;
        for (let at = from; at < to; at++) {
          if (skipped === undefined || skipped[at] === 0) switch (index[at * ${ENTRY} + ${TYPE}]) { ${cases} }
        }
        return made;
      },
      columns(type, wanted) { switch (type) { ${layout.records.map(columnsCode)} } },
    };`);
}
