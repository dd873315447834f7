// Compiles the code that turns a layout's batches into objects, or into columns.
import {
  ABSENT,
  type Batch,
  cellValue,
  DETAIL,
  END,
  ENTRY,
  HEAP,
  LINE,
  ROW,
  type Rows,
  START,
  TYPE,
  VALUE,
} from '../codec/batch.ts';
import { parentNames } from '../contract/groups.ts';
import type { Field, Layout, RecordType } from '../contract/model.ts';
import { mayBeAbsent } from '../contract/shape.ts';
import { SPELLERS } from '../convert/spelling.ts';
import { type Code, js, nothing, run, variable } from '../expression/code.ts';
import { type FieldValue, fieldValue, type ValueType } from '../expression/value.ts';
import { dateString, Spelt, Texts } from './strings.ts';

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

const isSpelt = (kind: ValueType['kind']) => kind === 'decimal' || kind === 'time' || kind === 'timestamp';

/** The first of two passes over the same cells. */
function spellCode({ cell, type }: Field): Code {
  if (!isSpelt(type.kind)) return nothing;
  return js`if (states[c + ${cell}] === ${VALUE}) spelt.add(${SPELLERS[type.kind]}(spelt.view, spelt.end, numbers[c + ${cell}], ${type.scale}));`;
}

function numberCode({ kind }: ValueType, number: Code): Code {
  if (kind === 'flag') return js`${number} === 1`;
  // A number read from a Float64Array would be boxed, where a small integer lies in the object itself.
  if (kind === 'integer') return js`((v = ${number}) === (v | 0) ? v | 0 : v)`;
  return kind === 'date' ? js`${dateString}(${number})` : js`spelt.next()`;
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
  const opening = js`${rowsCode(record)} const c = index[entry + ${ROW}] * ${record.fields.length};`;
  return js`function ${variable(js`spell`, record.index)}(batch, index, entry) { ${opening} ${record.fields.map(spellCode)} }
  function ${variable(js`object`, record.index)}(batch, index, entry) {
    ${opening}
    return {
      _record: ${record.name},
      _line: batch.firstLine + index[entry + ${LINE}],
      ${parents ? js`_in: ${parents}.get(index[entry + ${DETAIL}]),` : nothing}
      ${record.fields.map((field) => js`${field.name}: ${valueCode(field, mayBeAbsent(layout, record, field))},`)}
    };
  }`;
}

function columnsCode(record: RecordType): Code {
  const each = (body: Code): Code => js`(row) => { const c = row * ${record.fields.length}; ${body} }`;
  const column = (field: Field): Code => js`spelt.begin(wanted.length);
    wanted.forEach(${each(spellCode(field))});
    spelt.finish();
    made[${field.name}] = wanted.map(${each(js`return ${valueCode(field, false)};`)});`;
  return js`case ${record.index}: { ${rowsCode(record)} ${record.fields.map(column)} break; }`;
}

export function compileBuilder(layout: Layout): Builder {
  const { records } = layout;
  const mostSpelt = Math.max(...records.map(({ fields }) => fields.filter(({ type }) => isSpelt(type.kind)).length));
  const eachRecord = (family: Code, use: Code): Code => js`for (let at = from; at < to; at++) {
    if (skipped === undefined || skipped[at] === 0) switch (index[at * ${ENTRY} + ${TYPE}]) {
      ${records.map(({ index }) => js`case ${index}: ${use}(${variable(family, index)}(batch, index, at * ${ENTRY})); break;`)}
    }
  }`;
  return run(js`const texts = ${new Texts()}, heap = ${new Texts()}, spelt = ${new Spelt()};
    let current;
    ${records.map((record) => objectCode(layout, record))}
    return {
      use(batch) { current = batch; heap.use(batch.heap, 0, batch.heapLength); },
      objects(from, to, skipped) {
        const made = [], batch = current, { index } = batch;
        texts.use(batch.bytes, index[from * ${ENTRY} + ${START}], index[(to - 1) * ${ENTRY} + ${END}]);
        spelt.begin((to - from) * ${mostSpelt});
        ${eachRecord(js`spell`, nothing)}
        spelt.finish();
        ${eachRecord(js`object`, js`made.push`)}
        return made;
      },
      columns(type, wanted) {
        const made = {}, batch = current;
        texts.use(batch.bytes, batch.start, batch.used);
        switch (type) { ${records.map(columnsCode)} }
        return made;
      },
    };`);
}
