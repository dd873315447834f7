// The parts of a compiled reader that every framing shares.
import { isWithin, positionsOf } from '../contract/groups.ts';
import type { Field, Layout, LayoutExpression, RecordType, Repeat, Target } from '../contract/model.ts';
import { fieldNamed, steeringExpressions, targetsOf } from '../contract/uses.ts';
import { type Code, js, nothing, variable } from '../expression/code.ts';
import { Emitter } from '../expression/javascript.ts';
import type { Dialect } from './dialect.ts';
import { needsPlace } from './fields.ts';
import { cellCode, register, rowCode } from './registers.ts';
import type { Sink } from './sink.ts';
import type { Setting } from './types/field-type.ts';
import { unmeantTests } from './types/means-code.ts';

/** V8 will not optimise a very long function, so a wide record is read in parts. */
const ITEMS_IN_A_PART = 24;
const MAX_REPEATS = 100_000;

/** What the code for a field may use besides its row. */
export const FIELD_VARIABLES = js`const { spans } = rows; let v = 0, q = 0, from = 0, to = 0, end = 0;`;

/** The code that reads a record's fields. */
export interface Parts {
  readonly declarations: Code;
  readonly calls: Code;
  readonly inline: Code;
}

export class RecordCode {
  readonly layout: Layout;
  readonly dialect: Dialect;
  readonly sink: Sink;
  readonly values: boolean;
  private readonly steered: Map<string, Code>;
  private emitter!: Emitter<Target>;

  constructor(layout: Layout, dialect: Dialect, sink: Sink, values: boolean) {
    this.layout = layout;
    this.dialect = dialect;
    this.sink = sink;
    this.values = values;
    const read = targetsOf(layout.records.flatMap(steeringExpressions)).filter((target) => target.of === 'field');
    this.steered = new Map(
      read.map(({ record, field }) => [`${record} ${field}`, this.variableFor({ of: 'field', record, field })]),
    );
  }

  private variableFor(target: Target): Code {
    if (target.of === 'field')
      return register(target.record, fieldNamed(this.layout.records[target.record]!, target.field));
    return target.of === 'file'
      ? js`${this.sink}.file[${target.field}].value`
      : js`(${this.sink}.batch.firstLine + line)`;
  }

  /** Declares the variables that steer reading, and a `reset` function that forgets them. */
  steering(): Code {
    const registers = [...this.steered.values()];
    return js`${registers.map((name) => js`let ${name} = null;`)} function reset() { ${registers.map((name) => js`${name} = null;`)} }`;
  }

  /** Only inside `body` or `parts`. */
  expression(expression: LayoutExpression): Code {
    return this.emitter.emit(expression);
  }

  /** A function's body that may hold expressions. */
  body(make: () => Code): Code {
    this.emitter = new Emitter((target) => this.variableFor(target));
    const code = make();
    return js`${this.emitter.declarations()} ${code}`;
  }

  keeps(record: RecordType, field: Field): boolean {
    return field.cell >= 0 && (this.values || field.cell < record.ruleCells);
  }

  setting(record: RecordType, field: Field): Setting {
    return {
      charset: this.sink.charset,
      habits: this.dialect.habits,
      kept: this.keeps(record, field) || (field.cell >= 0 && Boolean(field.codes)) || field.means.length > 0,
    };
  }

  /** `fast`, and then the storing of what it read. It breaks at any value that the exact path must see. */
  taking(record: RecordType, field: Field, fast: Code | undefined): Code | undefined {
    const unmeant = fast && unmeantTests(field, this.dialect.habits);
    if (!unmeant) return undefined;
    const text = field.type.kind === 'text';
    const listed = field.codes && !text ? js`if (!${new Set(field.codes.map(Number))}.has(v)) break fast;` : nothing;
    const store = text
      ? js`spans[2 * c + ${2 * field.cell}] = from; spans[2 * c + ${2 * field.cell + 1}] = to;`
      : js`numbers[c + ${field.cell}] = v;`;
    return js`{ ${fast} } ${unmeant} ${listed} ${this.keeps(record, field) ? store : nothing}`;
  }

  /** Tries `fast` and stores what it read; `exact` runs if it breaks. */
  attempt(record: RecordType, field: Field, fast: Code | undefined, exact: Code): Code {
    const taking = this.taking(record, field, fast);
    return taking ? js`done: { fast: { ${taking} break done; } ${exact} }` : js`{ ${exact} }`;
  }

  state(field: Field, state: number): Code {
    return field.cell < 0 ? nothing : js`states[z + ${field.cell}] = ${state};`;
  }

  place(record: RecordType, field: Field, start: Code, end: Code): Code {
    if (!needsPlace(this.layout, record, field)) return nothing;
    return js`rows.places[2 * z + ${2 * field.cell}] = ${start}; rows.places[2 * z + ${2 * field.cell + 1}] = ${end};`;
  }

  steers(record: RecordType, field: Field): boolean {
    return this.steered.has(`${record.index} ${field.name}`);
  }

  /** Keeps a field's value where a later `when`, width or count needs it. */
  remember(record: RecordType, field: Field): Code {
    const name = this.steered.get(`${record.index} ${field.name}`);
    return name ? js`${name} = ${cellCode(field)} ?? null;` : nothing;
  }

  /** A record that opens a group ends the last one, whose values must not steer the new one's records. */
  private outdated({ index }: RecordType): Code {
    const { structure, records } = this.layout;
    const opened = structure.positions.filter(({ record, head }) => head && record === index);
    const isInside = (position: number): boolean => opened.some(({ group }) => isWithin(structure, position, group));
    const ended = records.filter(
      (other) => other.index !== index && positionsOf(structure, other.index).every(isInside),
    );
    const names = ended.flatMap((other) =>
      other.fields.flatMap(({ name }) => this.steered.get(`${other.index} ${name}`) ?? []),
    );
    return js`${names.map((name) => js`${name} = null;`)}`;
  }

  /** Reads a repeat's children from `p` on. `more` tests for another, in a repeat that runs to the end. */
  repeat(repeat: Repeat, more: Code): Code {
    const { name } = this.layout.records[repeat.record]!;
    const most = repeat.max ?? MAX_REPEATS;
    const advice = repeat.max === undefined ? "; if that is right, set the repeat's `max`" : '';
    const read = js`p = ${variable(js`read`, repeat.record, 0)}(b, view, p, e, line);`;
    const refuse = (why: Code): Code =>
      js`${this.sink}.fault(rows.records[row], -1, 'repeat-count', p, p + 1, ${why});`;
    const loop = repeat.count
      ? js`const times = ${this.expression(repeat.count)};
        if (times === null || times < 0 || times > ${most}) {
          ${refuse(js`times === null ? ${`the number of ${name} repeats is not known`} : ${`${name} may repeat up to ${most} times, not `} + times + (times < 0 ? '' : ${advice})`)}
        } else for (let i = 0; i < times; i++) ${read}`
      : js`for (let i = 0; ${more}; i++) {
          if (i === ${most}) { ${refuse(js`${`${name} may repeat up to ${most} times${advice}`}`)} break; }
          ${read}
        }`;
    return js`if (${repeat.when ? this.expression(repeat.when) : true}) { ${loop} }`;
  }

  /** What the code for a field may use, given `row`. */
  prologue(record: RecordType): Code {
    return js`const { batch } = ${this.sink}; ${rowCode(record, this.values)} ${FIELD_VARIABLES}`;
  }

  /** `inline` runs the steps after a `prologue`, and so does `calls`, with no need of one. They move `p`. */
  parts(record: RecordType, form: number, steps: readonly (() => Code)[]): Parts {
    const parts = Array.from({ length: Math.ceil(steps.length / ITEMS_IN_A_PART) }, (_, part) => ({
      name: variable(js`part`, record.index, form, part),
      body: this.body(
        () => js`${steps.slice(part * ITEMS_IN_A_PART, (part + 1) * ITEMS_IN_A_PART).map((step) => step())}`,
      ),
    }));
    // One access ahead of every branch lets V8 check each array's kind and length once, and not once for each field.
    const touch = js`q = b[0] + view.getUint8(0) ${record.fields.length ? js`+ states[z]` : nothing};`;
    const calls = js`${parts.map(({ name }) => js`p = ${name}(b, view, s, e, line, row, p);`)}`;
    return {
      declarations: js`${parts.map(({ name, body }) => js`function ${name}(b, view, s, e, line, row, p) { ${this.prologue(record)} ${touch} ${body} return p; }`)}`,
      calls,
      inline: parts.length === 1 ? parts[0]!.body : calls,
    };
  }

  /** Declares `read_TYPE_FORM(b, view, s, e, line)`, which adds the record from `s` up to `e`, and gives back `p`. */
  reader(record: RecordType, form: number, { declarations, calls }: Parts, opening: Code, closing: Code): Code {
    return js`${declarations}
      function ${variable(js`read`, record.index, form)}(b, view, s, e, line) {
        const { batch } = ${this.sink}, own = batch.count;
        let p = s;
        ${this.outdated(record)}
        ${opening}
        ${calls}
        ${closing}
        return p;
      }`;
  }

  /** Tests record types in turn, and gives the first that fits, or -1. */
  identify(holdsConstant: (field: Field) => Code): Code {
    const types = this.layout.records.filter((record) => record.repeatOf === undefined);
    return this.body(() => {
      const tests = types
        .toSorted((a, b) => Number(a.otherwise) - Number(b.otherwise))
        .map(
          ({ identifiers, when, index }) =>
            js`if (${identifiers.map((field) => js`${holdsConstant(field)} &&`)} ${when ? this.expression(when) : true}) return ${index};`,
        );
      return js`${tests} return -1;`;
    });
  }
}
