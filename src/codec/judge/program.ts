import { enclosing, positionsOf } from '../../contract/groups.ts';
import type { Layout, Message } from '../../contract/model.ts';
import { everyField } from '../../contract/uses.ts';
import { type Code, join, js, nothing, variable } from '../../expression/code.ts';
import type { Value } from '../../expression/value.ts';
import type { Automaton } from '../automaton.ts';
import { type Batch, DETAIL, ENTRY, ROW, TYPE } from '../batch.ts';
import { rowCode } from '../registers.ts';
import { type Mode, RuleCode } from './rule-code.ts';
import { accumulator, initial, State, waiting } from './state.ts';
import { canSweep, sweepCode } from './sweep-code.ts';

export interface JudgeProgram {
  start(file: Readonly<Record<string, Value | undefined>>): void;
  step(batch: Batch): void;
  /** The position of the last record. */
  position(): number;
  /** The place in its batch of the record in hand. */
  cursor(): number;
  /** Acts as if a record that is missing had come. */
  skip(position: number): void;
  forget(): void;
  /** Closes the groups that cannot go on in the next batch, and keeps what the others will need. */
  pause(): void;
  finish(): void;
  /** The values of a message's expressions, for the record in hand. */
  fill(message: Message): (Value | undefined)[];
}

class JudgeCode {
  readonly state: State;
  private readonly layout: Layout;
  private readonly mode: Mode;

  constructor(layout: Layout, mode: Mode) {
    this.layout = layout;
    this.mode = mode;
    this.state = new State(layout);
  }

  /** The group for whose close a position's late work waits, and whether that is done for each of its records. */
  private lateness(position: number): { group: number; each: boolean } | undefined {
    const { aggregates, structure } = this.layout;
    const { record } = structure.positions[position]!;
    const late = aggregates.filter(({ owner, timing }) => owner === record && timing !== 'now');
    return (
      late[0] && {
        group: late[0].groups[positionsOf(structure, record).indexOf(position)]!,
        each: late.some(({ timing }) => timing === 'each'),
      }
    );
  }

  /** Closes what ends before a record at this position, and opens its group if it heads one. */
  enter(position: number): Code {
    const { group, head } = this.layout.structure.positions[position]!;
    const { depth } = this.layout.structure.groups[group]!;
    const opens = head && group > 0;
    return js`if (depth > ${depth - Number(opens)}) closeTo(${depth - Number(opens)});
      ${opens ? js`groups[depth = ${depth}] = ${group}; heads[${depth}] = heads[${depth - 1}]; ${this.state.open(group)}` : nothing}`;
  }

  visit(position: number): Code {
    const { record: type, group, head } = this.layout.structure.positions[position]!;
    const record = this.layout.records[type]!;
    const { depth } = this.layout.structure.groups[group]!;
    const code = new RuleCode(this.layout, this.state, this.mode, position);
    const body = js`cursor = at;
      ${this.enter(position)}
      place = ${position};
      ${code.opening()}
      ${head ? js`heads[${depth}] = batch.firstOrdinal + at;` : nothing}
      if (at === host.faulty && host.faults(at)) { ${this.state.setRegisters(record, undefined)} ${record.items.some((item) => item.item === 'repeat') ? js`forget();` : nothing} }
      ${code.judging(record.rules.filter(({ late }) => !late))}
      ${this.lateness(position) ? js`${waiting(position)} = at;` : nothing}`;
    return js`function ${variable(js`visit`, position)}(at, row) { ${rowCode(record, this.mode.values)} let x; ${code.emitter.declarations()} ${body} }`;
  }

  /** Visits each record of a type in the group that is closing, which its batch holds whole. */
  private eachOf(type: number, depth: number, name: Code, body: Code): Code {
    return js`for (let ${name} = Math.max(heads[${depth}] - batch.firstOrdinal, 0); ${name} < cursor; ${name}++) {
      if (batch.index[${name} * ${ENTRY} + ${TYPE}] !== ${type}) continue;
      const row = batch.index[${name} * ${ENTRY} + ${ROW}]; ${rowCode(this.layout.records[type]!, this.mode.values)}
      ${body}
    }`;
  }

  private late(position: number, group: number, each: boolean): Code {
    const { records, aggregates, structure } = this.layout;
    const record = records[structure.positions[position]!.record]!;
    const { depth } = structure.groups[group]!;
    const code = new RuleCode(this.layout, this.state, this.mode, position);
    let work = js`${code.fill(true)} ${record.rules.filter(({ late }) => late).map((rule) => code.rule(rule))} ${code.feeds('late')}`;
    if (each) {
      const own = aggregates.flatMap((aggregate, index) =>
        aggregate.owner === record.index && aggregate.timing === 'each'
          ? [{ aggregate, total: accumulator(index, group) }]
          : [],
      );
      const fed = [...new Set(own.flatMap(({ aggregate }) => aggregate.feeds.map((feed) => feed.record)))];
      const gather = fed.map(
        (type) =>
          js`const ${variable(js`fed`, type)} = []; ${this.eachOf(type, depth, js`other`, js`${variable(js`fed`, type)}.push(row);`)}`,
      );
      const totals = fed.map((type) => {
        const feeds = own.flatMap(({ aggregate, total }) =>
          aggregate.feeds.filter((feed) => feed.record === type).map((feed) => code.feed(aggregate, total, feed)),
        );
        return js`for (const row of ${variable(js`fed`, type)}) { ${rowCode(records[type]!, this.mode.values)} ${code.reload(records[type]!)} ${feeds} }`;
      });
      const starts = own.map(({ aggregate, total }) => js`${total} = doubtful ? undefined : ${initial(aggregate)};`);
      work = js`const doubtful = ${own[0]!.total} === undefined; ${gather} ${this.eachOf(record.index, depth, js`at`, js`${code.reload(record)} ${starts} ${totals} ${work}`)}`;
    }
    return js`if (${waiting(position)} !== null) { const at = ${waiting(position)}; let x; ${code.emitter.declarations()} place = ${position}; { ${work} } ${waiting(position)} = null; }`;
  }

  close(group: number): Code {
    const { positions, groups } = this.layout.structure;
    const late = positions.flatMap((_, position) =>
      this.lateness(position)?.group === group ? [{ position, ...this.lateness(position)! }] : [],
    );
    const heads = positions.filter(
      (position) => position.head && position.group === group && group > 0 && !groups[group]!.implicit,
    );
    return js`case ${group}:
      ${late.sort((a, b) => Number(b.each) - Number(a.each)).map(({ position, each }) => this.late(position, group, each))}
      ${heads.map(({ record }) => this.state.setRegisters(this.layout.records[record]!, null))}
      break;`;
  }

  keepWaiting(): Code {
    const names = this.layout.structure.positions.flatMap((_, position) =>
      this.lateness(position) ? [waiting(position)] : [],
    );
    return js`${names.map((name) => js`if (typeof ${name} === 'number') ${name} = host.keep(${name});`)}`;
  }

  /** A message's values, from wherever its record stands. */
  messages(): Code {
    const { records, rules, structure } = this.layout;
    const cases = [-1, ...structure.positions.keys()].flatMap((position) => {
      const record = records[structure.positions[position]?.record ?? -1];
      const messages = [
        ...(record?.rules ?? rules).map((rule) => rule.message),
        ...(record ? everyField(record) : []).flatMap((field) => Object.values(field.messages)),
      ];
      return messages.flatMap((message) => {
        if (!message) return [];
        const code = new RuleCode(this.layout, this.state, this.mode, position);
        const values = message.map((part) =>
          typeof part === 'object' && 'node' in part ? code.value(part) : js`null`,
        );
        return js`if (place === ${position} && message === ${{ message }}.message) { ${code.emitter.declarations()} return [${join(values, js`, `)}]; }`;
      });
    });
    return js`${cases} return [];`;
  }

  fileRules(): Code {
    const code = new RuleCode(this.layout, this.state, this.mode, -1);
    const rules = this.layout.rules.map((rule) => code.rule(rule));
    return js`${code.emitter.declarations()} const at = null; place = -1; ${rules}`;
  }
}

/** One pass over a batch's records, in order: structure, then rules and totals. */
export function judgeProgram(layout: Layout, automaton: Automaton, mode: Mode, host: object): Code {
  const code = new JudgeCode(layout, mode);
  const { positions, groups } = layout.structure;
  const variables = code.state.variables();
  const whole = groups.map((_, group) =>
    enclosing(layout.structure, group).some(
      (around) => around > 0 && (groups[around]!.held || groups[around]!.implicit),
    ),
  );
  const next = mode.placed
    ? js`index[at * ${ENTRY} + ${DETAIL}]`
    : js`${automaton.table}[(last + 1) * ${layout.records.length} + type]`;
  const skips = positions.map(
    ({ record }, position) =>
      js`case ${position}: ${code.enter(position)} ${code.state.setRegisters(layout.records[record]!, undefined)} break;`,
  );
  const swept = positions.map((_, position) => canSweep(layout, automaton, mode, position));
  const cases = positions.map(({ record }, position) => {
    const sweep = js`limit = host.faulty < 0 ? count - 1 : host.faulty;
      if (at + 1 < limit && index[(at + 1) * ${ENTRY} + ${TYPE}] === ${record} && !host.uneasy)
        at = ${variable(js`sweep`, position)}(at + 1, row + 1, limit, given) - 1;`;
    return js`case ${position}: ${variable(js`visit`, position)}(at, row); ${swept[position] ? sweep : nothing} break;`;
  });
  return js`const host = ${host}, groups = new Int32Array(${groups.length}), heads = new Float64Array(${groups.length});
    var batch, file, line = 0, cursor = 0, depth = 0, last = -1, place = -1, ${join(variables, js`, `)};
    function forget() { ${code.state.forget()} }
    function close(group) { switch (group) { ${groups.map((_, group) => code.close(group))} } }
    function closeTo(wanted) { for (; depth > wanted; depth--) close(groups[depth]); }
    ${positions.map((_, position) => code.visit(position))}
    ${swept.flatMap((can, position) => (can ? sweepCode(layout, code.state, mode, position) : []))}
    return {
      start(values) {
        file = values; depth = heads[0] = 0; last = -1;
        ${variables.map((name) => js`${name} = null;`)}
        ${code.state.open(0)}
      },
      step(given) {
        batch = given;
        const { index, count } = given;
        for (let at = 0, limit = 0; at < count; at++) {
          const type = index[at * ${ENTRY} + ${TYPE}];
          let next = type < 0 ? -1 : ${next};
          if (next < 0 || host.uneasy) { cursor = at; next = host.consider(at, type); if (next < 0) continue; }
          const row = index[at * ${ENTRY} + ${ROW}];
          switch (last = next) { ${cases} }
        }
        cursor = count;
      },
      position: () => last,
      cursor: () => cursor,
      skip(position) { forget(); switch (last = position) { ${skips} } forget(); },
      forget,
      pause() {
        while (depth > 0 && ${Uint8Array.from(whole, Number)}[groups[depth]] === 1) closeTo(depth - 1);
        ${code.keepWaiting()}
      },
      finish() { closeTo(0); close(0); ${code.fileRules()} },
      fill(message) { ${code.messages()} },
    };`;
}
